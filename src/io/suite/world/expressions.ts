import { distance } from "fastest-levenshtein";
import { brief, distinct } from "../../../core/base/json.js";
import { suggestion } from "../../../core/base/nearest.js";
import { ownValue } from "../../../core/base/own-value.js";
import { leastArgumentsOf } from "../../../core/generate/prerequisites.js";
import { sitesOf } from "../../../core/schema/sites.js";
import { namesIn, outcomeOf, syntaxProblemOf, type Variables } from "../../../core/world/expressions.js";
import { populationOf } from "../../../core/world/population.js";
import { fieldNamesOf, type World, type WorldRecord, type WorldTool } from "../../../core/world/world.js";

/** What an expression may name: its variables, each with the fields that are known. A closed one has no others. */
export interface Scope {
  fields: Record<string, { known: string[]; isClosed: boolean }>;
  /** A value for each variable, to try the expression on. */
  samples: Variables;
  world: World;
}

/** Of a record with no samples, a log or a backend may show fields that miscall does not know of. */
export function fieldsOfRecord(record: WorldRecord, world: World): Scope["fields"][string] {
  const written = world
    .toolsOf(record.name)
    .flatMap(({ name }) =>
      Object.keys({ ...world.declared.tools?.[name]?.sets, ...world.declared.tools?.[name]?.computes }),
    );
  const known = distinct([...fieldNamesOf(record), ...Object.keys(record.embeds)]);
  return {
    known: record.samples.length > 0 ? known : distinct([...known, ...written]),
    isClosed: record.samples.length > 0,
  };
}

export function scopeOfRecords(named: [variable: string, record: string][], world: World): Scope {
  const records = named.map(([variable, name]) => [variable, world.record(name)] as const);
  return {
    fields: Object.fromEntries(records.map(([variable, record]) => [variable, fieldsOfRecord(record, world)])),
    samples: Object.fromEntries(records.map(([variable, record]) => [variable, populationOf(record, world)[0]])),
    world,
  };
}

/** `args`, `now`, `user`, and each row that a call to the tool refers to. */
export function scopeOfTool(tool: WorldTool): Scope {
  const { world } = tool;
  const references = Object.entries(tool.binding().parameters).flatMap(([path, { ref, as }]) =>
    ref ? [{ path, named: [as ?? ref, ref] as [string, string] }] : [],
  );
  const ofUser: [string, string][] = world.user ? [["user", world.user.record]] : [];
  const { fields, samples } = scopeOfRecords([...references.map(({ named }) => named), ...ofUser], world);
  for (const {
    path,
    named: [variable],
  } of references)
    if (path.includes("/*")) samples[variable] = [samples[variable] ?? null].flat();
  const args = {
    known: [...new Set(sitesOf(tool.schema).flatMap(({ holder, name }) => (holder?.site.path === "" ? [name] : [])))],
    isClosed: true,
  };
  return {
    fields: { ...fields, args, now: { known: [], isClosed: true } },
    samples: { ...samples, args: leastArgumentsOf(tool) },
    world,
  };
}

export function fieldMistake(
  field: string,
  owner: string,
  { known, isClosed }: Scope["fields"][string],
): string | undefined {
  const isTypo =
    !known.includes(field) && (isClosed || known.some((own) => own.length > 4 && distance(own, field) <= 1));
  return isTypo ? `${owner} has no field "${field}". ${suggestion(field, known)}` : undefined;
}

/** What is wrong with an expression, if anything. `gives` is the type that it must have. */
export function mistakeIn(
  expression: string,
  { fields, samples, world }: Scope,
  gives?: "boolean",
): string | undefined {
  const problem = syntaxProblemOf(expression);
  if (problem !== undefined) return `this is no expression in CEL: ${problem}.`;
  for (const [variable = "", field] of namesIn(expression)) {
    const own = ownValue(fields, variable);
    if (!own) return `there is no "${variable}" here. ${suggestion(variable, Object.keys(fields))}`;
    const mistake = field === undefined ? undefined : fieldMistake(field, variable, own);
    if (mistake) return mistake;
  }
  const outcome = outcomeOf(expression, samples, world);
  if (!("value" in outcome)) return outcome.isOfTypes ? `it cannot be worked out: ${outcome.problem}.` : undefined;
  return gives && typeof outcome.value !== gives
    ? `it must be true or false, and gives ${brief(outcome.value)}.`
    : undefined;
}
