import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";
import { InputError, messageOf } from "../../../core/base/input-error.js";
import type { Json } from "../../../core/base/json.js";
import type { Document } from "../document.js";
import { importModule } from "../import-module.js";

type Loose = Record<string, unknown>;

const schemaKeys = ["inputSchema", "parameters", "input_schema", "schema"];
const isLoose = (value: unknown): value is Loose => typeof value === "object" && value !== null;
const isZod4 = (value: unknown): boolean => isLoose(value) && "_zod" in value;
const isZod = (value: unknown): boolean => isZod4(value) || (isLoose(value) && "_def" in value);

/** A schema of any library that can write itself as JSON Schema, by the Standard Schema interface. */
interface StandardSchema {
  "~standard"?: { jsonSchema?: { input(options: object): unknown } };
}

/** An object schema, perhaps refined, transformed or in a union. Any other is a part of some tool, and not one itself. */
function takesObject(schema: unknown): schema is Loose {
  if (!isLoose(schema) || !isZod(schema)) return false;
  if ("shape" in schema) return true;
  const definition = ((schema._zod as Loose | undefined)?.def ?? schema._def) as Loose;
  const wrapped = [definition.in, definition.schema, definition.innerType, definition.left, definition.options];
  return wrapped.flat().some(takesObject);
}

/** What a model must send, so for a zod schema its input side. */
async function jsonSchemaOf(schema: unknown): Promise<unknown> {
  const converter = (schema as StandardSchema | undefined)?.["~standard"]?.jsonSchema;
  if (converter) return converter.input({ target: "draft-2020-12" });
  if (isZod4(schema)) return z.toJSONSchema(schema as never, { io: "input" });
  if (isZod(schema)) return zodToJsonSchema(schema as never);
  // The AI SDK wraps a schema, and may put that off until it is needed.
  if (typeof schema === "function") return jsonSchemaOf(schema());
  if (!isLoose(schema)) return schema;
  if ("jsonSchema" in schema) return schema.jsonSchema;
  // MCP's SDK takes an object with a zod schema for each parameter.
  const members = Object.values(schema);
  if (members.length === 0 || !members.every(isZod)) return schema;
  if (members.every(isZod4)) return jsonSchemaOf(z.object(schema as never));
  const zod3 = await import("zod/v3");
  return jsonSchemaOf(zod3.z.object(schema as never));
}

/** A tool in MCP's form. `name` is the key that it stands under, for a tool that has no name of its own. */
async function toolFrom(tool: Loose, schema: unknown, name: string): Promise<Loose> {
  const inputSchema = await jsonSchemaOf(schema).catch((error: unknown) => {
    throw new InputError(`the schema of ${name} has no form in JSON Schema: ${messageOf(error)}`);
  });
  // The AI SDK takes a function of the call's context too.
  const description: unknown =
    typeof tool.description === "function" ? tool.description({ context: {} }) : tool.description;
  // A result may well hold what JSON Schema cannot say, such as a Date. Its stand-in is then a plain record.
  const outputSchema = await jsonSchemaOf(tool.outputSchema).catch(() => undefined);
  // Under `inputSchema`, Bedrock's wrapper is understood too.
  return { name: tool.name ?? name, description, annotations: tool.annotations, inputSchema, outputSchema };
}

async function toolsIn(value: unknown, name: string, depth: number): Promise<Loose[]> {
  if (!isLoose(value) || isZod(value) || depth > 4) return [];
  const schemaKey = schemaKeys.find((key) => isLoose(value[key]) || typeof value[key] === "function");
  if (schemaKey) return [await toolFrom(value, value[schemaKey], name)];
  const isToolWithoutSchema = typeof value.name === "string" && typeof value.description === "string" && !value.tools;
  if (isToolWithoutSchema) return [await toolFrom(value, undefined, name)];
  const inner = await Promise.all(Object.entries(value).map(([key, member]) => toolsIn(member, key, depth + 1)));
  return inner.flat();
}

/** Each zod object schema among the values, as a tool under the same key. */
function schemasAsTools(values: unknown): Loose {
  const tools = Object.entries(isLoose(values) ? values : {}).flatMap(([name, schema]) =>
    takesObject(schema) ? [[name, { description: schema.description, schema }] as const] : [],
  );
  return Object.fromEntries(tools);
}

/** The tools that a module exports: as `tools`, by default, or one by one. Bare zod schemas count where there are none. */
export async function readToolModule(file: string): Promise<Document> {
  const exported = await importModule(file);
  const places = [exported.tools, exported.default, exported];
  for (const candidate of [...places, ...places.map(schemasAsTools)]) {
    const tools = await toolsIn(candidate, "default", 0);
    if (tools.length) return { file, value: JSON.parse(JSON.stringify(tools)) as Json, lineOf: () => undefined };
  }
  return { file, value: [], lineOf: () => undefined };
}
