import { limits, longestList, longestText } from "../base/limits.js";
import { anyIndex, child } from "../base/pointer.js";
import { constraintKey, type Constraint, type Coverage } from "../domain/constraint.js";
import { tellingKeywordsOf } from "../schema/describe.js";
import type { Schema } from "../schema/schema.js";
import { sitesOf, type Site } from "../schema/sites.js";
import { isKnownFormat } from "../schema/validate/formats.js";
import type { SchemaOptions } from "../schema/validate/violations.js";
import type { WorldTool } from "../world/world.js";
import type { Probe } from "./probes.js";
import { argumentsThrough } from "./values.js";

const withoutStrategy = ["patternProperties", "dependentSchemas", "unevaluatedItems"] as const;

function isClosed(shape: Schema, options: SchemaOptions): boolean {
  const stated = shape.additionalProperties ?? shape.unevaluatedProperties;
  return stated ? stated.never === true : options.closeObjects && Boolean(shape.properties?.size);
}

function constraintsAt({ path, shape, holder }: Site, options: SchemaOptions): [path: string, keyword: string][] {
  const own = [
    ...tellingKeywordsOf(shape).filter((keyword) => holder ?? keyword !== "type"),
    ...(["not", "contains", "propertyNames", ...withoutStrategy] as const).filter((keyword) => shape[keyword]),
    ...(isClosed(shape, options) ? ["additionalProperties"] : []),
  ];
  return [
    ...own.map((keyword): [string, string] => [path, keyword]),
    ...(shape.required ?? []).map((key): [string, string] => [child(path, key), "required"]),
  ];
}

/** A rule's `type` only repeats the schema's. */
function constraintsOfRules({ rules }: WorldTool): [path: string, keyword: string][] {
  const sites = rules.matches.flatMap(sitesOf);
  return sites
    .flatMap((site) => constraintsAt(site, { closeObjects: false }))
    .filter(([, keyword]) => keyword !== "type");
}

function reasonFor(tool: WorldTool, site: Site, keyword: string): string {
  const { shape } = site;
  if (withoutStrategy.some((other) => other === keyword)) return "no strategy attacks this keyword";
  if (keyword === "format" && !isKnownFormat(shape.format ?? "")) return `the format ${shape.format} is not checked`;
  if (keyword === "maxLength" && Number(shape.maxLength) >= longestText) return "a longer text would not fit a prompt";
  if (keyword === "maxItems" && Number(shape.maxItems) >= longestList) return "a longer list would not fit a prompt";
  if (!argumentsThrough(site, tool)) return "no valid arguments could be made around it; add `examples`";
  return "no value was found that breaks it and nothing else";
}

/** The constraints of a tool that is out of a run's reach. Whether they can be attacked is not known. */
export function untriedCoverageOf(tool: WorldTool, options: SchemaOptions): Coverage[] {
  return coverageOf(tool, [], options).map(({ path, keyword }) => ({ tool: tool.name, path, keyword, untried: true }));
}

/** Every constraint of a tool, attacked or not. */
export function coverageOf(tool: WorldTool, probes: Probe[], options: SchemaOptions): Coverage[] {
  const all = new Map<string, Coverage>();
  for (const { constraint } of probes)
    if (constraint && constraint.keyword !== "tool") all.set(constraintKey(constraint), constraint);
  const sites = sitesOf(tool.schema);
  for (const site of sites) {
    for (const [path, keyword] of constraintsAt(site, options)) {
      const constraint = { tool: tool.name, path: anyIndex(path), keyword };
      if (!all.has(constraintKey(constraint)))
        all.set(constraintKey(constraint), {
          ...constraint,
          unattacked: probes.length > 0 ? reasonFor(tool, site, keyword) : "no valid call to its tool could be made",
        });
    }
  }
  if (sites.length >= limits.sites) {
    all.set("", {
      tool: tool.name,
      path: "",
      keyword: "properties",
      unattacked: `only the first ${limits.sites} places are attacked`,
    });
  }
  for (const [path, keyword] of constraintsOfRules(tool)) {
    const constraint: Constraint = { tool: tool.name, path: anyIndex(path), keyword, rule: true };
    const unattacked = "no value was found that the schema allows and the rule forbids";
    if (!all.has(constraintKey(constraint))) all.set(constraintKey(constraint), { ...constraint, unattacked });
  }
  return [...all.values()].sort((a, b) => a.path.localeCompare(b.path, "en"));
}
