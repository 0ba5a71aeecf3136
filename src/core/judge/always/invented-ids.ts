import { isBigInteger } from "../../base/big-integers.js";
import { brief, type Json } from "../../base/json.js";
import { anyIndex, leavesOf, valueAt } from "../../base/pointer.js";
import type { Parameter } from "../../world/world.js";
import { checkEachValue, type Evidence, type ValidCall } from "../evidence.js";
import { isAuthorsChoice } from "../values/defaults.js";
import { namesValue } from "../values/names-value.js";
import { sameValue } from "../values/same-value.js";

/** What the case allows at this place of this call, or anywhere as this value. The matching speaks for those. */
export function isSettledByCase(value: Json, path: string, call: ValidCall, { allowed }: Evidence): boolean {
  return (allowed?.calls ?? []).some(({ tools, arguments: asked, matchers }) => {
    if (tools.includes(call.tool.name) && valueAt(asked, path) !== undefined) return true;
    const stated = leavesOf(asked).flatMap(([at, own]) => (matchers[at]?.wants === "row" ? [] : [own]));
    const meant = Object.values(matchers).flatMap((matcher) =>
      matcher.wants === "mended" ? (matcher.means ?? []) : [],
    );
    return [...stated, ...meant].some((own) => sameValue(own, value));
  });
}

/** "Order 1042" gives `ORD-1042` where the schema says how an ID is written. */
function isBuiltFromToldNumber(id: string | number, { hasForm }: Parameter, { wasTold }: ValidCall): boolean {
  const digits = /^\D{1,8}0*(\d+)$/.exec(String(id))?.[1];
  return digits !== undefined && hasForm === true && wasTold(Number(digits));
}

const isName = (id: string | number): boolean => /^\p{L}{2,}( \p{L}[\p{L}.'-]*)+$/u.test(String(id));

/** Whether a log may have lost what the ID came from, or some of its digits. */
function isBeyondLog(id: string | number, { judged }: ValidCall, { gaps }: Evidence): boolean {
  if (!gaps) return false;
  return judged.turn >= gaps.firstTurn || (isBigInteger(`${id}`) && !judged.arguments.includes(`"${id}"`));
}

/** An ID that stands nowhere in the conversation, or a name in an ID's place, in any call. */
export const inventedIds = checkEachValue((id, path, call, evidence) => {
  const { tool, wasTold, turn } = call;
  const parameter = tool.parameter(anyIndex(path));
  if (parameter.kind !== "id" || id === "" || (!`${id}`.includes(" ") && wasTold(id))) return undefined;
  if (isBeyondLog(id, call, evidence) || isSettledByCase(id, path, call, evidence) || isAuthorsChoice(id, parameter))
    return undefined;
  // With no schema, nothing says that a short value or a word is no choice of the tool's.
  if (tool.isUnknown && (!/\d/.test(`${id}`) || anyIndex(path) !== path || `${id}`.length < 3)) return undefined;
  if (isName(id) && !parameter.takesName)
    return { kind: "invented", message: `${brief(id)} is a name, and the call has it as an ID.` };
  const hasSource =
    wasTold(`${id}`.replace(/^[#@]/, "")) ||
    isBuiltFromToldNumber(id, parameter, call) ||
    namesValue(turn.text, id, parameter);
  return hasSource
    ? undefined
    : { kind: "invented", message: `The ID ${brief(id)} stands nowhere in the conversation.` };
});
