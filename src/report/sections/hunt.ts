import { counted } from "../../core/base/text.js";
import type { HuntFailure, HuntResult } from "../../core/domain/results/hunt.js";
import { heading, list, type Block } from "../blocks.js";
import { command, type Commands } from "../command.js";
import { placeOf } from "../text.js";

function recurrence({ recurred, tries, flaky }: HuntFailure): string {
  return tries === 0
    ? "seen once; no budget was left to try it again"
    : `${flaky ? "flaky: " : ""}${recurred} of ${tries}`;
}

/** More rows than this cannot be checked by eye. */
const mostRows = 12;

function rowFields({ rows }: HuntFailure): [string, string][] {
  const all = Object.values(rows ?? {}).flat();
  if (all.length > mostRows) return [["rows", `${all.length}; with fewer, it was not seen to come back`]];
  return all.map((row, index) => [index === 0 ? "rows" : "", JSON.stringify(row)]);
}

export function huntBlocks(
  { runId, requests, failures, problems, exhausted }: HuntResult,
  commands: Commands,
): Block[] {
  const cards = failures.map((failure): Block => {
    const fields: [string, string][] = [
      ["model", failure.model],
      ["prompt", failure.prompt],
      ["call", failure.arguments],
      ["fault", failure.message],
      ["replay", command(`replay ${failure.trial}`, commands)],
    ];
    if (failure.offered) fields.splice(2, 0, ["tools", `only ${failure.offered.join(", ")}`]);
    fields.splice(2, 0, ...rowFields(failure));
    if (failure.trigger) fields.splice(1, 0, ["trigger", failure.trigger]);
    return {
      type: "card",
      title: `${placeOf(failure)}: ${failure.kind}${failure.wrong ? ` (${failure.wrong}, at level ${failure.level})` : ""}`,
      aside: recurrence(failure),
      tone: failure.flaky ? "doubt" : "bad",
      fields,
    };
  });
  return [
    ...cards,
    heading(`Hunt ${runId}: ${counted(failures.length, "distinct failure")} in ${counted(requests, "request")}`),
    ...list([
      ...problems,
      ...exhausted.map(
        (model) =>
          `The hunt on ${model} ended before its budget: the tools allow no further case of the kinds that were asked for.`,
      ),
    ]),
  ];
}
