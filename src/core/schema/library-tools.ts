import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";
import { z as zod3 } from "zod/v3";
import { InputError, messageOf } from "../base/input-error.js";
import type { Json } from "../base/json.js";
import { child } from "../base/pointer.js";
import type { Tool } from "./tools.js";

// Tools as a program holds them: objects of the AI SDK, the OpenAI Agents SDK, LangChain or an MCP server.

type Loose = Record<string, unknown>;

export interface LibraryTool {
  name: string;
  /** The library's own object. */
  source: Loose;
  schema: unknown;
}

const schemaKeys = ["inputSchema", "parameters", "input_schema", "schema"];

export const isLoose = (value: unknown): value is Loose => typeof value === "object" && value !== null;
const isZod4 = (value: unknown): boolean => isLoose(value) && "_zod" in value;
const isZod = (value: unknown): boolean => isZod4(value) || (isLoose(value) && "_def" in value);

/** A schema of any library, by the Standard Schema interface. ArkType's are functions. */
interface StandardSchema {
  "~standard"?: { jsonSchema?: { input(options: object): unknown } };
}

/** Whether a schema is a library's object or function, as against plain JSON Schema. */
export function isLibrarySchema(schema: unknown): boolean {
  return (
    typeof schema === "function" ||
    isZod(schema) ||
    (isLoose(schema) && ("~standard" in schema || "jsonSchema" in schema))
  );
}

/** MCP's SDK takes an object with a zod schema for each parameter. */
function asOneSchema(schema: unknown): unknown {
  const members = isLoose(schema) && !isLibrarySchema(schema) ? Object.values(schema) : [];
  if (members.length === 0 || !members.every(isZod)) return schema;
  return members.every(isZod4) ? z.object(schema as never) : zod3.object(schema as never);
}

/** What a model must send, so for a zod schema its input side. The AI SDK's wrapper may give a promise. */
export function jsonSchemaOf(given: unknown): unknown {
  const schema = asOneSchema(given);
  const converter = (schema as StandardSchema | undefined)?.["~standard"]?.jsonSchema;
  if (converter) return converter.input({ target: "draft-2020-12" });
  if (isZod4(schema)) return z.toJSONSchema(schema as never, { io: "input" });
  if (isZod(schema)) return zodToJsonSchema(schema as never);
  if (typeof schema === "function") return jsonSchemaOf(schema());
  return isLoose(schema) && "jsonSchema" in schema ? schema.jsonSchema : schema;
}

/** An object schema, perhaps refined, transformed or in a union. Any other is a part of some tool, and not one itself. */
function takesObject(schema: unknown): schema is Loose {
  if (!isLoose(schema) || !isZod(schema)) return false;
  if ("shape" in schema) return true;
  const definition = ((schema._zod as Loose | undefined)?.def ?? schema._def) as Loose;
  const wrapped = [definition.in, definition.schema, definition.innerType, definition.left, definition.options];
  return wrapped.flat().some(takesObject);
}

function toolsUnder(value: unknown, key: string, depth: number): LibraryTool[] {
  if (!isLoose(value) || isZod(value) || depth > 4) return [];
  // A provider's own tools, such as web search, are not the user's to test.
  if (/^(provider|provider-defined|hosted_tool)$/.test(`${value.type}`)) return [];
  const name = typeof value.name === "string" ? value.name : key;
  const schemaKey = schemaKeys.find((own) => isLoose(value[own]) || typeof value[own] === "function");
  if (schemaKey) return [{ name, source: value, schema: value[schemaKey] }];
  // An agent holds much else, such as other agents with their tools.
  if (isLoose(value.tools)) return toolsUnder(value.tools, key, depth + 1);
  if (typeof value.name === "string" && typeof value.description === "string")
    return [{ name, source: value, schema: undefined }];
  return Object.entries(value).flatMap(([own, member]) => toolsUnder(member, own, depth + 1));
}

/** The tools in a value, each once. One with no name of its own has that of the key that it stands under. */
export function libraryToolsIn(value: unknown): LibraryTool[] {
  return toolsUnder(value, "default", 0).filter(
    (tool, index, all) => all.findIndex(({ source, name }) => source === tool.source && name === tool.name) === index,
  );
}

/** Each zod object schema among the values, as a tool under the same key. */
export function schemasAsTools(values: unknown): LibraryTool[] {
  return Object.entries(isLoose(values) && !isZod(values) ? values : {}).flatMap(([name, schema]) =>
    takesObject(schema) ? [{ name, source: { description: schema.description }, schema }] : [],
  );
}

/** The tools of a value that JSON cannot hold as it is. There are none in plain definitions. */
export function toolsBeyondJson(value: unknown): LibraryTool[] {
  const schemas = schemasAsTools(value);
  const tools = libraryToolsIn(value);
  const isBeyond = ({ schema, source }: LibraryTool): boolean =>
    isLibrarySchema(asOneSchema(schema)) ||
    isLangChainTool(source) ||
    Object.values(source).some((member) => typeof member === "function");
  return tools.length === 0 ? schemas : tools.some(isBeyond) ? tools : [];
}

export function isLangChainTool(source: Loose): boolean {
  return Array.isArray(source.lc_namespace);
}

export function noJsonSchemaFor({ name }: LibraryTool, error: unknown): InputError {
  return new InputError(`the schema of ${name} has no form in JSON Schema: ${messageOf(error)}`);
}

/** The tool in MCP's form, as plain JSON. Under `inputSchema`, Bedrock's wrapper is understood too. */
export function plainToolOf({ name, source }: LibraryTool, inputSchema: unknown, outputSchema?: unknown): Json {
  const { annotations, strict } = source;
  // The AI SDK takes a function of the call's context too.
  const description: unknown =
    typeof source.description === "function" ? source.description({ context: {} }) : source.description;
  return JSON.parse(JSON.stringify({ name, description, annotations, strict, inputSchema, outputSchema })) as Json;
}

interface ZodResult {
  error?: { issues: { path: PropertyKey[]; message: string }[] };
}

/** A zod schema's own verdict. A refinement that must be awaited makes it throw, and is then left unchecked. */
export function validatorOf({ schema: given }: LibraryTool): Tool["refusalOf"] {
  const schema = asOneSchema(given) as { safeParse?(value: unknown): ZodResult } | undefined;
  if (!schema?.safeParse) return undefined;
  let isAsync = false;
  return (values) => {
    try {
      const issue = isAsync ? undefined : schema.safeParse?.(structuredClone(values)).error?.issues[0];
      return issue && { path: issue.path.map(String).reduce(child, ""), message: issue.message };
    } catch (error) {
      isAsync = /async|promise/i.test(messageOf(error));
      return isAsync ? undefined : { path: "", message: messageOf(error) };
    }
  };
}
