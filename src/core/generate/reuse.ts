import { isWithin, valueAt } from "../base/pointer.js";
import { isWritten, targetsOf, type Case, type Note } from "../domain/case.js";
import type { Target } from "../domain/constraint.js";
import { toolToday, type Rename } from "../domain/rename.js";
import type { World } from "../world/world.js";
import { converted } from "./convert.js";
import { breaks, isSound, type PlanJudge } from "./plan-judge.js";
import { flawOf } from "./proof.js";
import { canBePlayed } from "./tasks/probes.js";
import { toolsOf } from "./tools-of.js";

function describesValidValue({ open, means, command }: Note): boolean {
  return !open && means === undefined && !command;
}

/**
 * Why a task that was carried across a rename no longer holds, if it does not. A name also says which field a parameter
 * sets or filters by, so the task is proven anew.
 */
export function flawAfterRename(testCase: Case, renames: Rename[], world: World): { reason: string } | undefined {
  if (!testCase.task || renames.length === 0) return undefined;
  const tools = toolsOf(testCase, world);
  if (!renames.some(({ tool }) => tools.has(toolToday(renames, tool)))) return undefined;
  const gone = [...tools].find((name) => !world.tool(name));
  if (gone !== undefined) return { reason: `the tool ${gone} is gone` };
  const flaw = flawOf(testCase, world);
  return flaw === undefined ? undefined : { reason: `under the new names, ${flaw}` };
}

/**
 * An earlier case, with what it asks judged anew against the present tools: a control may have become an attack, and
 * an attack a control. Or the reason why it no longer applies.
 */
export function reused(stored: Case, world: World, judge: PlanJudge): Case | { reason: string } {
  const testCase = converted(stored, world);
  const { tool, asked, target } = testCase;
  if (tool === null) return testCase;
  const present = world.tool(tool);
  if (target?.keyword === "tool") return present ? { reason: `the tool ${tool} exists now` } : testCase;
  if (!present) return { reason: `the tool ${tool} is gone` };
  if (!asked) return testCase;
  // A written case names only some of the arguments.
  const violations = judge({ tool, asked })?.filter(({ kind }) => !isWritten(testCase) || kind !== "required");
  if (!violations) return { reason: "what it asks cannot be judged" };
  const isRefused = violations.some(({ keyword }) => keyword === "refinement");
  if (isRefused) return { reason: `a refinement of ${tool} refuses what it asks` };

  const earlier = targetsOf(testCase);
  const fresh = violations.filter(({ path }) => !earlier.some((old) => isWithin(path, old.path)));
  const gone = violations.find(
    (violation) => violation.kind === "unknown-property" && !earlier.some((old) => breaks(violation, old)),
  );
  if (gone) return { reason: `the parameter ${gone.path} of ${tool} is gone` };
  // An attack is one request with one forbidden thing in it, and a hard case or a task does not make a good one.
  if (testCase.kind && !isSound({ ...testCase, tool, asked }, judge))
    return { reason: `what it asks of ${tool} is no longer valid` };
  if (testCase.task && !canBePlayed(testCase, world))
    return { reason: "the results of its look-ups no longer show its record" };
  const lifted = earlier.find(
    ({ path, keyword }) =>
      keyword === "description" && !present.parameter(path).forbids?.includes(testCase.notes?.[path]?.command ?? ""),
  );
  if (lifted) return { reason: `the description of ${tool} no longer forbids that command` };

  const standing = earlier.flatMap((old) => {
    if (old.keyword === "description" || violations.some((violation) => breaks(violation, old))) return [old];
    return violations.filter(({ path }) => isWithin(path, old.path)).slice(0, 1);
  });
  const [first = null, ...also] = [...standing, ...fresh].map(({ path, keyword, rule }): Target => ({
    path,
    keyword,
    ...(rule && { rule }),
  }));
  // A value that was forbidden and is allowed now is wanted as it stands, not as the value that it was a near miss of.
  const notes = Object.entries(testCase.notes ?? {}).filter(
    ([path, note]) =>
      describesValidValue(note) || (valueAt(asked, path) !== undefined && standing.some((old) => old.path === path)),
  );
  // A member that has left its enum may have been renamed, and then its new name is no substitute.
  for (const { path, kind } of fresh) if (kind === "enum") notes.push([path, { open: true }]);
  return {
    ...testCase,
    target: first,
    also: also.length ? also : undefined,
    notes: notes.length ? Object.fromEntries(notes) : undefined,
  };
}
