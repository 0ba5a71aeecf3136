import { jsonText, oneLine, printable } from "../../core/base/text.js";
import { promptOf, type Case } from "../../core/domain/case.js";
import { loadSuite } from "../../io/suite/load.js";
import { planCases } from "../../jobs/run/plan.js";
import { placeOf } from "../../report/text.js";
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
    for (const testCase of planned) {
      count++;
      const { id, tool, strategy, wording, split, messages, asked, target: aim } = testCase;
      yield flags.json
        ? jsonText({ id, tool, strategy, wording, split, messages: [...opening, ...messages], asked, target: aim })
        : described(testCase);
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
