import { InputError } from "../base/input-error.js";
import { inFixedOrder } from "./fixed-order.js";
import { readSchema } from "./read-schema.js";
import type { Schema } from "./schema.js";
import type { Tool } from "./tools.js";

const outputSchemas = new WeakMap<Tool, Schema | undefined>();

/** FastMCP declares this for every function that returns a text. It says nothing of what that holds. */
function onlyWrapsText({ properties }: Schema): boolean {
  const [[name, inner] = [], other] = properties ?? [];
  return other === undefined && /^(result|content|text)$/.test(name ?? "") && inner?.type?.join() === "string";
}

/**
 * A schema that cannot be read says nothing. It is never sent, so it is no reason to refuse the tool. Tasks are derived
 * from it, so the order of its keys must not count.
 */
export function outputSchemaOf(tool: Tool): Schema | undefined {
  if (!outputSchemas.has(tool)) {
    try {
      const schema = tool.outputSchema && inFixedOrder(readSchema(tool.outputSchema));
      outputSchemas.set(tool, schema && onlyWrapsText(schema) ? undefined : schema);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      outputSchemas.set(tool, undefined);
    }
  }
  return outputSchemas.get(tool);
}
