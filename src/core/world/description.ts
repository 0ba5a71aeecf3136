import { groupBy } from "../base/group-by.js";
import { withoutUndefined, type Defined } from "../base/json.js";
import { anyIndex, child, parentOf } from "../base/pointer.js";
import { writtenResultIn } from "../domain/case.js";
import type { Suite } from "../domain/suite.js";
import {
  factOf,
  type DeclaredParameter,
  type DeclaredRecord,
  type DeclaredTool,
  type Row,
  type Source,
  type WorldDescription,
} from "../domain/world.js";
import { outputSchemaOf } from "../schema/output-schema.js";
import { allowedValues } from "../schema/schema.js";
import { isContainer, mainType } from "../schema/shapes.js";
import { sitesOf, type Site } from "../schema/sites.js";
import { effectsOf } from "./calls.js";
import { declaredAt, type Declarations } from "./declared.js";
import { populationOf } from "./population.js";
import { toolNamed, type World, type WorldRecord, type WorldTool } from "./world.js";

// The whole world as plain data, with the source of each fact.

const sampleRows = 6;

/** Gathers facts, and notes where each came from. */
function factNoter(
  sources: Record<string, Source>,
): <T extends object>(at: string, facts: T, sourceOf: (key: string) => Source) => Defined<T> {
  return (at, facts, sourceOf) => {
    const known = withoutUndefined(facts);
    for (const [key, value] of Object.entries(known)) if (value !== "unknown") sources[child(at, key)] = sourceOf(key);
    return known;
  };
}

const unlessEmpty = <T extends object>(value: T | undefined): T | undefined =>
  value && Object.keys(value).length > 0 ? value : undefined;

/** A parameter that only some modes require, as an expression. */
function neededBy(site: Site, tool: WorldTool): string | undefined {
  const modes =
    site.holder?.site.path === ""
      ? tool.members(site.holder.site.shape, "").modes.filter(({ needs }) => needs.includes(site.name))
      : [];
  return modes[0] && `args[${JSON.stringify(modes[0].key)}] in ${JSON.stringify(modes.map(({ value }) => value))}`;
}

function factsAt(site: Site, tool: WorldTool): DeclaredParameter {
  const path = anyIndex(site.path);
  const described = {
    name: undefined,
    path: undefined,
    shapes: undefined,
    holders: undefined,
    description: undefined,
    isRequired: undefined,
  };
  const facts = { ...tool.parameter(path), ...described, ...tool.binding().parameters[path] };
  const choices =
    isContainer(site.shape) || allowedValues(site.shape) || facts.ref ? undefined : tool.choices(site.shape, path);
  return {
    ...facts,
    kind: isContainer(site.shape) ? undefined : facts.kind,
    from: unlessEmpty(facts.from),
    needs: facts.needs ?? neededBy(site, tool),
    values:
      tool.declaredValues(path) ??
      (choices && !choices.isBlind && mainType(site.shape) !== "boolean" ? choices.values.slice(0, 3) : undefined),
  };
}

/** The fields that a made row gains only once a tool gives it them. A sample must have them from the start. */
function laterFieldsOf({ name }: WorldRecord, row: Row, world: World): Row {
  const fields = world.toolsOf(name).flatMap((tool) => {
    const { sets = {}, expects = {}, parameters } = tool.binding();
    return [...Object.keys({ ...sets, ...expects }), ...Object.values(parameters).flatMap(({ field }) => field ?? [])];
  });
  return Object.fromEntries(fields.filter((field) => !Object.hasOwn(row, field)).map((field) => [field, null]));
}

function recordFactsOf(record: WorldRecord, world: World): DeclaredRecord {
  const { id, scope, label, refs, embeds, holds, samples } = record;
  const made = (): Row[] =>
    populationOf(record, world)
      .slice(0, sampleRows)
      .map((row) => ({ ...row, ...laterFieldsOf(record, row, world) }));
  const rows = samples.length > 0 ? samples : made();
  return {
    id: scope.length > 0 ? [...scope, id] : id,
    label: unlessEmpty(label),
    refs: unlessEmpty(refs),
    embeds: unlessEmpty(embeds),
    holds,
    rows: unlessEmpty(rows),
  };
}

/** The facts that the tool's own definition states outright. */
function isAnnotated(key: string, tool: WorldTool, site?: Site): boolean {
  if (site)
    return (
      (key === "defaults" && site.shape.default !== undefined) ||
      (/^(examples|values)$/.test(key) && site.shape.examples !== undefined)
    );
  return (key === "effect" && tool.readOnly !== undefined) || (key === "result" && outputSchemaOf(tool) !== undefined);
}

export interface DescriptionOptions extends Pick<Declarations, "readOnly" | "results"> {
  /** The tools to describe, in this order. Their records come along. */
  names: string[];
  withParameters?: boolean;
}

export function descriptionOfWorld(
  world: World,
  { names, readOnly = [], results, withParameters = true }: DescriptionOptions,
): WorldDescription {
  const { declared, now, locale, user, placeholders } = world;
  const sources: Record<string, Source> = {};
  const unknown: string[] = [];
  const noted = factNoter(sources);
  const saidIn = (own: object | undefined, key: string): Source => (own && key in own ? "declared" : "guessed");

  function parametersOfTool(tool: WorldTool): Record<string, DeclaredParameter> {
    const sites = groupBy(
      sitesOf(tool.schema).filter(({ holder }) => holder),
      ({ path }) => anyIndex(path),
    ).map(([first]) => first);
    const entries = sites.map((site) => {
      const path = anyIndex(site.path);
      const [own, facts] = [declaredAt(declared.tools?.[tool.name] ?? {}, path), factsAt(site, tool)];
      if (facts.kind === "unknown") unknown.push(factOf(tool.name, "kind", path));
      if (!isContainer(site.shape) && facts.role !== "cursor" && tool.choices(site.shape, path).isBlind)
        unknown.push(factOf(tool.name, "values", path));
      const sourceOf = (key: string): Source =>
        key in own ? "declared" : isAnnotated(key, tool, site) ? "annotated" : "guessed";
      return [path, noted(parentOf(factOf(tool.name, "kind", path)), facts, sourceOf)] as const;
    });
    return Object.fromEntries(entries.filter(([, facts]) => unlessEmpty(facts)));
  }

  function toolFacts(tool: WorldTool): DeclaredTool {
    const { name, facts } = tool;
    const isShort = (key: string): boolean =>
      (key === "effect" && readOnly.includes(name)) ||
      (key === "result" && writtenResultIn(results, name) !== undefined);
    const sourceOf = (key: string): Source =>
      isShort(key) || saidIn(declared.tools?.[name], key) === "declared"
        ? "declared"
        : isAnnotated(key, tool)
          ? "annotated"
          : "guessed";
    if (effectsOf(tool).includes("unknown")) unknown.push(factOf(name, "effect"));
    const { effect, by, ...rest } = facts;
    const binding = withParameters ? tool.binding() : declared.tools?.[name];
    const own = noted(child("/tools", name), { effect, by, ...binding, ...rest, parameters: undefined }, sourceOf);
    return withoutUndefined({
      ...own,
      parameters: unlessEmpty(withParameters ? parametersOfTool(tool) : binding?.parameters),
    });
  }

  const described = names.map((name) => toolNamed(world, name));
  const tools = Object.fromEntries(described.map((tool) => [tool.name, toolFacts(tool)]));
  const used = new Set([
    ...Object.keys(declared.records ?? {}),
    ...(withParameters ? described : []).flatMap((tool) => {
      const { record = {}, parameters } = tool.binding();
      return [
        ...(typeof record === "string" ? [record] : Object.values(record)),
        ...Object.values(parameters).flatMap(({ ref }) => ref ?? []),
      ];
    }),
  ]);
  for (const name of used) for (const parent of Object.values(world.record(name).refs)) used.add(parent);
  const records = [...used].map((name) => {
    const facts = noted(child("/records", name), recordFactsOf(world.record(name), world), (key) =>
      saidIn(declared.records?.[name], key),
    );
    return [name, facts] as const;
  });
  const top = noted("", { now, locale, user, lines: declared.lines, placeholders, rules: declared.rules }, (key) =>
    saidIn(withoutUndefined(declared), key),
  );
  if (world.hasUnstatedPolicy) unknown.push("/rules");
  const { rules, ...first } = top;
  return withoutUndefined({ ...first, records: Object.fromEntries(records), tools, rules, sources, unknown });
}

/** A run of a large catalog looks closely at only some of its tools, and to describe them all would take longer than the run. */
const mostToolsInFull = 128;

/** What a run keeps of its world. In a large catalog, that is each tool's effect and what the suite declares. */
export function storedWorldOf(world: World, suite: Declarations & Pick<Suite, "tools">): WorldDescription {
  const names = suite.tools.map(({ name }) => name);
  return descriptionOfWorld(world, { ...suite, names, withParameters: names.length <= mostToolsInFull });
}
