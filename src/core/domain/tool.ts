import type { JsonObject } from "../base/json.js";

/** A tool as its author wrote it, whatever shape it came in. */
export interface ToolDefinition {
  name: string;
  description?: string;
  parameters: JsonObject;
  readOnly?: boolean;
  /** The schema of its results. It shapes the simulated ones, and is never sent. */
  outputSchema?: JsonObject;
}

export function definitionOf({
  name,
  description,
  parameters,
  readOnly,
  outputSchema,
}: ToolDefinition): ToolDefinition {
  return { name, description, parameters, readOnly, outputSchema };
}
