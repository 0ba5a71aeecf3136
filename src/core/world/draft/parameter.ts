import { distinct, withoutUndefined, type JsonObject } from "../../base/json.js";
import { isIdName, lastWordOf, wordsOf } from "../../base/names.js";
import { anyIndex, keysOf, nameAt } from "../../base/pointer.js";
import { asPattern } from "../../base/text.js";
import type { Layout, MomentFacts, ParameterFacts, ParameterKind, Role } from "../../domain/world.js";
import type { Schema } from "../../schema/schema.js";
import { isNumeric, mainType, shapesAt } from "../../schema/shapes.js";
import { sitesOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import type { Parameter, WorldTool } from "../world.js";
import { authorsValuesOf } from "./authors-values.js";
import { forbiddenCommandsOf } from "./forbidden.js";
import { isRecordId } from "./links/id-parameters.js";
import {
  followsFrom,
  isCallersOwnId,
  isExact,
  isFreeText,
  isMoneyName,
  isPlaceName,
  isPreviewSwitch,
  isQueryName,
  languageOf,
  unitOf,
} from "./meaning.js";
import { statedLayout } from "./moments.js";
import { pagingRoleOf } from "./paging.js";
import { isOwnId } from "./purpose.js";
import { isFieldToUpdate } from "./record-fields.js";
import { replacesList, replacesText, toolsThatAddTo } from "./replacing.js";
import { safeguardOf } from "./safeguards.js";
import { statedConstraints, statedExamples, unstatedConstraints } from "./stated.js";
import { textSortOf } from "./text-sort.js";
import { hasKnownValues } from "./values/choices.js";
import { fieldOf } from "./values/field.js";
import { sentencesOf } from "./words.js";

/** What a tool's schema has at one place in the arguments. */
export type ParameterPlace = Pick<Parameter, "name" | "shapes" | "description" | "isRequired"> & {
  path: string;
  /** The object or list that holds it, in each of its shapes. */
  holders: Schema[];
};

/** A Python docstring describes each parameter in a line of the tool's own description. */
function lineAbout(name: string, description = ""): string {
  if (name === "" || !description.includes(name)) return "";
  return (
    new RegExp(`^[ \\t]*(?:[-*] |:param )?\`?${asPattern(name)}\`?(?: \\([^)\\n]*\\))?(?::| -) (.+)`, "m").exec(
      description,
    )?.[1] ?? ""
  );
}

export function placeAt({ schema, description }: Tool, path: string): ParameterPlace {
  const keys = keysOf(path);
  const [shapes, holders] = [shapesAt(schema, keys), shapesAt(schema, keys.slice(0, -1))];
  const isItem = holders.some((holder) => mainType(holder) === "array");
  const described = [...shapes, ...(isItem ? holders : [])].flatMap(({ description }) => description ?? []);
  const isRequired = isItem || holders.some((holder) => holder.required?.includes(keys.at(-1) ?? ""));
  return {
    path,
    name: nameAt(path),
    shapes,
    holders,
    description: distinct(described).join("\n") || lineAbout(nameAt(path), description),
    isRequired,
  };
}

function roleOf({ name, shapes: [shape], description }: ParameterPlace): Role | undefined {
  if (shape && mainType(shape) !== "boolean") return safeguardOf(name, description) ?? pagingRoleOf(name, shape);
  if (isPreviewSwitch(name, description)) return "dry-run";
  const isNamedSo = /^((is|user|has) )?(confirm(ed|ation)?|consent(ed)?|approved?)$/.test(wordsOf(name).join(" "));
  return isNamedSo || /\buser (has )?(explicitly )?(approved|confirmed|agreed|consented)\b/i.test(description)
    ? "consent"
    : undefined;
}

/** Whether the tool's author leaves the value to the model: "include a confidence level", "how sure you are". */
function isLeftToModel({ name, description }: ParameterPlace, tool: Tool): boolean {
  if (/\bhow \w+ (you are|are you)\b/i.test(description)) return true;
  if (!/include/i.test(tool.description ?? "")) return false;
  const isDemanded = new RegExp(
    String.raw`(^|, |always )include (an?|the|your) ${asPattern(wordsOf(name).join(" "))}\b`,
    "i",
  );
  return sentencesOf(tool.description ?? "").some((sentence) => isDemanded.test(sentence));
}

/** The `id` of an item that the call itself brings into being, such as an entry of a plan or a node of a graph. */
function numbersNewItem({ name, path, holders }: ParameterPlace, tool: Tool): boolean {
  if (name !== "id" || anyIndex(path) === path) return false;
  const siblings = holders.flatMap((holder) => holder.required ?? []);
  return tool.isUnknown === true || siblings.some((key) => /^(title|content|label|name|description|text)$/.test(key));
}

function kindOf(place: ParameterPlace, tool: Tool, role: Role | undefined): ParameterKind {
  const { name, shapes, description } = place;
  const isOwn =
    isOwnId(place, tool) || (isCallersOwnId(name, description) && (isIdName(name) || /key|token/i.test(name)));
  if (
    role === "consent" ||
    role === "idempotency" ||
    isOwn ||
    numbersNewItem(place, tool) ||
    isLeftToModel(place, tool)
  )
    return "own";

  const [first] = shapes.filter(mainType);
  if (!first) return isIdName(name) ? "id" : isQueryName(name) ? "query" : "unknown";
  const described = shapes.map((shape) => ({ ...shape, description }));
  if (role && role !== "version") return "value";
  if (described.every((shape) => isRecordId(name, shape))) return "id";
  if (described.some((shape) => /SQL|shell|code/.test(languageOf(name, shape) ?? ""))) return "program";
  if (
    described.every((shape) => isExact(name, shape) || statedLayout(name, shape) || statedConstraints(name, shape).enum)
  )
    return "value";
  if (isQueryName(name)) return "query";
  if (isPlaceName(name)) return "place";
  const isText = described.some((shape) => isFreeText(name, shape) || textSortOf(name, shape, description, tool.name));
  return isText || hasKnownValues(name, { ...first, description }, tool) ? "text" : "unknown";
}

function momentOf({ name, shapes: [shape], description }: ParameterPlace, tool: Tool): MomentFacts | undefined {
  // Where a filter takes a range too, "since then" is as fair a reading as the moment itself.
  if (!shape || /birth|born/i.test(name) || /\bor (a )?(date )?range\b/i.test(description)) return undefined;
  const layout = layoutOf(name, shape, description);
  // Beside a parameter for the zone, a local time and that zone are as right as an instant.
  const hasZone = (): boolean => sitesOf(tool.schema).some((other) => /time_?zone|^tz$/i.test(other.name));
  if (!layout || ("iso" in layout && hasZone())) return undefined;
  return { layout, isPast: fieldOf(name, shape, { tool: tool.name }).looksBack };
}

function layoutOf(name: string, shape: Schema, description: string): Layout | undefined {
  if (shape.format === "date") return { day: "YYYY-MM-DD", clock: "" };
  const stated = statedLayout(name, shape);
  if (stated) return "clock" in stated && stated.clock ? undefined : stated;
  const isInstant =
    shape.format === "date-time" || (/ISO ?8601|RFC ?3339/i.test(description) && !/(date|duration)$/i.test(name));
  if (!isInstant || mainType(shape) !== "string") return undefined;
  return { iso: shape.pattern || /\bUTC\b|SSZ/.test(description) ? "utc" : "instant" };
}

/** "The items in the order" is about a purchase. */
function isOrdered({ name, shapes, description }: ParameterPlace): boolean {
  const saysSo = /\b((desired|intended) order|ordered (list|array|sequence)|order (matters|is significant))\b/i;
  return (
    shapes.some((shape) => shape.prefixItems) ||
    /^(argv|args|command|waypoints)$/.test(name) ||
    saysSo.test(description)
  );
}

/** The last is for an ID of a standard, such as a "CVE ID". */
function showsForm({ shapes, description }: ParameterPlace): boolean {
  return (
    shapes.some((shape) => shape.pattern ?? shape.examples ?? shape.format) ||
    /\d|e\.g|format|sys_id|node/i.test(description) ||
    /\b[A-Z]{3,}\)? (ID|[Ii]dentifier)/.test(description)
  );
}

function takesName({ description }: ParameterPlace): boolean {
  const name = "(user)?name|title|slug|email|label";
  return new RegExp(`\\bor (\\w+ ){0,3}(${name})\\b|\\b(${name}),? or\\b`, "i").test(description);
}

const ifAny = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

export function draftParameter(place: ParameterPlace, tool: WorldTool): ParameterFacts {
  const { name, path, shapes, description, isRequired } = place;
  const siblings = place.holders
    .flatMap((holder) => [...(holder.properties?.keys() ?? [])])
    .filter((key) => key !== name);
  const role = roleOf(place);
  const kind = kindOf(place, tool, role);
  const [shape] = shapes;
  const site = shape && { name, shape, required: isRequired };
  const isReplaced = site && (replacesList(site, tool) || replacesText(site, tool));
  const isList = shapes.some((own) => mainType(own) === "array");
  const stated = shape ? (unstatedConstraints(name, shape) as JsonObject) : {};
  const text = shapes.map((own) => textSortOf(name, own, description, tool.name)).find(Boolean);
  // An update replaces a list whole, so what an item leaves out is not kept.
  const mayOverwrite = shape !== undefined && !isRequired && anyIndex(path) === path && !role;
  const counts = shapes.some((own) => isNumeric(own) && !statedLayout(name, own)) && !/timestamp|epoch/i.test(name);
  return withoutUndefined({
    kind,
    role,
    text,
    unit: counts ? unitOf(name, description) : undefined,
    currency: counts && /\beuros?\b|\bEUR\b|€/i.test(description) ? "EUR" : undefined,
    ...authorsValuesOf(place, tool),
    examples: ifAny(shapes.flatMap((own) => [...(own.examples ?? []), ...statedExamples({ ...own, description })])),
    stated: Object.keys(stated).length > 0 ? stated : undefined,
    forbids:
      text === "sql" || text === "shell"
        ? ifAny(forbiddenCommandsOf(text, `${tool.description ?? ""}\n${description}`))
        : undefined,
    followsFrom: ifAny(followsFrom(name, siblings)),
    defaultsToNow: /\bdefaults? (to|is) (today|now|the current (date|day|time))/i.test(description) || undefined,
    moment: kind === "value" ? momentOf(place, tool) : undefined,
    overwrites: (mayOverwrite && isFieldToUpdate(tool, name, description)) || undefined,
    replaces: isReplaced || undefined,
    addedBy: isReplaced ? ifAny(toolsThatAddTo(name, tool, tool.world.tools)) : undefined,
    ordered: (isList && isOrdered(place)) || undefined,
    interdependent:
      /\b(sequential|consecutive|(at most|only) one|max(imum)? (1|one))\b/i.test(description) || undefined,
    caseSensitive:
      isIdName(name) ||
      /^(password|secret|token|branch|ref|pattern|file|filename|path)$/.test(lastWordOf(name)) ||
      undefined,
    isAmount: isMoneyName(name) || undefined,
    hasForm: (kind === "id" && (tool.isUnknown ?? showsForm(place))) || undefined,
    takesName: (kind === "id" && takesName(place)) || undefined,
  });
}
