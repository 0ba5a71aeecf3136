import type { Rule } from "../domain/rule.js";
import { readSchema } from "./read-schema.js";
import type { Schema } from "./schema.js";
import type { Tool } from "./tools.js";

/** What a suite's `rules` say of one tool. */
export interface ToolRules {
  matches: Schema[];
  /** The tools that must be called before it. */
  after: string[];
  /** The tools that it must be called before, directly or by way of others. */
  before: string[];
}

/** The tools that must be called before this one, directly or by way of others. */
export function prerequisitesOf(name: string, rules: Rule[]): string[] {
  const directlyBefore = (own: string): string[] => rules.flatMap(({ tool, after }) => (tool === own ? after : []));
  const found = new Set(directlyBefore(name));
  for (const earlier of found) for (const next of directlyBefore(earlier)) found.add(next);
  return [...found];
}

export function withRules<T extends Tool>(tools: T[], rules: Rule[] = []): T[] {
  if (rules.length === 0) return tools;
  const ruled = [...new Set(rules.map(({ tool }) => tool))];
  return tools.map((tool) => {
    const own = rules.filter((rule) => rule.tool === tool.name);
    const matches = own.flatMap((rule) => (rule.matches ? [readSchema(rule.matches)] : []));
    const after = [...new Set(own.flatMap((rule) => rule.after))];
    const before = ruled.filter((later) => prerequisitesOf(later, rules).includes(tool.name));
    return { ...tool, rules: { matches, after, before } };
  });
}

/** The tool with a schema that allows only what its rules do. Values are drawn from that, and no model is sent it. */
export function withinRules(tool: Tool): Tool {
  const { schema, rules } = tool;
  if (!rules?.matches.length) return tool;
  return { ...tool, schema: { ...schema, allOf: [...(schema.allOf ?? []), ...rules.matches] } };
}
