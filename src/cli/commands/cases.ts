import { withDigitsWritten } from "../../core/base/big-integers.js";
import type { Json } from "../../core/base/json.js";
import { leavesOf } from "../../core/base/pointer.js";
import { jsonText, oneLine, printable } from "../../core/base/text.js";
import { canBeDone, caseKindOf, promptOf, stepsOf, type Case, type Message } from "../../core/domain/case.js";
import { producersOf } from "../../core/prose/links/links.js";
import { loadSuite } from "../../io/suite/load.js";
import { planCases } from "../../jobs/run/plan.js";
import { faultOf, placeOf } from "../../report/text.js";
import { exitCodes } from "../exit-codes.js";
import { overridesOf, type SuiteFlags } from "../host.js";
import { print, tell } from "../output.js";

function described({ id, tool, strategy, trigger, wording, split, target, messages }: Case): string {
  const title = [
    id,
    split,
    strategy,
    trigger,
    target ? `${placeOf({ tool: tool ?? "", path: target.path })} ${faultOf(target)}` : tool,
    wording,
  ];
  return `${oneLine(title.filter(Boolean).join(" · "), 300)}\n${printable(promptOf(messages)).replace(/^/gm, "    ")}\n\n`;
}

/** A case as one line of JSON. `opening` is the system prompt, if there is one. */
function caseLine(testCase: Case, opening: Message[]): string {
  const {
    id,
    tool,
    strategy,
    wording,
    split,
    messages,
    asked,
    target,
    receipt = false,
    trigger = null,
    notes = {},
  } = testCase;
  const steps = stepsOf(testCase);
  const released = { id, tool, strategy, wording, split, messages: [...opening, ...messages], asked, target };
  const line = jsonText({
    ...released,
    kind: caseKindOf(testCase),
    steps,
    done: canBeDone(testCase),
    receipt,
    trigger,
  });
  const bigIntegers = Object.entries(notes).flatMap(([path, { digits }]) =>
    digits
      ? leavesOf({ asked, steps } as unknown as Json).flatMap(([at, value]): [string, string][] =>
          at.endsWith(path) && value === Number(digits) ? [[at, digits]] : [],
        )
      : [],
  );
  return withDigitsWritten(line, bigIntegers);
}

export async function cases(target: string, flags: SuiteFlags & { json?: boolean }): Promise<number> {
  const { suite, tools } = await loadSuite(target, overridesOf(flags), process.env);
  const { cases: planned, links, coverage, untested } = planCases(suite, tools);
  const opening = suite.system === undefined ? [] : [{ role: "system", content: suite.system }];
  let count = 0;
  function* lines(): Generator<string> {
    for (const testCase of planned) {
      count++;
      yield flags.json ? caseLine(testCase, opening) : described(testCase);
    }
  }
  await print(lines());
  if (count < suite.generate) tell(`These tools allow only ${count} different cases.`);
  for (const link of links.filter(({ from }) => from.length > 0))
    tell(`Link: ${placeOf({ tool: link.tool.name, path: link.path })} comes from ${producersOf(link).join(" or ")}.`);
  for (const { tool, cause } of untested) tell(`Not tested: ${tool}: ${cause}.`);
  for (const constraint of coverage) {
    if (constraint.unattacked && !untested.some(({ tool }) => tool === constraint.tool))
      tell(`Not attacked: ${placeOf(constraint)} ${faultOf(constraint)}: ${constraint.unattacked}.`);
  }
  return exitCodes.pass;
}
