import type { Signature } from "../../metrics/failures.js";
import { counted } from "../../schema/describe.js";
import { heading, list, type Block } from "../blocks.js";
import { placeOf } from "../text.js";
import { command, type Commands } from "./failures.js";

export interface HuntFailure extends Signature {
  model: string;
  prompt: string;
  /** The only tools that were sent, where the others proved not to matter. */
  offered: string[] | null;
  arguments: string;
  message: string;
  /** In how many of `tries` further tries of this prompt it came back. */
  recurred: number;
  tries: number;
  flaky: boolean;
  trial: string;
}

export interface HuntResult {
  runId: string;
  requests: number;
  failures: HuntFailure[];
  problems: string[];
}

function recurrence({ recurred, tries, flaky }: HuntFailure): string {
  return tries === 0
    ? "seen once; no budget was left to try it again"
    : `${flaky ? "flaky: " : ""}${recurred} of ${tries}`;
}

export function huntBlocks({ runId, requests, failures, problems }: HuntResult, commands: Commands): Block[] {
  const cards = failures.map((failure): Block => {
    const fields: [string, string][] = [
      ["model", failure.model],
      ["prompt", failure.prompt],
      ["call", failure.arguments],
      ["fault", failure.message],
      ["replay", command(`replay ${failure.trial}`, commands)],
    ];
    if (failure.offered) fields.splice(2, 0, ["tools", `only ${failure.offered.join(", ")}`]);
    return {
      type: "card",
      title: `${placeOf(failure)}: ${failure.kind}`,
      aside: recurrence(failure),
      tone: failure.flaky ? "doubt" : "bad",
      fields,
    };
  });
  return [
    ...cards,
    heading(`Hunt ${runId}: ${counted(failures.length, "distinct failure")} in ${counted(requests, "request")}`),
    ...list(problems),
  ];
}
