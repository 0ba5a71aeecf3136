import { InputError } from "../base/input-error.js";
import { brief, isObject, parseJson, type Json, type JsonObject } from "../base/json.js";
import { child, valueAt } from "../base/pointer.js";
import type { ToolDefinition } from "../domain/tool.js";
import { readSchema } from "./read-schema.js";
import type { Schema } from "./schema.js";

export interface Tool extends ToolDefinition {
  schema: Schema;
  /** A log shows calls to it, and not its definition. Its schema allows anything. */
  isUnknown?: true;
  /** Why the tool's own validator refuses arguments, if it does. A zod refinement has no form in JSON Schema. */
  refusalOf?(values: JsonObject): { path: string; message: string } | undefined;
}

/** A tool with its place in the document that held it. */
export interface FoundTool extends ToolDefinition {
  at: string;
  parametersAt: string;
}

const listKeys = [
  "tools",
  "functions",
  "functionDeclarations",
  "function_declarations",
  "toolConfig",
  "tool_config",
  "config",
  "result",
  "request",
  "body",
];
const wrapperKeys = ["function", "toolSpec"];
const schemaKeys = [
  "/parameters",
  "/input_schema",
  "/inputSchema/json",
  "/inputSchema",
  "/parametersJsonSchema",
  "/parameters_json_schema",
];

const outputSchemaKeys = ["outputSchema", "output_schema", "responseJsonSchema", "response"];

/** Finds the tools in a document of OpenAI's, Anthropic's, Gemini's, Bedrock's or MCP's shapes, or in a request body. */
export function findTools(node: Json, at = ""): FoundTool[] {
  if (Array.isArray(node)) return node.flatMap((entry, index) => findEntry(entry, child(at, index)));
  if (!isObject(node)) return [];
  const lists = listKeys.filter((key) => typeof node[key] === "object" && !looksLikeTool(node[key]));
  if (lists.length) return lists.flatMap((key) => findTools(node[key] ?? null, child(at, key)));
  if (looksLikeTool(node)) return findEntry(node, at);
  const entries = Object.entries(node);
  if (!entries.some(([, entry]) => looksLikeTool(entry))) return [];
  return entries.flatMap(([name, entry]) => (isObject(entry) ? findEntry({ name, ...entry }, child(at, name)) : []));
}

function looksLikeTool(node: Json | undefined): boolean {
  if (!isObject(node)) return false;
  if (wrapperKeys.some((key) => isObject(node[key]))) return true;
  return schemaKeys.some((key) => isObject(valueAt(node, key))) || [node.name, node.description].every(isText);
}

function isText(value: Json | undefined): value is string {
  return typeof value === "string";
}

const subschemaKey =
  /^(\$|x-|(additional|unevaluated)(Properties|Items)$|(propertyNames|items|contains|not|if|then|else|default|const|example)$)/;

/** A parameter that stands where only keywords should. As an unknown keyword it would be passed over, and never judged. */
function looseParameterIn(node: Json | undefined): string | undefined {
  if (typeof node !== "object" || node === null || valueAt(node, "/properties") !== undefined) return undefined;
  return Object.entries(node).find(([key, value]) => !subschemaKey.test(key) && isText(valueAt(value, "/type")))?.[0];
}

function findEntry(entry: Json, at: string): FoundTool[] {
  if (!isObject(entry)) throw new InputError(`at ${at}: expected a tool, found ${brief(entry)}`);
  const wrapper = wrapperKeys.find((key) => isObject(entry[key]));
  if (wrapper) return findEntry(entry[wrapper] ?? null, child(at, wrapper));
  const schemaKey = schemaKeys.find((key) => (valueAt(entry, key) ?? null) !== null);
  if (!schemaKey) {
    if (listKeys.some((key) => Array.isArray(entry[key]))) return findTools(entry, at);
    // A provider's own tools, such as web search, and markers such as Bedrock's cache point, have no schema to test.
    const isBuiltIn = isText(entry.type) ? entry.type !== "function" : Object.values(entry).every(isObject);
    if (isBuiltIn && entry.type !== "object") return [];
    const stray = Object.keys(entry).find(
      (key) => isObject(valueAt(entry[key], "/properties")) || key === "properties" || looseParameterIn(entry[key]),
    );
    if (stray)
      throw new InputError(`at ${child(at, stray)}: a tool's schema stands under "parameters" or "inputSchema"`);
  }
  const { name, description } = entry;
  if (!isText(name) || name === "") throw new InputError(`at ${at || "the top"}: the tool has no "name"`);
  const written = schemaKey ? valueAt(entry, schemaKey) : { type: "object", properties: {} };
  const parameters = isText(written) ? parseJson(written) : written;
  if (!isObject(parameters)) {
    throw new InputError(`tool ${name}: expected its parameters as a JSON Schema, found ${brief(written ?? null)}`);
  }
  const loose = looseParameterIn(parameters);
  if (loose) throw new InputError(`tool ${name}: the parameter ${brief(loose)} must stand under "properties"`);
  const readOnly = valueAt(entry, "/annotations/readOnlyHint");
  const outputSchema = outputSchemaKeys.map((key) => entry[key]).find(isObject);
  return [
    {
      name,
      ...(isText(description) && { description }),
      parameters,
      ...(typeof readOnly === "boolean" && { readOnly }),
      ...(outputSchema && { outputSchema }),
      at,
      parametersAt: at + (schemaKey ?? "/parameters"),
    },
  ];
}

export function readTool({ name, description, parameters, readOnly, outputSchema }: ToolDefinition): Tool {
  try {
    const schema = readSchema(parameters);
    if (schema.type && !schema.type.includes("object")) {
      throw new InputError(`at /type: a tool's arguments are an object, but this says ${schema.type.join(" or ")}`);
    }
    return { name, description, parameters, readOnly, outputSchema, schema };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`tool ${name}, ${error.message}.`) : error;
  }
}

export function readTools(definitions: ToolDefinition[]): Tool[] {
  const names = new Set<string>();
  for (const { name } of definitions) {
    if (names.has(name)) throw new InputError(`Two tools are named ${name}. Rename one, or leave it out.`);
    names.add(name);
  }
  return definitions.map(readTool);
}
