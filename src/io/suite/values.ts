import type { Document } from "./document.js";
import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { brief, type Json } from "../../core/base/json.js";
import { child } from "../../core/base/pointer.js";
import type { Suite } from "../../core/domain/suite.js";
import { describeSchema } from "../../core/schema/describe.js";
import type { Tool } from "../../core/schema/tools.js";
import { fits } from "../../core/schema/validate/fits.js";
import { withinRules } from "../../core/world/rules.js";
import type { World } from "../../core/world/world.js";
import { bigIntegersAt, placeIn } from "./document.js";
import type { SuiteFile } from "./format.js";
import { checkToolNames, parameterPath, sitesAt } from "./parameter-paths.js";

/** Where values belong: at the path itself, or at its items, since for a list people write those. */
export function pathOfValues(tool: Tool, path: string, values: Json[], place: string): string {
  const own = sitesAt(tool, path);
  const misfit = values.find((value) => !own.some(({ schema }) => fits(schema, value)));
  if (misfit === undefined) return path;
  const items = sitesAt(tool, `${path}/*`);
  if (values.every((value) => items.some(({ schema }) => fits(schema, value)))) return `${path}/*`;
  const advice = typeof misfit === "string" ? "" : " If it is meant as text, put it in quotes.";
  throw new InputError(
    `${place}: ${brief(misfit)} is not valid for ${tool.name} ${path}, which must be ${describeSchema(itemAt(own, 0).schema)}.${advice}`,
  );
}

function checked(tool: Tool, written: string, given: unknown, document: Document): [string, Json[]] {
  const pointer = child(child("/values", tool.name), written);
  const [place, values] = [placeIn(document, pointer), [given].flat() as Json[]];
  const path = parameterPath(tool, written, place);
  const [rounded] = bigIntegersAt(document, pointer);
  if (rounded)
    throw new InputError(`${place}: ${rounded[1]} is past 2^53, and would be rounded. Give a smaller number.`);
  return [pathOfValues(tool, path, values, place), values];
}

/** A suite's `values`, checked. `names` are those of all tools, the excluded ones too. */
export function writtenValues(
  { values }: Partial<SuiteFile>,
  tools: Tool[],
  names: string[],
  document: Document,
): Suite["values"] {
  const byTool = new Map(Object.entries(values ?? {}));
  checkToolNames("/values", [...byTool.keys()], names, document);
  const own = tools.flatMap((tool) => {
    const byPath = Object.entries(byTool.get(tool.name) ?? {}).map(([path, given]) =>
      checked(tool, path, given, document),
    );
    return byPath.length > 0 ? [[tool.name, Object.fromEntries(byPath)] as const] : [];
  });
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}

/** No case may ask for a value that a rule forbids. */
export function checkValuesAgainstRules({ values }: Partial<SuiteFile>, world: World, document: Document): void {
  for (const [name, byPath] of Object.entries(values ?? {})) {
    const tool = world.tool(name);
    for (const [path, given] of Object.entries(byPath)) if (tool) checked(withinRules(tool), path, given, document);
  }
}
