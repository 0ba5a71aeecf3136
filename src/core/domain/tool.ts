import type { JsonObject } from "../base/json.js";

/** A tool as its author wrote it, whatever shape it came in. */
export interface ToolDefinition {
  name: string;
  description?: string;
  parameters: JsonObject;
  readOnly?: boolean;
}

export function definitionOf({ name, description, parameters, readOnly }: ToolDefinition): ToolDefinition {
  return { name, description, parameters, readOnly };
}
