import { wordsOf } from "../../base/names.js";
import type { Schema } from "../../schema/schema.js";
import { valueShapesOf } from "../../schema/shapes.js";
import { textOf } from "./stated.js";

/** Such a value comes from an earlier reply of the tool, and no person has it. */
const isHandedBack = /\b(cursor|(page|continuation|confirmation|next) token)\b/i;

/** Such a parameter holds only under a condition, which a request that is put together at random would miss. */
const hasCondition =
  /\b(mutually exclusive|cannot be (used|combined|true)|exactly one of|instead of|deprecated|ignored (if|unless|when)|only (used |valid |applies |use |applicable )?(if|when|with|for)\b|required (if|when)|(used|use) only|use when|only set|in case of|will be ignored|var(y|ies) by)/i;

/** Whether a request may ask for an optional parameter whatever else it asks for. */
export function standsAlone(key: string, schema: Schema): boolean {
  const description = textOf(valueShapesOf(schema)[0] ?? schema);
  return !isHandedBack.test(`${wordsOf(key).join(" ")} ${description.slice(0, 80)}`) && !hasCondition.test(description);
}
