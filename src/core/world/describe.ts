import { itemAt } from "../base/item-at.js";
import { distinct, withoutUndefined, type Json } from "../base/json.js";
import { byText, memoized, once } from "../base/memoized.js";
import { wordsOf } from "../base/names.js";
import { anyIndex } from "../base/pointer.js";
import { writtenResultIn } from "../domain/case.js";
import { isLookUp, type DeclaredParameter, type ParameterKind, type ToolFacts } from "../domain/world.js";
import { compareNames, inFixedOrder } from "../schema/fixed-order.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { isContainer, isNumeric, mainType } from "../schema/shapes.js";
import type { Tool } from "../schema/tools.js";
import { fits } from "../schema/validate/fits.js";
import { effectsOf } from "./calls.js";
import {
  declaredAt,
  declaredWorldOf,
  declaringKeys,
  isNameField,
  recordWithId,
  type Declarations,
} from "./declared.js";
import { startDraft, usualPlaceholders, type Draft } from "./draft/draft.js";
import { draftEffect } from "./draft/effects.js";
import { draftMembers } from "./draft/members.js";
import { draftParameter, placeAt } from "./draft/parameter.js";
import { draftBinding } from "./draft/records/binding.js";
import { draftRecord } from "./draft/records/record.js";
import { draftRecords } from "./draft/records/records.js";
import { draftTool } from "./draft/tool.js";
import { draftChoices } from "./draft/values/choices.js";
import { isVerb } from "./draft/words.js";
import { inTypeOf } from "./ids.js";
import { populationOf } from "./population.js";
import { rulesByTool, userOf } from "./rules.js";
import { voiceOf } from "./voice.js";
import type { Choices, Parameter, World, WorldTool } from "./world.js";

// Joins what a suite declares with the draft. Only this file, `observed.ts` and lint may import the draft.

const withFixedOrder = memoized((tool: Tool): Tool => ({ ...tool, schema: inFixedOrder(tool.schema) }));

/** What a tool's declaration says apart from these is taken as it stands. */
const keysOfBinding = "effect by record expects sets computes returns result parameters".split(" ");

function toolFactsOf(tool: Tool, draft: Draft): ToolFacts {
  const declared = draft.declared.tools?.[tool.name] ?? {};
  const guessed = draftEffect(tool);
  const isSource = guessed.effect === "unknown" && draft.sources.has(tool.name);
  const stated = declared.effect === "unknown" ? undefined : declared.effect;
  const effect =
    stated === undefined
      ? isSource
        ? { effect: "list" as const }
        : guessed
      : withoutUndefined({ effect: stated, by: declared.by });
  const facts = { ...effect, ...draftTool(tool, effect.effect, draft) };

  // A field that is worked out from the row changes with each call.
  const byComputing = Object.values(declared.computes ?? {}).some((own) =>
    own.includes(`${declared.record as string}.`),
  );
  return {
    ...facts,
    ...(byComputing && { again: "adds" }),
    ...Object.fromEntries(Object.entries(declared).filter(([key]) => !keysOfBinding.includes(key))),
  };
}

function parameterOf(tool: WorldTool, path: string, draft: Draft): Parameter {
  const ofTool = draft.declared.tools?.[tool.name] ?? {};
  const declared = declaredAt(ofTool, path);
  const place = placeAt(tool, path);
  const guessed = draftParameter(place, tool);
  const record = declared.ref ?? recordWithId(place.name, ofTool, draft.declared);
  const isReference = (record ?? declared.from?.[0]) !== undefined && !isNameField(place.name);
  const implied = withoutUndefined({
    kind: kindImpliedBy(declared, guessed.kind, isReference && !place.shapes.some(isContainer)),
    overwrites: declared.field !== undefined && tool.facts.effect === "update" && !place.isRequired ? true : undefined,
  });
  const { kind = "unknown", ...rest } = declared;
  return { ...place, ...guessed, ...implied, ...rest, ...(kind !== "unknown" && { kind }) };
}

function kindImpliedBy(
  { exact, text, values, field, unit }: DeclaredParameter,
  guessed: ParameterKind,
  isReference: boolean,
): ParameterKind | undefined {
  if (isReference) return guessed === "own" ? guessed : "id";
  if (guessed !== "unknown") return undefined;
  if (exact !== undefined || text || values?.some((value) => typeof value === "string" && /\s/.test(value)))
    return "text";
  return (values ?? field ?? unit) ? "value" : undefined;
}

/** The values that the rows have for a parameter: their IDs, or a field of the samples. */
function valuesFromRows(tool: WorldTool, path: string): { values: Json[]; areIds: boolean } | undefined {
  const { world } = tool;
  const { record: own, parameters } = tool.binding();
  const { ref, field, op } = parameters[anyIndex(path)] ?? {};
  const name = ref ?? (field !== undefined && op === undefined && typeof own === "string" ? own : undefined);
  if (name === undefined) return undefined;
  const record = world.record(name);
  if (record.samples.length === 0) return ref ? { values: record.ids, areIds: true } : undefined;
  const values = populationOf(record, world).flatMap((row) => row[ref ? record.id : (field ?? "")] ?? []);
  return { values: distinct(values), areIds: ref !== undefined };
}

function choicesOf(tool: WorldTool, shape: Schema, path: string, draft: Draft): Choices {
  const declared = tool.declaredValues(path);
  if (declared) return { values: declared, isBlind: false };
  const fromRows = allowedValues(shape) ? undefined : valuesFromRows(tool, path);
  const pattern = isNumeric(shape) ? 0 : mainType(shape) === "string" ? "" : undefined;
  const values = fromRows?.values.map((value) => inTypeOf(pattern, value)).filter((value) => fits(shape, value)) ?? [];
  // A look-up asks for what the rows have. Any other call gives a field a new value, if the draft knows of one.
  if (values.length > 0 && (fromRows?.areIds || effectsOf(tool).every(isLookUp))) return { values, isBlind: false };
  const drafted = draftChoices(shape, path, tool, draft, tool.parameter(path));
  return values.length > 0 && (drafted.isBlind || tool.parameter(path).kind === "text")
    ? { values, isBlind: false }
    : drafted;
}

/** Keeps a result for each shape and path. A model makes paths up, so only so many are kept. */
function byPlace<Result extends object>(compute: (shape: Schema, path: string) => Result): typeof compute {
  const ofPath = byText((path) => memoized((shape: Schema) => compute(shape, path)));
  return (shape, path) => ofPath(anyIndex(path))(shape);
}

function describe(written: Tool[], declarations: Declarations): World {
  const declared = declaredWorldOf(declarations);
  const { system = "", results } = declarations;
  const given = written.map(withFixedOrder).sort((a, b) => compareNames(a.name, b.name));
  const draft = startDraft(given, declared, system, results);
  const factsByName = given.map((tool) => ({ name: tool.name, facts: toolFactsOf(tool, draft) }));
  const rulesOf = rulesByTool(factsByName, declared.rules ?? []);
  const records = once(() => draftRecords(world));
  const byName = new Map<string, WorldTool>();
  const world: World = {
    now: draft.now,
    locale: declared.locale,
    user: userOf(declared),
    placeholders: declared.placeholders ?? usualPlaceholders,
    hasUnstatedPolicy: system !== "" && !declared.user && !declared.rules,
    declared,
    system,
    voice: voiceOf(declared),
    tools: [],
    tool: (name) => byName.get(name),
    recordNames: () => records().names,
    toolsOf: (record) => records().toolsOf(record),
    hasFixedResult: (tool) =>
      writtenResultIn(results, tool.name) !== undefined &&
      (!draft.writtenResultOf(tool) || tool.binding().result?.at === undefined),
    record: byText((name) => draftRecord(name, records(), draft)),
  };
  for (const [index, plain] of given.entries()) {
    const tool: WorldTool = {
      ...plain,
      world,
      facts: itemAt(factsByName, index).facts,
      rules: rulesOf(plain.name),
      binding: once(() => draftBinding(tool, records(), draft)),
      parameter: byText((path) => parameterOf(tool, path, draft)),
      declaredValues: (path) => declared.tools?.[plain.name]?.parameters?.[anyIndex(path)]?.values,
      choices: byPlace((shape, path) => choicesOf(tool, shape, path, draft)),
      members: byPlace((shape, path) => draftMembers(shape, path, tool, draft)),
    };
    world.tools.push(tool);
    byName.set(tool.name, tool);
  }
  return world;
}

const latest = new WeakMap<Tool[], { declarations: Declarations; world: World }>();

/** The world of some tools. It is the same in whatever order they and their keys are written. */
export function worldOf(tools: Tool[], declarations: Declarations = {}): World {
  const known = latest.get(tools);
  if (known && declaringKeys.every((key) => known.declarations[key] === declarations[key])) return known.world;
  const world = describe(tools, declarations);
  latest.set(tools, { declarations: { ...declarations }, world });
  return world;
}

/** One tool by itself, for what its own definition says. */
export const describedAlone = memoized((tool: Tool): WorldTool => itemAt(worldOf([tool]).tools, 0));

/** Whether a name tells someone to do something, as `deleteTools` does and `shopTools` does not. */
export const readsAsCommand = (name: string): boolean => isVerb(wordsOf(name)[0] ?? "");
