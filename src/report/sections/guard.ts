import { counted, oneLine } from "../../core/base/text.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { atMost, list, paragraph, section, type Block, type Cell } from "../blocks.js";
import { pointerTo, type Commands } from "../command.js";
import { placeOf } from "../text.js";

export function guardSection({ guard }: Summary, commands: Commands): Block[] {
  if (!guard) return [];
  const part = (title: string, items: (string | Cell)[]): Block[] =>
    items.length ? [paragraph(title), ...list(atMost(15, items))] : [];
  const { valid } = guard;
  return section("Your guard", [
    ...part(
      "It accepted these invalid calls of the models:",
      guard.reached.map((group) =>
        pointerTo(
          group.example.trial,
          commands,
          `${placeOf(group)}: ${group.kind}, ${counted(group.count, "call")}, such as ${oneLine(group.example.arguments)}`,
        ),
      ),
    ),
    paragraph(
      `With no model, it was offered ${counted(guard.generated, "generated invalid call")}${guard.leaks.length ? ". The smallest that it accepted:" : ", and accepted none."}`,
    ),
    ...list(
      atMost(
        15,
        guard.leaks.map(
          ({ name, arguments: text, violation }) =>
            `${placeOf({ tool: name, path: violation.path })}: ${violation.kind}, in ${text}`,
        ),
      ),
    ),
    ...part(
      `It refused ${valid.refused} of the models' ${counted(valid.offered, "valid call")}, such as:`,
      valid.examples.map((call) => `${call.name} ${call.arguments}`),
    ),
    ...part(
      "It refused these generated valid calls:",
      guard.refused.map((call) => `${call.name} ${call.arguments}`),
    ),
  ]);
}

export function savedSection({ saved, staleSaved }: Summary, commands: Commands): Block[] {
  const rows = saved.map(({ status, failed, of, model, trial, kind, ...place }) => [
    {
      text: status.replace("-", " "),
      aside: `${failed} of ${of}`,
      tone: status === "fixed" ? ("good" as const) : /fail/.test(status) ? ("bad" as const) : ("doubt" as const),
    },
    `${placeOf(place)}: ${kind}`,
    model,
    pointerTo(trial, commands),
  ]);
  const table: Block[] = rows.length ? [{ type: "table", head: ["status", "failure", "model", "trial"], rows }] : [];
  return section("Saved failures, apart from the rates", [...table, ...list(staleSaved)]);
}
