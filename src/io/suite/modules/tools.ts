import { InputError } from "../../../core/base/input-error.js";
import type { Json } from "../../../core/base/json.js";
import { wordsOf } from "../../../core/base/names.js";
import { suggestion } from "../../../core/base/nearest.js";
import {
  isLangChainTool,
  isLibrarySchema,
  isLoose,
  jsonSchemaOf,
  libraryToolsIn,
  noJsonSchemaFor,
  plainToolOf,
  schemasAsTools,
  validatorOf,
  type LibraryTool,
} from "../../../core/schema/library-tools.js";
import { readsAsCommand } from "../../../core/world/describe.js";
import type { Document } from "../document.js";
import { exportedValue, importFrom, importModule } from "./import.js";

/** `parent` is a file of the user's project. Only the very version of a library that is installed there knows what it sends. */
async function shippedSchemaOf({ source, schema }: LibraryTool, parent: string): Promise<unknown> {
  const converterIn = (library: string, name: string): Promise<unknown> =>
    importFrom(parent, library).then(
      (exported) => exported[name],
      () => undefined,
    );
  if (isLangChainTool(source)) {
    const convert = await converterIn("@langchain/core/utils/json_schema", "toJsonSchema");
    if (typeof convert === "function") return convert(schema);
  }
  // The AI SDK marks its tools in no way, but they alone have no name. An MCP server's may have annotations.
  const isConverted = isLoose(schema) && "jsonSchema" in schema;
  const mayBeOfAiSdk =
    isLibrarySchema(schema) &&
    !isConverted &&
    (source.inputSchema ?? source.parameters) &&
    !(source.name ?? source.annotations);
  const wrap = mayBeOfAiSdk && (await converterIn("ai", "asSchema"));
  return jsonSchemaOf(typeof wrap === "function" ? wrap(schema) : schema);
}

export async function plainToolsOf(tools: LibraryTool[], parent: string): Promise<Json[]> {
  const plain: Json[] = [];
  for (const tool of tools) {
    const inputSchema = await shippedSchemaOf(tool, parent).catch((error: unknown) => {
      throw noJsonSchemaFor(tool, error);
    });
    // A result may well hold what JSON Schema cannot say, such as a Date. Its rows are then plain ones.
    const outputSchema = await Promise.resolve(tool.source.outputSchema)
      .then(jsonSchemaOf)
      .catch(() => undefined);
    plain.push(plainToolOf(tool, inputSchema, outputSchema));
  }
  return plain;
}

export function validatorsOf(tools: LibraryTool[]): Document["validators"] {
  return new Map(tools.map((tool) => [tool.name, validatorOf(tool)]));
}

/** `getTools` and `shopTools` are called for their tools. `deleteTools`, or any other function, could do harm. */
function makesTools(name: string): boolean {
  const [first = "", ...rest] = wordsOf(name);
  const isHarmless = /^(get|create|make|build|load|define|list)$/.test(first) || !readsAsCommand(name);
  return isHarmless && /(^| )tool(s|set| set|kit)$/.test([first, ...rest].join(" "));
}

/** As `tools`, by default, or one by one; or else from a function. Bare zod schemas count where there is nothing else. */
async function exportedTools(exported: Record<string, unknown>, file: string): Promise<LibraryTool[]> {
  const places = [exported.tools, exported.default, exported];
  const held = places.map(libraryToolsIn).find((tools) => tools.length > 0);
  if (held) return held;
  for (const name of [...Object.keys(exported).filter(makesTools), "default"]) {
    const made = typeof exported[name] === "function" ? libraryToolsIn(await exportedValue(exported, name, file)) : [];
    if (made.length > 0) return made;
  }
  return places.map(schemasAsTools).find((tools) => tools.length > 0) ?? [];
}

export async function readToolModule(file: string, exportName?: string): Promise<Document> {
  const exported = await importModule(file);
  const names = Object.keys(exported);
  if (exportName !== undefined && !names.includes(exportName))
    throw new InputError(`${file} does not export "${exportName}". ${suggestion(exportName, names)}`);
  const offered =
    exportName === undefined ? exported : { [exportName]: await exportedValue(exported, exportName, file) };
  const tools = await exportedTools(offered, file);
  if (tools.length === 0)
    throw new InputError(
      `${file}: no tools were found among its exports (${names.join(", ") || "none"}). Export them as "tools", or name their export in a suite: tools: { module: ${file}, export: NAME }`,
    );
  return { file, value: await plainToolsOf(tools, file), validators: validatorsOf(tools), lineOf: () => undefined };
}
