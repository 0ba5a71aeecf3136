import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { brief, type Json } from "../../core/base/json.js";
import { child } from "../../core/base/pointer.js";
import { describeSchema } from "../../core/schema/describe.js";
import { withinRules } from "../../core/schema/rules.js";
import type { Tool } from "../../core/schema/tools.js";
import { fits } from "../../core/schema/validate/fits.js";
import { bigIntegersAt, placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { checkToolNames, parameterPath, sitesAt } from "./parameter-paths.js";

function checked(tool: Tool, written: string, values: Json[], document: Document): [string, Json[]] {
  const pointer = child(child("/values", tool.name), written);
  const refuse = (why: string): InputError => new InputError(`${placeIn(document, pointer)}: ${why}`);
  const path = parameterPath(tool, written, placeIn(document, pointer));
  const own = sitesAt(withinRules(tool), path);
  const [rounded] = bigIntegersAt(document, pointer);
  if (rounded) throw refuse(`${rounded[1]} is past 2^53, and would be rounded. Give a smaller number.`);

  const misfit = values.find((value) => !own.some(({ schema }) => fits(schema, value)));
  if (misfit === undefined) return [path, values];
  // For a list, people write the items.
  const items = sitesAt(tool, `${path}/*`);
  if (values.every((value) => items.some(({ schema }) => fits(schema, value)))) return [`${path}/*`, values];
  const advice = typeof misfit === "string" ? "" : " If it is meant as text, put it in quotes.";
  throw refuse(
    `${brief(misfit)} is not valid for ${tool.name} ${path}, which must be ${describeSchema(itemAt(own, 0).schema)}.${advice}`,
  );
}

/** The tools, each with what the suite's `values` gives it. `names` are those of all tools, the excluded ones too. */
export function withSuiteValues<T extends Tool>(
  tools: T[],
  { values }: Partial<SuiteFile>,
  names: string[],
  document: Document,
): T[] {
  const byTool = new Map(Object.entries(values ?? {}));
  checkToolNames("/values", [...byTool.keys()], names, document);
  return tools.map((tool) => {
    const own = Object.entries(byTool.get(tool.name) ?? {}).map(([path, given]) =>
      checked(tool, path, [given].flat() as Json[], document),
    );
    return own.length > 0 ? { ...tool, values: Object.fromEntries(own) } : tool;
  });
}
