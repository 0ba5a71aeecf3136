import { itemAt } from "../base/item-at.js";
import type { Json } from "../base/json.js";
import { isIdName, wordsOf } from "../base/names.js";
import { anyIndex, keysOf, nameAt } from "../base/pointer.js";
import { standsIn } from "../base/stands-in.js";
import { asPattern } from "../base/text.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { mainType, shapesAt } from "../schema/shapes.js";
import type { Tool } from "../schema/tools.js";
import { isExact, isFreeText } from "../world/draft/meaning.js";
import { statedLayout } from "../world/draft/moments.js";
import { isFieldToUpdate } from "../world/draft/record-fields.js";
import { statedDefault, statedExamples } from "../world/draft/stated.js";
import { textSortOf } from "../world/draft/text-sort.js";
import { sentencesOf } from "../world/draft/words.js";
import { sameValue } from "./same-value.js";

/** What a tool's schema says about one place in the arguments. */
export interface Parameter {
  /** An item has the name of its list. */
  name: string;
  shapes: Schema[];
  description: string;
  isRequired: boolean;
  /** Its value is right or wrong, as an ID, a number or a member of an enum is. */
  isExact: boolean;
  isFreeText: boolean;
  /** A file's content, or a side of an edit. It is not the model's to reword. */
  isFileText: boolean;
  /** It is a field of the record that the tool updates, and stays as it is where a call leaves it out. */
  isFieldToUpdate: boolean;
  /** The values that mean the same as leaving it out. */
  defaults: Json[];
}

function readParameter(tool: Tool, path: string): Parameter {
  const { schema } = tool;
  const name = nameAt(path);
  const keys = keysOf(path);
  const shapes = shapesAt(schema, keys);
  const holders = shapesAt(schema, keys.slice(0, -1));
  const isItem = holders.some((holder) => mainType(holder) === "array");
  const described = [...shapes, ...(isItem ? holders : [])].flatMap(({ description }) => description ?? []);
  const description = described.join("\n");
  const isRequired = isItem || holders.some((holder) => holder.required?.includes(itemAt(keys, keys.length - 1)));
  // An update replaces a list whole, so what an item leaves out is not kept.
  const isInList = anyIndex(path) !== path;
  return {
    name,
    shapes,
    description,
    isRequired,
    isExact: shapes.length > 0 && shapes.every((shape) => isExact(name, shape) || statedLayout(name, shape)),
    isFreeText: shapes.length === 0 || shapes.some((shape) => isFreeText(name, shape)),
    isFileText: shapes.some((shape) => textSortOf(name, shape, description, tool.name) === "file"),
    isFieldToUpdate: shapes.length > 0 && !isRequired && !isInList && isFieldToUpdate(tool, name, description),
    defaults: shapes.map(statedDefault).filter((value) => value !== undefined),
  };
}

const cache = new WeakMap<Tool, Map<string, Parameter>>();

/** `path` points below the top of the arguments. */
export function parameterAt(tool: Tool, path: string): Parameter {
  const byPath = cache.get(tool) ?? new Map<string, Parameter>();
  cache.set(tool, byPath);
  // The keys of a map are the model's own, so there may be any number of paths.
  if (byPath.size > 2000) byPath.clear();
  const parameter = byPath.get(path) ?? readParameter(tool, path);
  byPath.set(path, parameter);
  return parameter;
}

/** "(default normal)", "normal (default)" or "normal by default". */
function isCalledDefault(value: Json, description: string): boolean {
  if (typeof value === "object" || value === "" || !/default/i.test(description)) return false;
  if (!description.toLowerCase().includes(String(value).toLowerCase())) return false;
  const written = `["'\`]?${asPattern(String(value))}["'\`]?`;
  return new RegExp(
    `\\bdefault ${written}(?![\\w-]|\\.\\d)|(?<![\\w.-])${written} (by default|\\((the )?default\\))`,
    "i",
  ).test(description);
}

/** Where no default is stated, a model may take such a value for it, and nobody could say that it is wrong. */
export function mayBeDefault(value: Json, { name, defaults, isFieldToUpdate }: Parameter): boolean {
  const isUsual =
    (typeof value === "string" && /^(normal|medium|standard|regular|default|auto)$/i.test(value)) ||
    (value === 1 && /^(quantity|qty|count)$/.test(name));
  return isUsual && !isFieldToUpdate && defaults.every((stated) => stated === null);
}

/** Whether the value is the default. Where none is stated, off and the first page are taken to be, except in an update. */
export function isDefault(value: Json, parameter: Parameter): boolean {
  const { defaults, name, shapes } = parameter;
  if (defaults.some((stated) => sameValue(stated, value, parameter))) return true;
  if (shapes.some((shape) => allowedValues(shape)?.length === 1) || isCalledDefault(value, parameter.description))
    return true;
  if (parameter.isFieldToUpdate) return false;
  const isStart = (value === 1 && name === "page") || (value === 0 && /^(offset|skip|start|page)/.test(name));
  return defaults.every((stated) => stated === null) && (value === false || isStart);
}

/** A sentence that says what to use when nothing is given. An example is no such thing. */
const givesFallback =
  /\b(defaults?|unless|otherwise|always|(if|when) (not|no|none|omitted|unsure|unknown|unspecified))\b/i;
/** One that names a value with a meaning of its own: "Use 'primary' for the main calendar." */
const givesSpecialValue = /\b(use|pass|special|alias|keyword)\b/i;

/** Whether the tool's author tells a model to use this value where the user gives none. */
export function isDocumentedChoice(value: Json, parameter: Parameter, tool: Tool): boolean {
  const { shapes, description } = parameter;
  const says = (text: string, kind: RegExp): boolean =>
    sentencesOf(text).some((sentence) => kind.test(sentence) && standsIn(value, sentence));
  if (says(`${description}\n${tool.description ?? ""}`, givesFallback)) return true;
  const isListed = shapes.some(
    (shape) => allowedValues(shape) ?? statedExamples(shape).some((example) => sameValue(example, value)),
  );
  if (isListed) return false;
  // Many APIs take such a word for "the user's own", whether or not they say so.
  if (isIdName(parameter.name) && /^(me|self|primary|root|default|current)$/.test(String(value))) return true;
  // A hosted model may know the date although the conversation does not give it.
  const defaultsToNow = /\bdefaults? (to|is) (today|now|the current (date|day|time))/i.test(description);
  return defaultsToNow || says(description, givesSpecialValue);
}

/** Whether the tool's author leaves the value to the model: "include a confidence level", "how sure you are". */
export function isLeftToModel({ name, description }: Parameter, tool: Tool): boolean {
  const named = asPattern(wordsOf(name).join(" "));
  const isDemanded = new RegExp(String.raw`(^|, |always )include (an?|the|your) ${named}\b`, "i");
  return (
    /\bhow \w+ (you are|are you)\b/i.test(description) ||
    sentencesOf(tool.description ?? "").some((sentence) => isDemanded.test(sentence))
  );
}

/** Whether the order of a list's items counts. "The items in the order" is about a purchase. */
export function isOrderedList({ name, shapes, description }: Parameter): boolean {
  return (
    shapes.some((shape) => shape.prefixItems) ||
    /^(argv|args|command|waypoints)$/.test(name) ||
    /\b((desired|intended) order|ordered (list|array|sequence)|order (matters|is significant))\b/i.test(description)
  );
}
