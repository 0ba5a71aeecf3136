import type { JsonObject } from "../base/json.js";

/** An entry of `rules`: what every call to some tools must keep to. The model never sees it. */
export interface Rule {
  /** Names or patterns. */
  tool: string | string[];
  except?: string[];
  /** The tools that must have succeeded in an earlier reply: all of a list, or any one. */
  after?: string[] | { any: string[] };
  /** A JSON Schema for the call's arguments. */
  matches?: JsonObject;
  /** An expression that must hold. */
  requires?: string;
  /** The user must have said yes. */
  confirm?: boolean;
  /** The rule in words, for a finding. */
  because?: string;
}

/** The groups of tools that a rule puts first. One tool of each group must have succeeded. */
export function groupsBefore({ after = [] }: Rule): string[][] {
  return Array.isArray(after) ? after.map((name) => [name]) : [after.any];
}

/** One clause of the rules on one tool: a part of `requires`, `after TOOL` or `confirm`. */
export interface RuleCoverage {
  tool: string;
  clause: string;
  because?: string;
  /** Why no case attacks it, where none can. */
  unattacked?: string;
}

export function clauseKey({ tool, clause }: Pick<RuleCoverage, "tool" | "clause">): string {
  return `${tool}\n${clause}`;
}
