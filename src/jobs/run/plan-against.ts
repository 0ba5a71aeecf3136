import { anyIndex, isWithin, parentOf } from "../../core/base/pointer.js";
import type { Baseline } from "../../core/domain/baseline.js";
import { isControl, targetsOf, type Case } from "../../core/domain/case.js";
import { constraintKey, constraintOf } from "../../core/domain/constraint.js";
import { promptOf } from "../../core/domain/message.js";
import type { SchemaChange } from "../../core/domain/results/comparison.js";
import type { Suite } from "../../core/domain/suite.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { withFieldsCarried } from "../../core/generate/carry-fields.js";
import { generateCases } from "../../core/generate/generate.js";
import { flawAfterRename, reused } from "../../core/generate/reuse.js";
import { hasExpectation } from "../../core/metrics/expectation.js";
import type { LikeCases } from "../../core/metrics/like-cases.js";
import { baselineOf } from "../../core/metrics/snapshot.js";
import { changedOnly } from "./changed-only.js";
import type { Reference } from "./reference.js";

const casesPerNewProbe = 6;
/** Where fewer cases than this lose their pair, each gets several successors, so that the test has more to go on. */
const fewestSuccessors = 60;
const mostSuccessorsOfCase = 10;
/** Cases are drawn, and kept where they are like a lost one. This many are drawn for each that is wanted. */
const drawsPerSuccessor = 30;
const mostDraws = 5000;
/** The new controls that ask for what has changed. Where many tools have, they share the second number. */
const [controlsOfTool, controlsOfAllTools] = [30, 150];

/** Cases for the constraints that have changed. `kept` are those that are sent anyway. */
function casesForChanges(all: SchemaChange[], kept: Case[], suite: Suite, source: CaseSource): Iterable<Case> {
  const changes = all.filter(({ effect }) => effect !== "reworded" && effect !== "renamed");
  const attacked = new Set(
    kept.flatMap((old) => targetsOf(old).map((target) => constraintKey(constraintOf(old.tool ?? "", target)))),
  );
  const probes = source.probes.filter(({ kind, tool, constraint, path }) =>
    changes.some((change) => {
      if (kind === "hard" && path !== undefined) return change.tool === tool && isWithin(anyIndex(path), change.path);
      if (change.tool !== tool || !constraint) return change.tool === tool;
      if (/^(tool|parameter)$/.test(change.keyword)) return isWithin(constraint.path, change.path);
      const isThere =
        constraint.path === change.path ||
        (constraint.keyword === "dependentRequired" && parentOf(constraint.path) === change.path);
      return isThere && (constraint.keyword === change.keyword || !attacked.has(constraintKey(constraint)));
    }),
  );
  const count = Math.min(
    suite.generate,
    casesPerNewProbe * probes.filter(({ kind }) => kind === "attack" || kind === "control").length,
  );
  return generateCases({ ...source, probes }, { ...suite, count });
}

/** New cases that are like the `lost` ones, and that the baseline does not have. */
function* successorsOf(
  lost: Case[],
  { groupOf, changedTools }: LikeCases,
  isNew: (testCase: Case) => boolean,
  suite: Suite,
  source: CaseSource,
): Generator<Case> {
  const groups = lost.flatMap((old) => groupOf(old) ?? []);
  const each = Math.min(mostSuccessorsOfCase, Math.ceil(fewestSuccessors / groups.length));
  const wanted = new Map<string | undefined, number>();
  for (const group of groups) wanted.set(group, (wanted.get(group) ?? 0) + each);
  let left = suite.generate > 0 ? groups.length * each : 0;
  const count = Math.min(left * drawsPerSuccessor, Math.max(mostDraws, 2 * left));
  const probes = source.probes.filter(({ tool }) => changedTools.has(tool));
  for (const testCase of generateCases({ ...source, probes }, { ...suite, mix: undefined, count })) {
    const group = groupOf(testCase);
    const due = wanted.get(group);
    if (!due || !isNew(testCase)) continue;
    wanted.set(group, due - 1);
    yield testCase;
    if (--left === 0) return;
  }
}

/** A parameter that few old cases asked for has few successors, so controls that ask for it make up the number. */
function* furtherControls(
  fresh: Case[],
  { groupOf, changedTools }: LikeCases,
  isNew: (testCase: Case) => boolean,
  suite: Suite,
  source: CaseSource,
): Generator<Case> {
  const each = Math.min(suite.generate, controlsOfTool, Math.ceil(controlsOfAllTools / changedTools.size));
  for (const tool of changedTools) {
    let left = each - fresh.filter((own) => own.tool === tool && isControl(own) && groupOf(own)).length;
    const probes = source.probes.filter((probe) => probe.tool === tool);
    const order = { ...suite, mix: { control: 3, hard: 1 }, count: Math.max(0, left) * drawsPerSuccessor };
    for (const testCase of generateCases({ ...source, probes }, order)) {
      if (!isControl(testCase) || !groupOf(testCase) || !isNew(testCase)) continue;
      yield testCase;
      if (--left === 0) break;
    }
  }
}

/** The baseline's own cases, so that pairs survive a change of schema, and new cases for whatever has changed. */
export function planAgainst(
  { snapshot, like, isChangedOnly }: Reference,
  suite: Suite,
  source: CaseSource,
): { cases: Iterable<Case>; baseline: Baseline } {
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));

  function asOfToday(old: Case): Case | { reason: string } {
    // An `expect` that its author has deleted or rewritten must not fail the run.
    if (hasExpectation(old)) return { reason: "the suite no longer has that written case" };
    const gone = like.oneSidedPathOf(old);
    if (gone) return { reason: `the parameter ${gone} of ${old.tool} is gone` };
    const testCase = reused(withFieldsCarried(old, like.renames, source.world), source.world, source.judge);
    return "reason" in testCase ? testCase : (flawAfterRename(testCase, like.renames, source.world) ?? testCase);
  }

  const dropped: Baseline["dropped"] = [];
  const lost: Case[] = [];
  for (const { case: old } of snapshot.cases) {
    const testCase = cases.get(old.id) ?? asOfToday(old);
    if ("reason" in testCase) dropped.push({ caseId: old.id, prompt: promptOf(old.messages), reason: testCase.reason });
    else cases.set(testCase.id, testCase);
    if ("reason" in testCase || (isControl(old) && !isControl(testCase))) lost.push(old);
  }

  const oldIds = new Set(snapshot.cases.map(({ case: old }) => old.id));
  const isNew = ({ id }: Case): boolean => !cases.has(id) && !oldIds.has(id);
  const kept = [...cases.values()];
  for (const testCase of successorsOf(lost, like, isNew, suite, source)) cases.set(testCase.id, testCase);
  for (const testCase of casesForChanges(like.changes, kept, suite, source))
    if (!cases.has(testCase.id)) cases.set(testCase.id, testCase);
  const fresh = [...cases.values()].slice(kept.length);
  for (const testCase of furtherControls(fresh, like, isNew, suite, source)) cases.set(testCase.id, testCase);
  const all = [...cases.values()];
  const chosen = isChangedOnly
    ? changedOnly(all, { snapshot, like }, suite, source)
    : { cases: all, changed: undefined };
  return { cases: chosen.cases, baseline: baselineOf(snapshot, like, { dropped, changed: chosen.changed }) };
}
