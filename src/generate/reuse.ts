import { targetsOf, type Case } from "../domain/case.js";
import { isWithin, valueAt } from "../schema/pointer.js";
import { breaks, type PlanJudge } from "./probes.js";

/**
 * An earlier case, with what it asks judged anew against the present tools: a control may have become an attack, and
 * an attack a control. Or the reason why it no longer applies.
 */
export function reused(one: Case, names: Set<string>, judge: PlanJudge): Case | { reason: string } {
  const { tool, asked, target } = one;
  if (tool === null) return one;
  if (target?.keyword === "tool") return names.has(tool) ? { reason: `the tool ${tool} exists now` } : one;
  if (!names.has(tool)) return { reason: `the tool ${tool} is gone` };
  if (!asked) return one;
  // A written case names only some of the arguments.
  const violations = judge({ tool, asked })?.filter(({ kind }) => one.strategy !== "written" || kind !== "required");
  if (!violations) return { reason: "what it asks cannot be judged" };
  const earlier = targetsOf(one);
  const fresh = violations.filter(({ path }) => !earlier.some((old) => isWithin(path, old.path)));
  const gone = violations.find(
    (violation) => violation.kind === "unknown-property" && !earlier.some((old) => breaks(violation, old)),
  );
  if (gone) return { reason: `the parameter ${gone.path} of ${tool} is gone` };

  const standing = earlier.flatMap((old) => {
    if (old.keyword === "description" || violations.some((violation) => breaks(violation, old))) return [old];
    return violations.filter(({ path }) => isWithin(path, old.path)).slice(0, 1);
  });
  const [first = null, ...also] = [...standing, ...fresh].map(({ path, keyword }) => ({ path, keyword }));
  // A value that was forbidden and is allowed now is wanted as it stands, not as the value that it was a near miss of.
  const notes = Object.entries(one.notes ?? {}).filter(
    ([path, note]) => note.factor ?? (valueAt(asked, path) !== undefined && standing.some((old) => old.path === path)),
  );
  return {
    ...one,
    target: first,
    also: also.length ? also : undefined,
    notes: notes.length ? Object.fromEntries(notes) : undefined,
  };
}
