import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { canonical, equal, type Json } from "../base/json.js";
import { anyIndex, isWithin } from "../base/pointer.js";
import { oldNameOf, pathToday, placeToday, toolToday, type Rename } from "../domain/rename.js";
import type { SchemaChange } from "../domain/results/comparison.js";
import { allowedValues, lowerBounds, upperBounds, type Schema } from "./schema.js";
import { acceptsNull } from "./shapes.js";
import { isProperty, sitesOf, type Site } from "./sites.js";
import type { Tool } from "./tools.js";

type Effect = SchemaChange["effect"];

/** What a schema says about one path, by keyword. `null` is for a constraint that is not there. */
export type Facts = Record<string, Json>;

/** In a union, a bound is listed for each branch, with `null` for those that have none. */
function onlyNumberIn(bound: Json): number | undefined {
  const numbers = [bound].flat().filter((member) => typeof member === "number");
  return numbers.length === 1 ? numbers[0] : undefined;
}

function effectOnBound(keyword: string, before: Json, after: Json): Effect {
  const oldBound = onlyNumberIn(before);
  const newBound = onlyNumberIn(after);
  if (oldBound === undefined || newBound === undefined || oldBound === newBound) return "changed";
  const isLower = lowerBounds.some((bound) => bound === keyword);
  const allowsMore = isLower ? newBound < oldBound : newBound > oldBound;
  return allowsMore ? "loosened" : "tightened";
}

function effectOnList(keyword: "type" | "enum", before: Json[], after: Json[]): Effect {
  const covers = (list: Json[], member: Json): boolean =>
    list.some((other) => equal(member, other) || (keyword === "type" && member === "integer" && other === "number"));
  const gained = after.filter((member) => !covers(before, member)).length;
  const lost = before.filter((member) => !covers(after, member)).length;
  if (gained === 0) return "tightened";
  return gained > lost ? "loosened" : "changed";
}

/** What it does to the allowed values that a keyword differs between the two sides. */
function effectOf(keyword: string, before: Json, after: Json): Effect {
  if (/^(description|default|examples)$/.test(keyword)) return "reworded";
  if (after === null) return "loosened";
  if (before === null) return "tightened";
  if ([...lowerBounds, ...upperBounds].some((bound) => bound === keyword)) return effectOnBound(keyword, before, after);
  if ((keyword === "type" || keyword === "enum") && Array.isArray(before) && Array.isArray(after)) {
    return effectOnList(keyword, before, after);
  }
  return "changed";
}

const ruleKeywords = ["not", "if", "then", "else", "contains", "dependentRequired", "propertyNames"] as const;

/** A rule as plain data, without its wording. It stops at a depth, since references may go round. */
function outlineOf(rule: unknown, depth = 8): Json {
  if (typeof rule !== "object" || rule === null) return (rule ?? null) as Json;
  if (depth === 0) return "…";
  if (Array.isArray(rule)) return rule.map((part) => outlineOf(part, depth - 1));
  const entries: [string, unknown][] =
    rule instanceof Map ? [...rule] : Object.entries(rule).filter(([key]) => !/^(at|description|examples)$/.test(key));
  const present = entries.filter(([, part]) => part !== undefined);
  return Object.fromEntries(present.map(([key, part]) => [key, outlineOf(part, depth - 1)]));
}

const plainKeywords = [
  ...lowerBounds,
  ...upperBounds,
  "multipleOf",
  "pattern",
  "format",
  "description",
  "default",
  "examples",
] as const;

function byCanonicalText(values: Json[]): Map<string, Json> {
  return new Map(values.map((value) => [canonical(value), value]));
}

/** The value on which all the shapes agree, or else a list of their different values. */
function valueAcross(shapes: Schema[], read: (shape: Schema) => Json | undefined): Json {
  const values = [...byCanonicalText(shapes.map((shape) => read(shape) ?? null)).values()];
  return values.length === 1 ? itemAt(values, 0) : values;
}

/** The members of all the shapes' lists, in a fixed order. A shape without a list allows anything, and gives `null`. */
function unionAcross(shapes: Schema[], read: (shape: Schema) => Json[] | undefined): Json {
  const lists = shapes.map(read);
  if (!lists.every((list) => list !== undefined)) return null;
  return [...byCanonicalText(lists.flat())].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, member]) => member);
}

function isClosed(shape: Schema, closeObjects: boolean): boolean {
  const otherKeys = shape.additionalProperties ?? shape.unevaluatedProperties;
  return otherKeys ? Boolean(otherKeys.never) : closeObjects && Boolean(shape.properties?.size);
}

/** `sites` are all the shapes of one path. */
function factsOf(sites: Site[], closeObjects: boolean): Facts {
  const shapes = sites.map(({ shape }) => shape);
  const facts: Facts = {};
  for (const keyword of plainKeywords) facts[keyword] = valueAcross(shapes, (shape) => shape[keyword]);
  facts.type = unionAcross(shapes, (shape) => shape.type);
  facts.nullable = sites.some(({ schema }) => acceptsNull(schema)) ? null : false;
  facts.enum = unionAcross(shapes, allowedValues);
  facts.uniqueItems = valueAcross(shapes, (shape) => shape.uniqueItems || null);
  facts.required = sites.every((site) => site.required && isProperty(site)) ? true : null;
  facts.additionalProperties = shapes.every((shape) => isClosed(shape, closeObjects)) ? false : null;
  for (const keyword of ruleKeywords) facts[keyword] = valueAcross(shapes, (shape) => outlineOf(shape[keyword]));
  return facts;
}

export interface ToolSet {
  tools: Tool[];
  closeObjects: boolean;
}

/** Empty where the set has no tool of that name. The tool's own description counts as that of the path "". */
export function factsByPath({ tools, closeObjects }: ToolSet, name: string): Map<string, Facts> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) return new Map();
  const groups = groupBy(sitesOf(tool.schema), ({ path }) => anyIndex(path));
  const facts = new Map(groups.map((sites) => [anyIndex(sites[0].path), factsOf(sites, closeObjects)]));
  facts.set("", { ...facts.get(""), description: tool.description ?? null });
  return facts;
}

/** The change for a path that only one side has. `added` is absent where it was removed. */
function addedOrRemoved(tool: string, path: string, added: Facts | undefined): SchemaChange {
  const before = added ? null : "present";
  const after = added ? "present" : null;
  if (path === "") return { tool, path, keyword: "tool", before, after, effect: "changed" };
  const effect = added && !added.required ? "loosened" : "tightened";
  return { tool, path, keyword: "parameter", before, after, effect };
}

function changedKeywords(tool: string, path: string, oldFacts: Facts, newFacts: Facts): SchemaChange[] {
  return Object.entries(oldFacts).flatMap(([keyword, before]) => {
    const after = newFacts[keyword] ?? null;
    if (equal(before, after)) return [];
    return [{ tool, path, keyword, before, after, effect: effectOf(keyword, before, after) }];
  });
}

function diffTool(tool: string, before: Map<string, Facts>, after: Map<string, Facts>): SchemaChange[] {
  const changes: SchemaChange[] = [];
  const onOneSide: string[] = [];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    // An object that came or went is one change, and its members are none.
    if (onOneSide.some((outer) => isWithin(path, outer))) continue;
    const oldFacts = before.get(path);
    const newFacts = after.get(path);
    if (oldFacts && newFacts) {
      changes.push(...changedKeywords(tool, path, oldFacts, newFacts));
    } else {
      onOneSide.push(path);
      changes.push(addedOrRemoved(tool, path, newFacts));
    }
  }
  return changes;
}

/**
 * What differs between two versions of a tool set, by the path in the arguments, however the schemas are written.
 * Tools and paths go by their present names.
 */
export function diffTools(before: ToolSet, after: ToolSet, renames: Rename[] = []): SchemaChange[] {
  const oldNames = new Map(before.tools.map(({ name }) => [toolToday(renames, name), name]));
  const ofRenames = renames.map((rename): SchemaChange => {
    const { tool, path } = placeToday(renames, rename);
    return { tool, path, keyword: "name", before: oldNameOf(rename), after: rename.to, effect: "renamed" };
  });
  const others = [...new Set([...oldNames.keys(), ...after.tools.map(({ name }) => name)])].flatMap((name) => {
    const oldName = oldNames.get(name) ?? name;
    const oldFacts = [...factsByPath(before, oldName)].map(
      ([path, facts]) => [pathToday(renames, oldName, path), facts] as const,
    );
    return diffTool(name, new Map(oldFacts), factsByPath(after, name));
  });
  return [...ofRenames, ...others];
}
