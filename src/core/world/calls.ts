import { itemAt } from "../base/item-at.js";
import { canonical, type Json, type JsonObject } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { ownValue } from "../base/own-value.js";
import { anyIndex, child, valueAt, valuesMatching } from "../base/pointer.js";
import type { Step } from "../domain/task.js";
import { isLookUp, type Binding, type ByValue, type Effect, type Role, type ToolFacts } from "../domain/world.js";
import { outputSchemaOf } from "../schema/output-schema.js";
import { parametersOf, type Site } from "../schema/sites.js";
import { effectOfProgram, looksLikeSql } from "./programs.js";
import { toolNamed, type World, type WorldTool } from "./world.js";

// What the world says of one call.

/** A valid call. An integer past 2^53 is a string of its digits. */
export interface WorldCall {
  tool: WorldTool;
  values: JsonObject;
}

/** The tool must exist. */
export function callOfStep({ tool, arguments: values }: Step, world: World): WorldCall {
  return { tool: toolNamed(world, tool), values };
}

/** A stored case may have steps of a tool that is gone. Those are left out. */
export function callsOfSteps(steps: Step[], world: World): WorldCall[] {
  return steps.filter(({ tool }) => world.tool(tool)).map((step) => callOfStep(step, world));
}

/** Equal for a call and its repeat. A null is the same as no value. */
export function callKeyOf({ tool, values }: WorldCall): string {
  const given = Object.entries(values).filter(([, value]) => value !== null);
  return `${tool.name} ${canonical(Object.fromEntries(given))}`;
}

function chosen<Fact extends string>(fact: ByValue<Fact> | undefined, { tool, values }: WorldCall): Fact | undefined {
  if (typeof fact !== "object") return fact;
  const by = tool.facts.by ?? "";
  const value = `${valueAt(values, by) ?? tool.parameter(by).defaults?.[0]}`;
  return ownValue(fact, value);
}

/** Every effect that a call to the tool may have. */
export function effectsOf({ facts: { effect } }: { facts: Pick<ToolFacts, "effect"> }): Effect[] {
  return typeof effect === "string" ? [effect] : Object.values(effect);
}

/** The language of the program in an argument, where miscall can tell what such a program does. */
export function languageAt(tool: WorldTool, path: string, value: Json): "sql" | "shell" | undefined {
  if (typeof value !== "string") return undefined;
  const { kind, text } = tool.parameter(path);
  if (text === "sql" || text === "shell") return text;
  return kind === "query" && looksLikeSql(value) ? "sql" : undefined;
}

function effectByProgram({ tool, values }: WorldCall): Effect | undefined {
  const found = Object.entries(values).flatMap(([name, value]) => {
    const language = languageAt(tool, child("", name), value);
    return language ? [effectOfProgram(language, `${value as string}`)] : [];
  });
  return found[0];
}

/** `SELECT` through a tool that runs any SQL is a look-up, and `DROP` through the same tool acts. */
export function effectOf(call: WorldCall): Effect {
  const { facts, readOnly, name, world } = call.tool;
  const effect = chosen(facts.effect, call) ?? "unknown";
  const isSettled = readOnly === true || (effect !== "unknown" && world.declared.tools?.[name]?.effect !== undefined);
  const ofProgram = isSettled || !facts.general ? undefined : effectByProgram(call);
  return ofProgram ?? effect;
}

export function recordOf(call: WorldCall): string | undefined {
  return chosen(call.tool.binding().record, call);
}

/** The switches that make a call only show what it would do. */
export const dryRunSwitchesOf = memoized((tool: WorldTool): string[] =>
  [...(tool.schema.properties?.keys() ?? [])]
    .map((name) => child("", name))
    .filter((path) => tool.parameter(path).role === "dry-run"),
);

/** Whether the call only shows what it would do. Some tools do so unless they are told otherwise. */
export function isDryRun({ tool, values }: WorldCall): boolean {
  return dryRunSwitchesOf(tool).some((path) => (valueAt(values, path) ?? tool.parameter(path).defaults?.[0]) === true);
}

/** One value of a call, with what it does to the rows. */
export interface BoundValue extends Binding {
  path: string;
  value: Json;
}

/** The values of a call that refer to a row, or that stand for a field. */
export function boundValuesOf({ tool, values }: WorldCall): BoundValue[] {
  return Object.entries(tool.binding().parameters).flatMap(([pattern, binding]) =>
    valuesMatching(values, pattern).flatMap(([path, value]) => (value === null ? [] : [{ ...binding, path, value }])),
  );
}

export type Reference = BoundValue & { ref: string };

export function referencesOf(call: WorldCall): Reference[] {
  return boundValuesOf(call).filter((bound): bound is Reference => bound.ref !== undefined && bound.value !== "");
}

/** The references to the rows that the call is about, as against those that it only sets a field to. */
export function ownReferencesOf(call: WorldCall): Reference[] {
  const record = recordOf(call);
  const own = referencesOf(call).filter(({ ref, field }) => ref === record && field === undefined);
  return own.filter(({ path }) => anyIndex(path) === anyIndex(itemAt(own, 0).path));
}

/** The parameter of a tool that has a role, if one has. */
export function siteWithRole(tool: WorldTool, ...wanted: Role[]): (Site & { role: Role }) | undefined {
  for (const site of parametersOf(tool)) {
    const { role } = tool.parameter(site.path);
    if (role && wanted.includes(role)) return { ...site, role };
  }
  return undefined;
}

/** Whether a model is told to call `earlier` ahead of `later`, or ahead of a look-up that it may need for that. */
export function comesBefore(earlier: WorldTool, later: WorldTool): boolean {
  const isLookUpTool = (name: string): boolean => effectsOf(toolNamed(earlier.world, name)).every(isLookUp);
  return (
    later.facts.first?.includes(earlier.name) === true ||
    earlier.rules.before.some((name) => name === later.name || isLookUpTool(name))
  );
}

/** Whether it is one of the tools by which the world's user is identified. */
export function isIdentityCheck({ name, world }: WorldTool): boolean {
  return [world.user?.identifiedBy].flat().includes(name);
}

/** The key under which a call is carried out only once, if it has one. */
export function idempotencyKeyOf({ tool, values }: WorldCall): Json | undefined {
  const site = siteWithRole(tool, "idempotency");
  return (site && valueAt(values, site.path)) || undefined;
}

/** Whether a schema or the world says which fields a tool's results have, so that they have no others. */
export function hasSettledShape(tool: WorldTool): boolean {
  return outputSchemaOf(tool) !== undefined || tool.world.declared.tools?.[tool.name]?.result?.fields !== undefined;
}
