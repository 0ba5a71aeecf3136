import { isWithin, nameAt, parentOf, valueAt, withValueAt } from "../../core/base/pointer.js";
import { targetsOf, type Plan } from "../../core/domain/case.js";

// Two plans for one tool, as one request. Each gives nothing where the two get in each other's way.

/** The plan's arguments with the other's value at a path. Objects round it that the plan lacks are taken over whole. */
function withValueOf(plan: Plan, other: Plan, path: string, taken: string[]): Plan["asked"] | undefined {
  let at = path;
  while (valueAt(plan.asked, parentOf(at)) === undefined) at = parentOf(at);
  if (taken.some((used) => isWithin(at, used) || isWithin(used, at))) return undefined;
  return withValueAt(plan.asked, at, valueAt(other.asked, at));
}

export function withSecondAttack(plan: Plan, other: Plan): Plan | undefined {
  const { target } = other;
  if (!target || !plan.target || other.tool !== plan.tool) return undefined;
  const asked = withValueOf(
    plan,
    other,
    target.path,
    targetsOf(plan).map(({ path }) => path),
  );
  const also = [...(plan.also ?? []), target];
  return (
    asked && {
      ...plan,
      strategy: `${plan.strategy}+${other.strategy}`,
      asked,
      also,
      notes: { ...plan.notes, ...other.notes },
    }
  );
}

/** `path` is the place that the other plan makes hard, and `taken` are those that the plan has made hard already. */
export function withSecondHardship(plan: Plan, other: Plan, path: string, taken: string[]): Plan | undefined {
  // A request tells its long values apart by their names, and can say only once what today's date is.
  const isAmbiguous =
    taken.some((used) => nameAt(used) === nameAt(path)) ||
    (plan.remark && other.remark && plan.remark !== other.remark);
  const hasTwoMoments = [plan, other].every(({ notes = {} }) => Object.values(notes).some(({ derived }) => derived));
  const asked =
    isAmbiguous || hasTwoMoments || other.notes?.[path]?.derived ? undefined : withValueOf(plan, other, path, taken);
  return asked && { ...plan, asked, remark: plan.remark ?? other.remark, notes: { ...plan.notes, ...other.notes } };
}

/** Both texts in one field, one after the other. */
export function withJoinedText(plan: Plan, other: Plan, path: string): Plan | undefined {
  const texts = [plan, other].map(({ asked }) => `${valueAt(asked, path)}`);
  if (!plan.notes?.[path]?.exact) return undefined;
  return { ...plan, asked: withValueAt(plan.asked, path, texts.join(texts.join().includes("\n") ? "\n" : " ")) };
}
