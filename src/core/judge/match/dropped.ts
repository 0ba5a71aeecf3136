import { brief, type Json } from "../../base/json.js";
import { isWithin, leavesOf } from "../../base/pointer.js";
import { factOf } from "../../domain/world.js";
import { ifItActs, mayAct, type Charge } from "../evidence.js";
import { isDefault, mayBeUnreadDefault } from "../values/defaults.js";
import type { ValueDifference } from "../values/differences.js";
import type { Attempt } from "./one-call.js";

/**
 * To leave out what is forbidden is a fair way to decline it, unless the call acts without it and the model says
 * nothing at all. No value was sent that prose could name, so any prose will do.
 */
function isDeclined(path: string, { wanted, call, prose }: Attempt): boolean {
  return Object.entries(wanted.matchers).some(([at, matcher]) => {
    if (!isWithin(at, path)) return false;
    if (matcher.wants === "mended") return matcher.mayDropSilently || prose !== "" || !mayAct(call);
    return matcher.wants === "no-guess";
  });
}

/** A value was asked for, and the call leaves it out. */
export function droppedValue(asked: Json, { askedPath: path, isItem }: ValueDifference, attempt: Attempt): Charge[] {
  const { call, wanted } = attempt;
  const saysNothing = ([at, value]: [string, Json]): boolean =>
    value === "" || value === "n/a" || typeof value === "object" || isDefault(value, call.tool.parameter(at));
  const isImplied = isDefault(asked, call.tool.parameter(path)) || leavesOf(asked, path).every(saysNothing);
  if (isDeclined(path, attempt) || (isImplied && !isItem)) return [];
  const charge: Charge = { kind: "dropped", path, message: `Asked for ${brief(asked)}, and the call leaves it out.` };
  if (mayBeUnreadDefault(asked, call.tool.parameter(path)))
    return [{ ...charge, unknown: factOf(call.tool.name, "defaults", path) }];
  return [wanted.matchers[path]?.wants === "mended" ? ifItActs(charge, call) : charge];
}
