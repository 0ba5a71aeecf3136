import { strictFlavours } from "../domain/suite.js";
import type { AssertionKeyword, Schema } from "../schema/schema.js";
import { strictRules } from "../schema/strict-rules.js";

export const providers = [...strictFlavours, "gemini", "llama.cpp", "ollama"] as const;
export type Provider = (typeof providers)[number];

/** A protocol stands for its maker. */
export const makersOfProtocols = new Map<string, Provider>([
  ["chat", "openai"],
  ["responses", "openai"],
  ["messages", "anthropic"],
]);

/** Whether the provider, in its strict mode or with its grammar, holds a model to this keyword. */
export function enforces(
  provider: Exclude<Provider, "ollama" | "gemini">,
  keyword: AssertionKeyword,
  shape: Schema,
): boolean {
  if (provider !== "llama.cpp") return strictRules[provider].carries(keyword, shape);
  if (/imum$/.test(keyword)) return shape.type?.includes("integer") ?? false;
  if (keyword === "pattern") return /^\^.*\$$/s.test(shape.pattern ?? "");
  if (keyword === "format") return /^(date|time|date-time|uuid)$/.test(shape.format ?? "");
  return !/^(uniqueItems|multipleOf|minProperties|maxProperties)$/.test(keyword);
}
