import { InputError } from "../../../core/base/input-error.js";
import { withoutUndefined } from "../../../core/base/json.js";
import { suggestion } from "../../../core/base/nearest.js";
import type { DeclaredParameter, DeclaredTool, DeclaredWorld } from "../../../core/domain/world.js";
import { placeholdersIn } from "../../../core/generate/wording.js";
import { allowedValues } from "../../../core/schema/schema.js";
import { parametersOf } from "../../../core/schema/sites.js";
import type { Tool } from "../../../core/schema/tools.js";
import { checkToolName, parameterPath, sitesAt } from "../parameter-paths.js";
import { pathOfValues } from "../values.js";
import { placeOfPart, type Placed } from "./read.js";

// The part of a written world that is about tools, held against their schemas.

function checkSays(says: string[], tool: Tool, placeOf: (index: number) => string): void {
  const names = parametersOf(tool).map(({ name }) => name);
  for (const [index, sentence] of says.entries()) {
    const stray = placeholdersIn(sentence).find((slot) => !names.includes(slot));
    if (stray !== undefined)
      throw new InputError(
        `${placeOf(index)}: ${tool.name} has no parameter for the slot {${stray}}. ${suggestion(stray, names)}`,
      );
  }
}

function checkedChooser(
  { by, effect, record, says = [] }: DeclaredTool,
  tool: Tool,
  placeOf: (...keys: string[]) => string,
): string | undefined {
  if (by === undefined) {
    if (typeof effect === "object")
      throw new InputError(
        `${placeOf("effect")}: an effect for each value needs "by", the parameter that has those values.`,
      );
    if (!Array.isArray(says))
      throw new InputError(
        `${placeOf("says")}: sentences for each value need "by", the parameter that has those values.`,
      );
    return undefined;
  }
  const path = parameterPath(tool, by, placeOf("by"));
  if (typeof effect !== "object")
    throw new InputError(`${placeOf("by")}: with "by", "effect" has an effect for each value, as in { get: read }.`);
  const members = sitesAt(tool, path)
    .flatMap(({ shape }) => allowedValues(shape) ?? [])
    .map(String);
  for (const [key, fact] of Object.entries({ effect, record, says: Array.isArray(says) ? {} : says }))
    for (const value of typeof fact === "object" && members.length > 0 ? Object.keys(fact) : [])
      if (!members.includes(value))
        throw new InputError(`${placeOf(key, value)}: ${path} has no value "${value}". ${suggestion(value, members)}`);
  return path;
}

/** With each path as miscall writes it. */
function checkedTool(facts: DeclaredTool, tool: Tool, world: Placed<DeclaredWorld>, names: string[]): DeclaredTool {
  const placeOf = (...keys: (string | number)[]): string => placeOfPart(world, "tools", tool.name, ...keys);
  const { says = [] } = facts;
  if (Array.isArray(says)) checkSays(says, tool, (index) => placeOf("says", index));
  else for (const [value, own] of Object.entries(says)) checkSays(own, tool, (index) => placeOf("says", value, index));
  for (const name of facts.first ?? []) checkToolName(name, names, placeOf("first"));
  const parameters: Record<string, DeclaredParameter> = {};
  for (const [written, { values, from, ...rest }] of Object.entries(facts.parameters ?? {})) {
    const place = placeOf("parameters", written);
    const path = parameterPath(tool, written, place);
    for (const name of from ?? []) checkToolName(name, names, place);
    parameters[path] = withoutUndefined({ ...parameters[path], ...rest, from });
    const valuesPath = values && pathOfValues(tool, path, values, placeOf("parameters", written, "values"));
    if (valuesPath) parameters[valuesPath] = { ...parameters[valuesPath], values };
  }
  const oneOf = facts.oneOf?.map((path) => parameterPath(tool, path, placeOf("oneOf")));
  return withoutUndefined({
    ...facts,
    by: checkedChooser(facts, tool, placeOf),
    oneOf,
    parameters: facts.parameters && parameters,
  });
}

/** The world without what it says of tools that are left out. `names` are those of all tools. */
export function worldForTools(world: Placed<DeclaredWorld>, tools: Tool[], names: string[]): DeclaredWorld {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const kept = Object.entries(world.value.tools ?? {}).flatMap(([name, facts]) => {
    checkToolName(name, names, placeOfPart(world, "tools", name));
    const tool = byName.get(name);
    return tool ? [[name, checkedTool(facts, tool, world, names)] as const] : [];
  });
  return { ...world.value, tools: Object.fromEntries(kept) };
}
