import { groupBy } from "../base/group-by.js";
import { canonical, equal, type Json } from "../base/json.js";
import { anyIndex, isWithin } from "../base/pointer.js";
import type { SchemaChange } from "../domain/results/comparison.js";
import { allowedValues, lowerBounds, upperBounds, type Schema } from "./schema.js";
import { acceptsNull } from "./shapes.js";
import { isProperty, sitesOf, type Site } from "./sites.js";
import type { Tool } from "./tools.js";

type Effect = SchemaChange["effect"];

/** How a constraint that is stated on both sides compares. */
function effectOf(keyword: string, before: Json, after: Json): Effect {
  const toward = (looser: boolean): Effect => (looser ? "loosened" : "tightened");
  if (/^(description|default|examples)$/.test(keyword)) return "reworded";
  if (before === null || after === null) return toward(after === null);
  // In a union, a bound is listed for each branch, with `null` for those that have none.
  const [old, now] = [before, after].map((side) => [side].flat().filter((member) => typeof member === "number"));
  const rise = old?.length === 1 && now?.length === 1 ? Number(now[0]) - Number(old[0]) : 0;
  if (rise && lowerBounds.some((bound) => bound === keyword)) return toward(rise < 0);
  if (rise && upperBounds.some((bound) => bound === keyword)) return toward(rise > 0);
  if (!Array.isArray(before) || !Array.isArray(after) || !/^(type|enum)$/.test(keyword)) return "changed";
  const covers = (all: Json[], member: Json): boolean =>
    all.some((other) => equal(member, other) || (keyword === "type" && member === "integer" && other === "number"));
  const gained = after.filter((member) => !covers(before, member)).length;
  const lost = before.filter((member) => !covers(after, member)).length;
  return gained > 0 && lost >= gained ? "changed" : toward(gained > 0);
}

const ruleKeywords = ["not", "if", "then", "else", "contains", "dependentRequired", "propertyNames"] as const;

/** A rule as plain data, without its wording. It stops at a depth, since references may go round. */
function outlineOf(rule: unknown, depth = 8): Json {
  if (typeof rule !== "object" || rule === null) return (rule ?? null) as Json;
  if (depth === 0) return "…";
  if (Array.isArray(rule)) return rule.map((part) => outlineOf(part, depth - 1));
  const entries: [string, unknown][] =
    rule instanceof Map ? [...rule] : Object.entries(rule).filter(([key]) => !/^(at|description|examples)$/.test(key));
  return Object.fromEntries(
    entries.flatMap(([key, part]) => (part === undefined ? [] : [[key, outlineOf(part, depth - 1)]])),
  );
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

/** What is said about one path, over all its shapes. `null` is for a constraint that is not there. */
function factsOf(sites: Site[], closeObjects: boolean): Record<string, Json> {
  const shapes = sites.map(({ shape }) => shape);
  const across = (read: (shape: Schema) => Json | undefined): Json => {
    const values = [...new Map(shapes.map((shape) => [canonical(read(shape) ?? null), read(shape) ?? null])).values()];
    return values.length === 1 ? (values[0] ?? null) : values;
  };
  const together = (read: (shape: Schema) => Json[] | undefined): Json =>
    shapes.every(read)
      ? [...new Map(shapes.flatMap((shape) => read(shape) ?? []).map((member) => [canonical(member), member]))]
          .sort()
          .map(([, member]) => member)
      : null;
  const isClosed = ({ additionalProperties, unevaluatedProperties, properties }: Schema): boolean =>
    (additionalProperties ?? unevaluatedProperties)
      ? Boolean((additionalProperties ?? unevaluatedProperties)?.never)
      : closeObjects && Boolean(properties?.size);
  return {
    ...Object.fromEntries(plainKeywords.map((keyword) => [keyword, across((shape) => shape[keyword])])),
    type: together((shape) => shape.type),
    nullable: sites.some(({ schema }) => acceptsNull(schema)) ? null : false,
    enum: together(allowedValues),
    uniqueItems: across((shape) => shape.uniqueItems || null),
    required: sites.every((site) => site.required && isProperty(site)) || null,
    additionalProperties: shapes.every(isClosed) ? false : null,
    ...Object.fromEntries(ruleKeywords.map((keyword) => [keyword, across((shape) => outlineOf(shape[keyword]))])),
  };
}

export interface ToolSet {
  tools: Tool[];
  closeObjects: boolean;
}

/** What differs between two versions of a tool set, by the path in the arguments, however the schemas are written. */
export function diffTools(before: ToolSet, after: ToolSet): SchemaChange[] {
  const changes: SchemaChange[] = [];
  const places = ({ tools, closeObjects }: ToolSet, name: string): Map<string, Record<string, Json>> => {
    const tool = tools.find((candidate) => candidate.name === name);
    const byPath = groupBy(tool ? sitesOf(tool.schema) : [], ({ path }) => anyIndex(path));
    const facts = new Map(byPath.map((sites) => [anyIndex(sites[0].path), factsOf(sites, closeObjects)]));
    return tool ? facts.set("", { ...facts.get(""), description: tool.description ?? null }) : facts;
  };
  for (const tool of new Set([...before.tools, ...after.tools].map(({ name }) => name))) {
    const [old, now] = [places(before, tool), places(after, tool)];
    const gone: string[] = [];
    for (const path of new Set([...old.keys(), ...now.keys()])) {
      const [a, b] = [old.get(path), now.get(path)];
      if (gone.some((outer) => isWithin(path, outer))) continue;
      if (!a || !b) {
        gone.push(path);
        const effect = !path ? "changed" : !b || b.required ? "tightened" : "loosened";
        changes.push({
          tool,
          path,
          keyword: path ? "parameter" : "tool",
          before: a ? "present" : null,
          after: b ? "present" : null,
          effect,
        });
        continue;
      }
      for (const [keyword, value] of Object.entries(a)) {
        const next = b[keyword] ?? null;
        if (!equal(value, next))
          changes.push({ tool, path, keyword, before: value, after: next, effect: effectOf(keyword, value, next) });
      }
    }
  }
  return changes;
}
