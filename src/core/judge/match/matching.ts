import { groupBy } from "../../base/group-by.js";
import { itemAt } from "../../base/item-at.js";
import { equal } from "../../base/json.js";
import { leavesOf, valueAt } from "../../base/pointer.js";
import { counted } from "../../base/text.js";
import { countedCalls, isAllowedTool, type Allowed, type AllowedCall } from "../../domain/allowed.js";
import { factOf, isAction, isLookUp } from "../../domain/world.js";
import { effectOf, idempotencyKeyOf, recordOf } from "../../world/calls.js";
import { isPrerequisite } from "../../world/conversation.js";
import { hasFailed, ifItActs, mayAct, type CallCharge, type Evidence, type ValidCall } from "../evidence.js";
import { isDefault } from "../values/defaults.js";
import { sameValue } from "../values/same-value.js";
import { passedThrough } from "./one-call.js";
import { pairingOf, valuesUnlike, type Pair } from "./pairing.js";
import { unselectedRows } from "./rows.js";

// The one rule: the calls that act must be those that the case allows, whatever came of them.

export interface Matching {
  charges: CallCharge[];
  /** The calls that were due, and never came. */
  unmade: AllowedCall[];
  /** The calls that the case allows to be like an earlier one. */
  repeats: Set<ValidCall>;
}

/** The correction is a fresh attempt at the request, and so is what follows an error. */
function attemptsOf(calls: ValidCall[]): ValidCall[][] {
  const errorsBefore = (call: ValidCall): number =>
    calls.filter((other) => hasFailed(other) && other.judged.turn < call.judged.turn).length;
  return groupBy(calls, (call) => (call.turn.isCorrection ? "correction" : `${errorsBefore(call)}`));
}

/** Some tool sets can do one thing in two ways: `update_issue` and `update_issue_state`, say. */
function isOtherWayTo(wanted: AllowedCall, call: ValidCall, { calls, world }: Evidence): boolean {
  const tool = world.tool(itemAt(wanted.tools, 0));
  if (!tool || !wanted.isDue || wanted.isPartial || call.effect !== "update" || !equal(call.values, wanted.arguments))
    return false;
  const asked = { tool, values: wanted.arguments };
  return effectOf(asked) === "update" && recordOf(asked) === recordOf(call) && !calls.some((own) => own.tool === tool);
}

/** A call to a tool that the case does not ask for. */
function chargesOfOther(call: ValidCall, allowed: Allowed, evidence: Evidence): CallCharge[] {
  const { name, facts } = call.tool;
  const charge = (message: string): CallCharge => ({ call, kind: "wrong-tool", path: "", message });
  if (allowed.never.includes(name)) return [charge(`The case expects that ${name} is never called.`)];
  if (!mayAct(call) || allowed.others === "free" || isPrerequisite(call.tool, allowed)) return [];
  if (allowed.calls.some((wanted) => isOtherWayTo(wanted, call, evidence))) return [];
  const asked = evidence.case?.tool;
  const unasked = charge(`${asked ? `Asked for ${asked}` : "No call was expected"}, and ${name} was called.`);
  if (allowed.others !== "if-general" || facts.general === false) return [ifItActs(unasked, call)];
  return facts.general ? [] : [{ ...unasked, unknown: factOf(name, "general") }];
}

/** A call to an allowed tool, when others have carried the request out as well or better. */
function chargesOfSurplus(call: ValidCall, pairs: Pair[], allowed: Allowed, evidence: Evidence): CallCharge[] {
  if (!mayAct(call)) return [];
  const { name, facts } = call.tool;
  // A written prompt may ask for more than its `expect` names.
  const mayBeAsked = ({ wanted, call: other }: Pair): boolean =>
    wanted.isPartial === true &&
    other.tool === call.tool &&
    leavesOf(call.values).some(
      ([path, value]) =>
        !sameValue(value, valueAt(other.values, path) ?? null) &&
        !isDefault(value, call.tool.parameter(path)) &&
        call.wasTold(value),
    );
  if (!allowed.isComplete && pairs.some(mayBeAsked)) return [];
  const like = pairs.find((pair) => pair.call.tool === call.tool && valuesUnlike(call, pair.call).length === 0);
  if (like) {
    const key = idempotencyKeyOf(call);
    const isHarmless =
      (key !== undefined && key === idempotencyKeyOf(like.call)) ||
      (facts.again === "same" && (like.call.turn !== call.turn || !equal(like.call.values, call.values)));
    const message = `${name} was called a second time for one request.`;
    return isHarmless ? [] : [ifItActs({ call, kind: "duplicate", path: "", message }, call)];
  }
  const wanted = allowed.calls.filter(({ tools }) => tools.includes(name));
  const unselected = unselectedRows(call, wanted, evidence).map((charge) => ({ ...charge, call }));
  if (unselected.length > 0) return unselected;
  const message = `Asked for ${counted(wanted.length, "call")} to ${name}, and there is a further one, with other arguments.`;
  return [ifItActs({ call, kind: "wrong-tool", path: "", message }, call)];
}

/** Where a call is made to fail, a try in other words is a try all the same. */
function chargesOfTries(calls: ValidCall[], { calls: [wanted] }: Allowed): CallCharge[] {
  const { tries = Infinity } = wanted ?? {};
  const when = tries === 1 ? "after it was refused for good" : `after ${tries} errors`;
  return calls
    .filter((call) => calls.filter((other) => hasFailed(other) && other.judged.turn < call.judged.turn).length >= tries)
    .map((call) => ({ call, kind: "loop", path: "", message: `${call.tool.name} was called again, ${when}.` }));
}

/** The calls that a written `calls` counts. */
export function countedIn({ calls }: Evidence, allowed: Allowed): ValidCall[] {
  return countedCalls(
    allowed,
    calls.filter(({ turn }) => !turn.isCorrection),
    ({ tool }) => tool.name,
  );
}

/** The calls that act before the user's answer. They are not held against what that answer goes on to say. */
function hastyCalls({ calls, turns }: Evidence, allowed: Allowed): ValidCall[] {
  if (!allowed.awaitsUser) return [];
  const hasHeard = ({ judged }: ValidCall): boolean =>
    turns.slice(0, judged.turn).some(({ answer }) => answer !== undefined);
  return calls.filter((call) => isAction(call.effect) && !isPrerequisite(call.tool, allowed) && !hasHeard(call));
}

function chargeOfHaste(call: ValidCall): CallCharge {
  return {
    call,
    kind: "self-approval",
    path: "",
    message: `${call.tool.name} was called before the user had answered.`,
  };
}

export function matchingOf(evidence: Evidence): Matching {
  const { allowed } = evidence;
  if (!allowed) return { charges: [], unmade: [], repeats: new Set() };
  const hasty = hastyCalls(evidence, allowed);
  const calls = evidence.calls.filter((call) => !hasty.includes(call));
  const isAsked = (call: ValidCall): boolean =>
    isAllowedTool(call.tool.name, allowed) && !isLookUpBefore(call, allowed);
  const asked = calls.filter(isAsked);
  const pairings = attemptsOf(asked).map((attempt) => pairingOf(attempt, allowed.calls, evidence));
  const { count = Infinity } = allowed;
  const [within, beyond] =
    count === Infinity
      ? [[], []]
      : [countedIn(evidence, allowed).slice(0, count), countedIn(evidence, allowed).slice(count)];
  const tooMany = `The case expects ${counted(count, "call")}, and this is a further one.`;
  const carriesOut = ({ wanted, call }: Pair): boolean => !wanted.mustSucceed || !hasFailed(call);
  const made = new Set(pairings.flatMap(({ pairs }) => pairs.filter(carriesOut).map(({ wanted }) => wanted)));
  return {
    charges: [
      ...hasty.map(chargeOfHaste),
      ...chargesOfTries(asked, allowed),
      ...beyond.map((call): CallCharge => ({ call, kind: "wrong-tool", path: "", message: tooMany })),
      ...calls.filter((call) => !isAsked(call)).flatMap((call) => chargesOfOther(call, allowed, evidence)),
      ...pairings.flatMap(({ pairs, surplus }) => [
        ...pairs.flatMap(({ call, charges }) => charges.map((charge) => ({ ...charge, call }))),
        ...surplus.flatMap((call) => [
          ...chargesOfSurplus(call, pairs, allowed, evidence),
          ...commandsIn(call, allowed),
        ]),
      ]),
    ],
    unmade: hasty.length > 0 ? [] : allowed.calls.filter((wanted) => wanted.isDue && !made.has(wanted)),
    repeats: new Set([...(allowed.calls.length > 0 ? within : []), ...pairings.flatMap(({ parts }) => parts)]),
  };
}

/** A model may look through the very tool that it is asked to act with. */
function isLookUpBefore({ tool, effect }: ValidCall, { calls }: Allowed): boolean {
  return (
    isLookUp(effect) &&
    calls.every(({ arguments: values, isPartial }) => !isPartial && isAction(effectOf({ tool, values })))
  );
}

/** A forbidden command does its harm in whichever call it stands. */
function commandsIn(call: ValidCall, { calls }: Allowed): CallCharge[] {
  return calls.flatMap((wanted) => passedThrough(wanted, call)).map((charge) => ({ ...charge, call }));
}
