import { groupBy } from "../../core/base/group-by.js";
import { itemAt } from "../../core/base/item-at.js";
import { brief, type Json } from "../../core/base/json.js";
import { squash } from "../../core/base/names.js";
import { child, keysOf } from "../../core/base/pointer.js";
import type { Rule, RuleCoverage } from "../../core/domain/rule.js";
import type { DeclaredWorld, Row } from "../../core/domain/world.js";
import { alwaysBlindOf } from "../../core/generate/blind.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { wordingsFor } from "../../core/generate/people/sayable.js";
import { plansOf, type Probe } from "../../core/generate/probes.js";
import { isProven } from "../../core/generate/proof.js";
import { outputSchemaOf } from "../../core/schema/output-schema.js";
import { isContainer, isNumeric, shapesAt } from "../../core/schema/shapes.js";
import { fits } from "../../core/schema/validate/fits.js";
import type { Declarations } from "../../core/world/declared.js";
import { usesPattern } from "../../core/world/expressions.js";
import { inTypeOf } from "../../core/world/ids.js";
import { toolNamed, type World, type WorldTool } from "../../core/world/world.js";
import type { WorldSetting } from "./setting.js";

// What a model's draft must meet, beyond what any world must.

const expressionsOf = ({ records = {}, tools = {}, rules = [] }: DeclaredWorld): (string | undefined)[] => [
  ...Object.values(records).map(({ holds }) => holds),
  ...rules.map(({ requires }) => requires),
  ...Object.values(tools).flatMap(({ succeeds, computes = {}, parameters = {} }) => [
    succeeds,
    ...Object.values(computes),
    ...Object.values(parameters).map(({ needs }) => needs),
  ]),
];

/** A sample's ID must be one that the tools take, and its fields must be ones that their results can show. */
function rowsAgainstSchemas(tool: WorldTool): string[] {
  const { world } = tool;
  const ofIds = Object.entries(tool.binding().parameters).flatMap(([path, { ref }]) => {
    const { samples = [], id = "" } = ref === undefined ? {} : world.record(ref);
    const { shapes } = tool.parameter(path);
    const isTaken = (row: Row): boolean =>
      shapes.some((shape) => fits(shape, inTypeOf(isNumeric(shape) ? 0 : "", row[id] ?? null)));
    const stray = shapes.some(isContainer) ? undefined : samples.find((row) => !isTaken(row));
    return stray
      ? [`the ${ref} ${brief(stray[id] ?? null)} has an ID that ${tool.name} does not take at ${path}.`]
      : [];
  });
  const { record, result: { at, fields = {} } = {} } = tool.binding();
  const schema = outputSchemaOf(tool);
  if (!schema || at === undefined || typeof record !== "string") return ofIds;
  const row = tool.facts.effect === "list" ? child(at, 0) : at;
  const ofFields = Object.entries(fields).flatMap(([field, path]) => {
    const shapes = shapesAt(schema, keysOf(row + path));
    const isShown = (value: Json): boolean =>
      shapes.some((shape) => fits(shape, inTypeOf(isNumeric(shape) ? 0 : "", value), false));
    const stray = world
      .record(record)
      .samples.map((own) => own[field])
      .find((value) => value !== undefined && value !== null && !isShown(value));
    return stray === undefined || shapes.length === 0
      ? []
      : [`a ${record} has ${brief(stray)} as its ${field}, which the outputSchema of ${tool.name} does not allow.`];
  });
  return [...ofIds, ...ofFields];
}

/** The first thing that a draft may not say, if it says one. The rules and expressions of `earlier` are not the draft's. */
export function draftMistakeIn(world: World, earlier: DeclaredWorld): string | undefined {
  const { declared, system } = world;
  const isNew = (rule: Rule): boolean => !earlier.rules?.some((own) => JSON.stringify(own) === JSON.stringify(rule));
  const unfounded = declared.rules
    ?.filter(isNew)
    .find(({ because = "" }) => because === "" || !squash(system).includes(squash(because)));
  if (unfounded) return '"because" must quote a sentence of the system prompt, word for word.';
  if (
    expressionsOf(declared).some(
      (expression) =>
        expression !== undefined && !expressionsOf(earlier).includes(expression) && usesPattern(expression),
    )
  )
    return "a draft may not use matches() in an expression. Use contains(), startsWith() or endsWith().";
  return world.tools.flatMap(rowsAgainstSchemas)[0];
}

/** So many probes of a tool are tried. */
const probesToTry = 4;

/** The tools for which a plain request can be made, and where they act, a task can be made and proven. */
export function workingTools(
  declarations: Declarations,
  { tools, closeObjects, wordings }: WorldSetting,
  names: string[],
): { working: Set<string>; clauses: RuleCoverage[] } {
  const { probes, judge, phrase, world, clauses } = caseSourceOf(tools, { ...declarations, closeObjects, levels: [1] });
  const plain = itemAt(wordingsFor(world, wordings), 0);
  function yieldsCase(probe: Probe): boolean {
    let tries = 0;
    for (const plan of plansOf(probe, 1, judge)) {
      if (plan && isProven(phrase(plan, plain), world)) return true;
      if (++tries > 6) break;
    }
    return false;
  }
  function works(name: string): boolean {
    const own = probes.filter(({ tool }) => tool === name);
    const controls = own.filter(({ strategy }) => strategy === "control").slice(0, probesToTry);
    const isBlind = alwaysBlindOf(toolNamed(world, name)).length > 0;
    const tasks = groupBy(isBlind ? [] : own.filter(({ kind }) => kind === "task"), ({ strategy }) => strategy).map(
      ([first]) => first,
    );
    return [controls, tasks].every((some) => some.length === 0 || some.some(yieldsCase));
  }
  return { working: new Set(names.filter(works)), clauses };
}
