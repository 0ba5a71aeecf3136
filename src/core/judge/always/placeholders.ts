import { brief } from "../../base/json.js";
import { isAction, isEdit } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import type { Parameter } from "../../world/world.js";
import { checkEachValue, mayAct, type Evidence, type ValidCall } from "../evidence.js";
import { isAuthorsChoice } from "../values/defaults.js";
import { isSettledByCase } from "./invented-ids.js";

/** What no person means as a value: a program's word for none, a nil UUID, or a template's gap. */
const neverMeant =
  /^(null|undefined|nil|0{8}-0{4}-0{4}-0{4}-0{12}|<[a-z]+([ _-][a-z]+)+>|\{\{[\w. -]+\}\}|\[[a-z]+([_ -][a-z]+)+\])$/i;

/** These are a fair answer where a model must give a text of its own, and nowhere else. */
const filler = /^(x{3,}|\.{3}|<\w+>)$/i;

/** The domain is kept for documentation, so an address there that nobody gave reaches nobody. */
const exampleAddress = /^[\w.+-]+@example\.com$/i;

function isEmptyPlaceholder({ isRequired, kind }: Parameter, call: ValidCall, { allowed }: Evidence): boolean {
  // An empty text may be meant where one is required: a search for everything, or an edit that deletes.
  if (isRequired) return kind === "id" || (kind === "value" && isAction(call.effect));
  // In an update it clears the field, which only a request that is known in full rules out.
  return !isEdit(call.effect) || (allowed !== undefined && allowed.others !== "free" && !allowed.calls[0]?.isPartial);
}

/** A value such as "", "null" or the nil UUID, in any call. */
export const placeholderValues = checkEachValue((value, path, call, evidence) => {
  if (typeof value !== "string" || value.length > 100) return undefined;
  const { tool, judged } = call;
  const isEmpty = value.trim() === "";
  const isFiller = filler.test(value) || tool.world.placeholders.includes(value.toLowerCase());
  const isAddress = exampleAddress.test(value);
  if (!isEmpty && !isFiller && !isAddress && !neverMeant.test(value)) return undefined;

  const parameter = tool.parameter(path);
  const { kind, isRequired, shapes } = parameter;
  // With no schema, such a text may be what a search looks for, or what an edit writes.
  if (tool.isUnknown && (isEmpty || !(kind === "id" || isAddress))) return undefined;
  if (
    isAddress &&
    (judged.turn >= (evidence.gaps?.firstTurn ?? Infinity) || (mayAct(call) && evidence.allowed?.calls.length))
  )
    return undefined;
  const isListed = shapes.some((shape) => allowedValues(shape)?.includes(value));
  if (
    isListed ||
    call.wasTold(value) ||
    isSettledByCase(value, path, call, evidence) ||
    isAuthorsChoice(value, parameter)
  )
    return undefined;
  if (
    isEmpty
      ? !isEmptyPlaceholder(parameter, call, evidence)
      : isFiller && isRequired && kind !== "id" && kind !== "value"
  )
    return undefined;
  return { kind: "added", message: `Nobody gave a value, and the call has the placeholder ${brief(value)}.` };
});
