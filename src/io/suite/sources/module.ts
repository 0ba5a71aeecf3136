import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";
import { InputError, messageOf } from "../../../core/base/input-error.js";
import type { Json } from "../../../core/base/json.js";
import type { Document } from "../document.js";
import { importModule } from "../import-module.js";

type Loose = Record<string, unknown>;

const schemaKeys = ["inputSchema", "parameters", "input_schema", "schema"];
const isLoose = (value: unknown): value is Loose => typeof value === "object" && value !== null;
const isZod = (value: unknown): boolean => isLoose(value) && ("_zod" in value || "_def" in value);

/** An object schema, perhaps refined, transformed or in a union. Any other is a part of some tool, and not one itself. */
function takesObject(schema: unknown): boolean {
  if (!isLoose(schema) || !isZod(schema)) return false;
  const def = ((schema._zod as Loose | undefined)?.def ?? schema._def) as Loose;
  return "shape" in schema || [def.in, def.schema, def.innerType, def.left, def.options].flat().some(takesObject);
}

/** What a model must send, so for a zod schema its input side. */
async function jsonSchemaOf(schema: unknown): Promise<unknown> {
  const standard = (schema as { "~standard"?: { jsonSchema?: { input(options: object): unknown } } } | undefined)?.[
    "~standard"
  ];
  if (standard?.jsonSchema) return standard.jsonSchema.input({ target: "draft-2020-12" });
  if (isZod(schema))
    return "_zod" in (schema as Loose)
      ? z.toJSONSchema(schema as never, { io: "input" })
      : zodToJsonSchema(schema as never);
  // The AI SDK wraps a schema, and may put that off until it is needed.
  if (typeof schema === "function") return jsonSchemaOf((schema as () => unknown)());
  if (!isLoose(schema)) return schema;
  if ("jsonSchema" in schema) return schema.jsonSchema;
  // MCP's SDK takes an object with a zod schema for each parameter.
  const members = Object.values(schema);
  if (members.length === 0 || !members.every(isZod)) return schema;
  return jsonSchemaOf(
    members.every((member) => "_zod" in (member as Loose))
      ? z.object(schema as never)
      : (await import("zod/v3")).z.object(schema as never),
  );
}

async function toolsIn(value: unknown, name: string, depth: number): Promise<unknown[]> {
  if (!isLoose(value) || isZod(value) || depth > 4) return [];
  const key = schemaKeys.find((candidate) => isLoose(value[candidate]) || typeof value[candidate] === "function");
  if (key || (typeof value.name === "string" && typeof value.description === "string" && !value.tools)) {
    const parameters = await jsonSchemaOf(key && value[key]).catch((error: unknown) => {
      throw new InputError(`the schema of ${name} has no form in JSON Schema: ${messageOf(error)}`);
    });
    const { annotations } = value;
    // The AI SDK takes a function of the call's context too.
    const description =
      typeof value.description === "function" ? (value.description({ context: {} }) as unknown) : value.description;
    // Under `inputSchema`, Bedrock's wrapper is understood too.
    return [{ name: value.name ?? name, description, annotations, inputSchema: parameters }];
  }
  const inner = await Promise.all(Object.entries(value).map(([own, member]) => toolsIn(member, own, depth + 1)));
  return inner.flat();
}

/** The tools that a module exports: as `tools`, by default, or one by one. Bare zod schemas count where there are none. */
export async function readToolModule(file: string): Promise<Document> {
  const exported = await importModule(file);
  const asTools = (values: unknown): Loose => {
    const schemas = Object.entries(isLoose(values) ? values : {}).filter(([, value]) => takesObject(value));
    return Object.fromEntries(
      schemas.map(([name, schema]) => [name, { description: (schema as Loose).description, schema }]),
    );
  };
  const places = [exported.tools, exported.default, exported];
  for (const candidate of [...places, ...places.map(asTools)]) {
    const tools = await toolsIn(candidate, "default", 0);
    if (tools.length) return { file, value: JSON.parse(JSON.stringify(tools)) as Json, lineOf: () => undefined };
  }
  return { file, value: [], lineOf: () => undefined };
}
