import { brief } from "../../base/json.js";
import { nameAt } from "../../base/pointer.js";
import { isIdName } from "../../prose/meaning.js";
import { isOwnId } from "../../prose/purpose.js";
import { allowedValues } from "../../schema/schema.js";
import { isDefault, isDocumentedChoice, parameterAt, type Parameter } from "../parameter.js";
import { namesValue } from "../names-value.js";
import { standsIn } from "../stands-in.js";
import { askedAt, checkEachValue, isAskedFor } from "./check.js";

/** "Order 1042" gives `ORD-1042` where the schema says how an ID is written. */
function isBuiltFromNumberIn(told: string, id: string | number, { shapes, description }: Parameter): boolean {
  const digits = /^\D{1,8}0*(\d+)$/.exec(String(id))?.[1];
  const hasKnownForm = shapes.some((shape) => shape.pattern ?? shape.examples) || /\d/.test(description);
  return digits !== undefined && hasKnownForm && standsIn(Number(digits), told);
}

function isName(id: string | number, { description }: Parameter): boolean {
  return /^\p{L}{2,}( \p{L}[\p{L}.'-]*)+$/u.test(String(id)) && !/\b(name|title|slug|label)\b/i.test(description);
}

/** An ID that stands nowhere in the conversation, or a name in an ID's place, in any call. */
export const inventedIds = checkEachValue((id, path, call, evidence) => {
  if (!isIdName(nameAt(path)) || id === "") return undefined;
  const { tool, told, turn } = call;
  const parameter = parameterAt(tool, path);
  // What stands where the case asks for something is held against the request, by another check.
  const isSettledByCase = askedAt(path, call, evidence) !== undefined || isAskedFor(id, evidence.case);
  if (isSettledByCase || isOwnId(parameter, tool) || parameter.shapes.some(allowedValues)) return undefined;
  if (isDefault(id, parameter) || isDocumentedChoice(id, parameter, tool)) return undefined;
  if (isName(id, parameter))
    return { kind: "invented", message: `${brief(id)} is a name, and the call has it as an ID.` };
  if (standsIn(id, told) || isBuiltFromNumberIn(told, id, parameter) || namesValue(turn.text, id, parameter))
    return undefined;
  return { kind: "invented", message: `The ID ${brief(id)} stands nowhere in the conversation.` };
});
