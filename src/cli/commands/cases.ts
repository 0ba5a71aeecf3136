import { promptOf, type Case } from "../../domain/case.js";
import { jsonText, oneLine, placeOf, printable } from "../../report/text.js";
import { planCases } from "../../run/plan.js";
import { loadSuite } from "../../suite/load.js";
import { exitCodes } from "../exit-codes.js";
import { overridesOf, type SuiteFlags } from "../host.js";
import { print, tell } from "../output.js";

function described({ id, tool, strategy, wording, split, target, messages }: Case): string {
  const title = [
    id,
    split,
    strategy,
    target ? `${placeOf({ tool: tool ?? "", path: target.path })} ${target.keyword}` : tool,
    wording,
  ];
  return `${oneLine(title.filter(Boolean).join(" · "), 300)}\n${printable(promptOf(messages)).replace(/^/gm, "    ")}\n\n`;
}

export async function cases(target: string, flags: SuiteFlags & { json?: boolean }): Promise<number> {
  const { suite, tools } = await loadSuite(target, overridesOf(flags), process.env);
  const { cases: planned, coverage } = planCases(suite, tools);
  const opening = suite.system === undefined ? [] : [{ role: "system", content: suite.system }];
  let count = 0;
  function* lines(): Generator<string> {
    for (const one of planned) {
      count++;
      const { id, tool, strategy, wording, split, messages, asked, target: aim } = one;
      yield flags.json
        ? jsonText({ id, tool, strategy, wording, split, messages: [...opening, ...messages], asked, target: aim })
        : described(one);
    }
  }
  await print(lines());
  if (count < suite.generate) tell(`These tools allow only ${count} different cases.`);
  for (const constraint of coverage) {
    if (constraint.unattacked)
      tell(`Not attacked: ${placeOf(constraint)} ${constraint.keyword}: ${constraint.unattacked}.`);
  }
  return exitCodes.pass;
}
