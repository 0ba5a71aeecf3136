import picomatch from "picomatch";
import { itemAt } from "../base/item-at.js";
import { distinct } from "../base/json.js";
import { byText } from "../base/memoized.js";
import { groupsBefore, type Rule } from "../domain/rule.js";
import type { DeclaredWorld } from "../domain/world.js";
import { inFixedOrder } from "../schema/fixed-order.js";
import { readSchema } from "../schema/read-schema.js";
import { effectsOf } from "./calls.js";
import type { ToolRules, WorldTool } from "./world.js";

export const isPattern = (name: string): boolean => /[*?[{]/.test(name);

const matcherOf = byText((pattern) => picomatch(pattern, { bash: true, dot: true }));

export function matchesName(pattern: string, name: string): boolean {
  return pattern === name || (isPattern(pattern) && matcherOf(pattern)(name));
}

type Named = Pick<WorldTool, "name" | "facts">;

/** A pattern leaves out the tools that touch nothing of the product, and those that the rule itself puts first. */
export function isRuledBy(rule: Rule, tool: Named): boolean {
  const named = [rule.tool].flat();
  if (rule.except?.some((pattern) => matchesName(pattern, tool.name))) return false;
  if (named.includes(tool.name)) return true;
  const isAside = effectsOf(tool).every((effect) => /^(note|ask|hand-over)$/.test(effect));
  return !isAside && !groupsBefore(rule).flat().includes(tool.name) && named.some((own) => matchesName(own, tool.name));
}

const noRules: ToolRules = { all: [], matches: [], after: [], before: [] };

/** Returns the function that gives what the rules say of a tool. */
export function rulesByTool(tools: Named[], rules: Rule[]): (name: string) => ToolRules {
  if (rules.length === 0) return () => noRules;
  const own = new Map(tools.map((tool) => [tool.name, rules.filter((rule) => isRuledBy(rule, tool))]));
  const afterOf = (name: string): string[][] => distinct(own.get(name)?.flatMap(groupsBefore) ?? []);
  const later = new Map<string, string[]>();
  for (const { name } of tools) {
    const earlier = new Set(afterOf(name).flat());
    for (const found of earlier) for (const next of afterOf(found).flat()) earlier.add(next);
    for (const found of earlier) later.set(found, [...(later.get(found) ?? []), name]);
  }
  return (name) => {
    const all = own.get(name) ?? [];
    const matches = all.flatMap((rule) => (rule.matches ? [inFixedOrder(readSchema(rule.matches))] : []));
    return { all, matches, after: afterOf(name), before: later.get(name) ?? [] };
  };
}

/** The tool with a schema that allows only what its rules do. Values are drawn from that, and no model is sent it. */
export function withinRules(tool: WorldTool): WorldTool {
  const { schema, rules } = tool;
  if (rules.matches.length === 0 || schema.allOf?.includes(itemAt(rules.matches, 0))) return tool;
  return { ...tool, schema: { ...schema, allOf: [...(schema.allOf ?? []), ...rules.matches] } };
}

/** The world's user. A tool that a rule accepts in the place of their check is such a check too. */
export function userOf({ user, rules = [] }: DeclaredWorld): DeclaredWorld["user"] {
  const named = [user?.identifiedBy ?? []].flat();
  const alike = rules.flatMap(groupsBefore).filter((group) => group.some((name) => named.includes(name)));
  const all = distinct([...named, ...alike.flat()]);
  return user && all.length > named.length ? { ...user, identifiedBy: all } : user;
}
