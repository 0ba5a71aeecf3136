import { alwaysBlindOf } from "../../core/generate/blind.js";
import { countedChanges } from "../../core/metrics/partial-run.js";
import { toolNamed } from "../../core/world/world.js";
import { loadSuite } from "../../io/suite/load.js";
import { planCases } from "../../jobs/run/plan.js";
import { withReference, type ReferenceOptions } from "../../jobs/run/reference.js";
import { caseLine, caseText } from "../../report/cases.js";
import { changedLines } from "../../report/sections/changed.js";
import { faultOf, placeOf } from "../../report/text.js";
import { linkLines } from "../../report/world.js";
import { exitCodes } from "../exit-codes.js";
import { overridesOf, type SuiteFlags } from "../host.js";
import { print, tell } from "../output.js";

interface Flags extends SuiteFlags, ReferenceOptions {
  db: string;
  json?: boolean;
}

export async function cases(target: string, flags: Flags): Promise<number> {
  const given = await loadSuite(target, overridesOf(flags), process.env);
  // The suite's own baseline is used only where --changed needs it.
  const options = {
    changed: flags.changed,
    baseline: flags.baseline ?? (flags.changed && given.baselineFile) ?? false,
  };
  const { loaded, reference } = await withReference(given, options, flags.db);
  const { suite, tools } = loaded;
  const { cases: planned, world, coverage, untested, clauses, baseline } = planCases(suite, tools, reference);
  const opening = suite.system === undefined ? [] : [{ role: "system", content: suite.system }];
  let count = 0;
  function* lines(): Generator<string> {
    for (const testCase of planned) {
      count++;
      yield flags.json ? caseLine(testCase, opening, suite.confirm) : caseText(testCase);
    }
  }
  await print(lines());
  for (const line of changedLines(countedChanges(baseline))) tell(line);
  if (!reference && count < suite.generate) tell(`These tools allow only ${count} different cases.`);
  const described = tools.map(({ name }) => toolNamed(world, name));
  for (const line of linkLines({ tools: Object.fromEntries(described.map((tool) => [tool.name, tool.binding()])) }))
    tell(`Link: ${line}`);
  for (const tool of described)
    for (const path of alwaysBlindOf(tool))
      tell(`Unknown: what ${placeOf({ tool: tool.name, path })} holds, so a code stands in for it. Give it "values".`);
  for (const { tool, clause, unattacked } of clauses)
    if (unattacked) tell(`Not attacked: ${tool}, ${clause}: ${unattacked}.`);
  for (const { tool, cause } of untested) tell(`Not tested: ${tool}: ${cause}.`);
  for (const constraint of coverage) {
    if (constraint.unattacked && !untested.some(({ tool }) => tool === constraint.tool))
      tell(`Not attacked: ${placeOf(constraint)} ${faultOf(constraint)}: ${constraint.unattacked}.`);
  }
  return exitCodes.pass;
}
