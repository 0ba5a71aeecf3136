import { InputError } from "../../../core/base/input-error.js";
import { brief, canonical, distinct } from "../../../core/base/json.js";
import { suggestion } from "../../../core/base/nearest.js";
import type { DeclaredRecord, DeclaredTool, DeclaredWorld, WorldUser } from "../../../core/domain/world.js";
import { idFieldsOf } from "../../../core/world/declared.js";
import { isSoundRow } from "../../../core/world/population.js";
import type { World, WorldRecord, WorldTool } from "../../../core/world/world.js";
import { fieldMistake, fieldsOfRecord, mistakeIn, scopeOfRecords, scopeOfTool, type Scope } from "./expressions.js";
import { placeOfPart, type Placed } from "./read.js";
import { voiceMistakes } from "./voice.js";

// The names and expressions of a written world, held against the world that comes of it.

/** Throws for a mistake at a place in the written world. */
type Refuse = (mistake: string | undefined, ...keys: (string | number)[]) => void;

function recordMistake(name: string, { declared }: World, guessed: string[]): string | undefined {
  const known = distinct([...Object.keys(declared.records ?? {}), ...guessed]);
  return known.includes(name)
    ? undefined
    : `there is no record "${name}". ${known.length > 0 ? suggestion(name, known) : 'Add it under "records".'}`;
}

function checkRows(record: WorldRecord, world: World, refuse: Refuse): void {
  const { name, id, scope, samples, refs } = record;
  const seen = new Set<string>();
  for (const [index, row] of samples.entries()) {
    const missing = [...scope, id].find((field) => !/^(string|number)$/.test(typeof row[field]));
    refuse(missing && `this row has no ${missing}. ${suggestion(missing, Object.keys(row))}`, "rows", index);
    const key = canonical([...scope, id].map((field) => `${row[field] as string}`));
    refuse(seen.has(key) ? `another row has the ${id} ${brief(row[id] ?? null)}.` : undefined, "rows", index);
    seen.add(key);
    refuse(
      isSoundRow(row, record, world) ? undefined : `this row breaks what "holds" says of every ${name}.`,
      "rows",
      index,
    );
    for (const [field, parent] of Object.entries(refs)) {
      const ids = world.record(parent).samples.map((own) => `${own[world.record(parent).id] as string}`);
      const stray = [row[field] ?? []]
        .flat()
        .map(String)
        .find((own) => ids.length > 0 && !ids.includes(own));
      refuse(stray && `no ${parent} has the ID ${stray}. ${suggestion(stray, ids)}`, "rows", index, field);
    }
  }
}

function checkRecord(name: string, facts: DeclaredRecord, world: World, guessed: string[], refuse: Refuse): void {
  for (const [field, parent] of Object.entries(facts.refs ?? {}))
    refuse(recordMistake(parent, world, guessed), "refs", field);
  for (const [field, { record }] of Object.entries(facts.embeds ?? {}))
    refuse(recordMistake(record, world, guessed), "embeds", field);
  const record = world.record(name);
  const inRows = { known: distinct(record.samples.flatMap(Object.keys)), isClosed: record.samples.length > 0 };
  const named = { id: idFieldsOf(facts), label: facts.label ?? [], refs: Object.keys(facts.refs ?? {}) };
  for (const [key, fields] of Object.entries(named))
    for (const field of fields) refuse(fieldMistake(field, name, inRows), key);
  refuse(facts.holds && mistakeIn(facts.holds, withNow(scopeOfRecords([[name, name]], world)), "boolean"), "holds");
  checkRows(record, world, refuse);
}

function withNow(scope: Scope): Scope {
  return { ...scope, fields: { ...scope.fields, now: { known: [], isClosed: true } } };
}

function checkTool(tool: WorldTool, facts: DeclaredTool, guessed: string[], refuse: Refuse): void {
  const { world } = tool;
  const { record = {}, parameters = {}, computes = {}, succeeds, returns } = facts;
  for (const name of typeof record === "string" ? [record] : Object.values(record))
    refuse(recordMistake(name, world, guessed), "record");
  for (const [path, { ref }] of Object.entries(parameters))
    refuse(ref && recordMistake(ref, world, guessed), "parameters", path, "ref");

  const own = tool.binding().record;
  const fieldOf = (field: string | undefined): string | undefined => {
    if (field === undefined || typeof own === "object") return undefined;
    return own === undefined
      ? `${tool.name} has no "record", so it has no field "${field}".`
      : fieldMistake(field, own, fieldsOfRecord(world.record(own), world));
  };
  for (const key of ["sets", "expects", "computes"] as const)
    for (const field of Object.keys(facts[key] ?? {})) refuse(fieldOf(field), key, field);
  refuse(fieldOf(returns), "returns");
  for (const [path, { field, within, needs }] of Object.entries(parameters)) {
    refuse(fieldOf(field) ?? fieldOf(within), "parameters", path);
    refuse(needs && mistakeIn(needs, scopeOfTool(tool), "boolean"), "parameters", path, "needs");
  }
  for (const [field, expression] of Object.entries(computes))
    refuse(mistakeIn(expression, scopeOfTool(tool)), "computes", field);
  refuse(
    succeeds && mistakeIn(succeeds, { fields: { result: { known: [], isClosed: false } }, samples: {}, world }),
    "succeeds",
  );
}

function checkUser(
  { record, knows = [], identifiedBy = [] }: WorldUser,
  world: World,
  guessed: string[],
  names: string[],
  refuse: Refuse,
): void {
  refuse(recordMistake(record, world, guessed), "record");
  const fields = { ...fieldsOfRecord(world.record(record), world), isClosed: true };
  for (const field of knows) refuse(fieldMistake(field, record, fields), "knows");
  for (const name of [identifiedBy].flat())
    refuse(names.includes(name) ? undefined : `there is no tool "${name}". ${suggestion(name, names)}`, "identifiedBy");
}

/** `names` are those of all tools, the excluded ones too. `guessed` are the records that the tools have without the world. */
export function checkWorld(written: Placed<DeclaredWorld>, world: World, names: string[], guessed: string[]): void {
  const within =
    (...outer: string[]): Refuse =>
    (mistake, ...keys) => {
      if (mistake) throw new InputError(`${placeOfPart(written, ...outer, ...keys)}: ${mistake}`);
    };
  for (const [name, facts] of Object.entries(world.declared.records ?? {}))
    checkRecord(name, facts, world, guessed, within("records", name));
  for (const [mistake, ...keys] of voiceMistakes(world)) within()(mistake, ...keys);
  if (world.user) checkUser(world.user, world, guessed, names, within("user"));
  for (const name of Object.keys(written.value.tools ?? {})) {
    const tool = world.tool(name);
    if (tool) checkTool(tool, world.declared.tools?.[name] ?? {}, guessed, within("tools", name));
  }
}
