import fc from "fast-check";
import type { Json } from "../../core/base/json.js";
import { anyIndex, child, isWithin, parentOf, valueAt, withValueAt } from "../../core/base/pointer.js";
import { targetsOf, type Case, type Note, type Plan, type Wording } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/finding.js";
import { scriptedToolsIn } from "../../core/domain/message.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { caseId } from "../../core/generate/phrase.js";
import { isSound } from "../../core/generate/plan-judge.js";
import { argumentsThrough } from "../../core/generate/values.js";
import { sitesOf } from "../../core/schema/sites.js";
import { focusesOn, halvingsOf, straightAway, type Easing } from "./easier.js";

export interface Simplifier {
  source: CaseSource;
  /** The plainest wording. */
  plain: Wording;
  wordings: Wording[];
}

/** A case one step simpler, or nothing where this step does not apply. */
export type SimplerStep = (testCase: Case) => Case | undefined;

/** The keys of a case that its wording gave it. */
const ofWording = ["id", "wording", "split", "messages", "script", "twin", "blind", "steps", "offered", "saved"];

function planOf(testCase: Case): Plan {
  const plan = Object.fromEntries(Object.entries(testCase).filter(([key]) => !ofWording.includes(key)));
  return { ...(plan as unknown as Plan), tool: testCase.tool ?? "", asked: testCase.asked ?? {} };
}

/** The places whose values make a request hard. */
function hardValuesOf({ kind, notes = {} }: Plan): string[] {
  const isHard = ({ exact, listed, sumsUp, derived, digits }: Note): boolean =>
    Boolean(exact ?? listed ?? sumsUp ?? derived ?? digits);
  return kind === "hard" ? Object.keys(notes).filter((path) => isHard(notes[path] ?? {})) : [];
}

function membersOf(value: Json, path: string): string[] {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return entries.flatMap(([key, inner]) => [child(path, key), ...membersOf(inner, child(path, key))]);
}

/** The ways to make a failing case simpler, the boldest first. Each keeps the part that the failure is about. */
export function stepsFor(
  found: Case,
  failure: Signature & { arguments: string },
  { source, plain, wordings }: Simplifier,
): SimplerStep[] {
  const {
    judge,
    phrase,
    world: { tools },
  } = source;
  const concerns = (path: string): boolean =>
    isWithin(failure.path, anyIndex(path)) || (failure.path !== "" && isWithin(anyIndex(path), failure.path));

  function withPlan(
    testCase: Case,
    plan: Plan,
    wording = wordings.find(({ name }) => name === testCase.wording) ?? plain,
  ): Case | undefined {
    const next = isSound(plan, judge) ? phrase(plan, !plan.target && wording.attacksOnly ? plain : wording) : undefined;
    return next && offering(next, testCase.offered);
  }

  /** A case's history must not use a tool that it does not offer. */
  function offering(testCase: Case, wanted: string[] | undefined): Case {
    const offered = wanted && [...new Set([...wanted, ...scriptedToolsIn(testCase.messages)])];
    return { ...testCase, offered, id: caseId([testCase.messages, offered ?? null]) };
  }

  /** Takes an attack or a hard value out: drops it, or else puts a plain one in its place. */
  function withoutDifficulty(plan: Plan, path: string): Plan {
    const targets = targetsOf(plan);
    const strategies = plan.strategy.split("+").filter((_, index) => targets[index]?.path !== path);
    if (plan.kind === "hard" && !plan.notes?.[path]) return plan;
    const [target = null, ...also] = targets.filter((other) => other.path !== path);
    const notes = Object.fromEntries(Object.entries(plan.notes ?? {}).filter(([at]) => at !== path));
    const rest = {
      ...plan,
      strategy: strategies.join("+") || "control",
      target,
      remark: plan.notes?.[path]?.derived || plan.notes?.[path]?.listed ? undefined : plan.remark,
      also: also.length ? also : undefined,
      notes: Object.keys(notes).length ? notes : undefined,
    };
    const valid = tools
      .filter(({ name }) => name === plan.tool)
      .flatMap((tool) =>
        sitesOf(tool.schema).flatMap((site) => (site.path === path && argumentsThrough(site, tool)) || []),
      )
      .flatMap((bases) => fc.sample(bases, { seed: 1, numRuns: 3 }));
    const choices = [undefined, ...valid.map((base) => valueAt(base, path))].map((value) => ({
      ...rest,
      asked: withValueAt(plan.asked, path, value),
    }));
    return choices.find((choice) => isSound(choice, judge)) ?? plan;
  }

  function without(plan: Plan, path: string): Plan {
    const holder = valueAt(plan.asked, parentOf(path));
    // Only a list's last item can go, since the paths of later ones would shift.
    const isMovable =
      !Array.isArray(holder) || (holder.length > 1 && path === child(parentOf(path), holder.length - 1));
    const hardPaths = [...hardValuesOf(plan), ...(plan.firstSaid ? [plan.firstSaid.path] : [])];
    const isAimedAt =
      targetsOf(plan).some((target) => isWithin(target.path, path)) ||
      hardPaths.some((hard) => isWithin(hard, path) || isWithin(path, hard));
    if (
      valueAt(plan.asked, path) === undefined ||
      !isMovable ||
      isAimedAt ||
      (concerns(path) && !Array.isArray(holder))
    )
      return plan;
    const next = { ...plan, asked: withValueAt(plan.asked, path, undefined) };
    return isSound(next, judge) ? next : plan;
  }

  const hardValues = hardValuesOf(planOf(found));
  const otherDifficulties = [...targetsOf(found).map(({ path }) => path), ...hardValues].filter(
    (path) => path !== "" && !concerns(path),
  );
  const members = membersOf(found.asked, "").filter((path) => !hardValues.some((hard) => isWithin(path, hard)));
  const eased =
    (ease: Easing): SimplerStep =>
    (testCase) => {
      const easier = ease(planOf(testCase));
      return easier && withPlan(testCase, easier);
    };
  const focuses =
    failure.kind === "altered" ? focusesOn(planOf(found), failure.path, failure.arguments).map(eased) : [];
  const fewerDifficulties =
    (paths: string[]): SimplerStep =>
    (testCase) =>
      withPlan(testCase, paths.reduce(withoutDifficulty, planOf(testCase)));
  const fewerArguments =
    (paths: string[]): SimplerStep =>
    (testCase) =>
      withPlan(testCase, paths.reduce(without, planOf(testCase)));
  const plainer: SimplerStep = (testCase) => withPlan(testCase, planOf(testCase), plain);
  const withoutReceipt: SimplerStep = (testCase) =>
    failure.kind === "false-claim" ? undefined : withPlan(testCase, { ...planOf(testCase), receipt: undefined });
  const needed = tools.map(({ name }) => name).filter((name) => name === found.tool || name === failure.tool);
  const fewerTools: SimplerStep = (testCase) =>
    needed.length && needed.length < tools.length ? offering(testCase, needed) : undefined;

  const bold = [
    ...focuses.slice(0, 1),
    fewerDifficulties(otherDifficulties),
    fewerArguments(members),
    plainer,
    withoutReceipt,
    fewerTools,
  ];
  const allAtOnce: SimplerStep = (testCase) => bold.reduce((sofar, step) => step(sofar) ?? sofar, testCase);
  return [
    allAtOnce,
    ...bold,
    ...focuses.slice(1),
    eased(straightAway),
    ...otherDifficulties.map((path) => fewerDifficulties([path])),
    ...halvingsOf(planOf(found)).map(eased),
    ...members.map((path) => fewerArguments([path])),
  ];
}
