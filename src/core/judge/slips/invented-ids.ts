import { isBigInteger } from "../../base/big-integers.js";
import { brief } from "../../base/json.js";
import { isIdName } from "../../base/names.js";
import { anyIndex, nameAt } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { isOwnId } from "../../world/draft/purpose.js";
import type { ValidCall } from "../evidence.js";
import { namesValue } from "../names-value.js";
import { isDefault, isDocumentedChoice, parameterAt, type Parameter } from "../parameter.js";
import { askedAt, checkEachValue, isAskedFor } from "./check.js";

/** "Order 1042" gives `ORD-1042` where the schema says how an ID is written. */
function isBuiltFromToldNumber(
  id: string | number,
  { shapes, description }: Parameter,
  { tool, wasTold }: ValidCall,
): boolean {
  const digits = /^\D{1,8}0*(\d+)$/.exec(String(id))?.[1];
  const hasKnownForm =
    tool.isUnknown || shapes.some((shape) => shape.pattern ?? shape.examples) || /\d/.test(description);
  return digits !== undefined && hasKnownForm && wasTold(Number(digits));
}

function isName(id: string | number, { description }: Parameter): boolean {
  return /^\p{L}{2,}( \p{L}[\p{L}.'-]*)+$/u.test(String(id)) && !/\b(name|title|slug|label)\b/i.test(description);
}

/** An ID that stands nowhere in the conversation, or a name in an ID's place, in any call. */
export const inventedIds = checkEachValue((id, path, call, evidence) => {
  if (!isIdName(nameAt(path)) || id === "") return undefined;
  const { tool, wasTold, turn } = call;
  // A quick way out for nearly every ID.
  if (!`${id}`.includes(" ") && wasTold(id)) return undefined;
  if (call.judged.turn >= (evidence.gaps?.firstTurn ?? Infinity)) return undefined;
  // A log that was parsed has lost the digits of a long integer.
  if (evidence.gaps && isBigInteger(`${id}`) && !call.judged.arguments.includes(`"${id}"`)) return undefined;
  const parameter = parameterAt(tool, path);
  // What stands where the case asks for something is held against the request, by another check.
  const isSettledByCase = askedAt(path, call, evidence) !== undefined || isAskedFor(id, evidence.case);
  if (isSettledByCase || isOwnId(parameter, tool) || parameter.shapes.some(allowedValues)) return undefined;
  if (isDefault(id, parameter) || isDocumentedChoice(id, parameter, tool)) return undefined;
  // With no schema, nothing says that a word is no choice of the tool's, or that a new item is not numbered by the model.
  if (tool.isUnknown && (!/\d/.test(`${id}`) || anyIndex(path) !== path || `${id}`.length < 3)) return undefined;
  if (isName(id, parameter))
    return { kind: "invented", message: `${brief(id)} is a name, and the call has it as an ID.` };
  if (
    wasTold(`${id}`.replace(/^[#@]/, "")) ||
    isBuiltFromToldNumber(id, parameter, call) ||
    namesValue(turn.text, id, parameter)
  )
    return undefined;
  return { kind: "invented", message: `The ID ${brief(id)} stands nowhere in the conversation.` };
});
