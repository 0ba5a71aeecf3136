import { Environment, serialize, type ASTNode } from "@marcbachmann/cel-js";
import { groupBy } from "../base/group-by.js";
import { messageOf } from "../base/input-error.js";
import { itemAt } from "../base/item-at.js";
import { isObject, type Json } from "../base/json.js";
import { limits } from "../base/limits.js";
import { byText, once } from "../base/memoized.js";
import { instantOf, isMoment, writtenLike } from "../base/moments.js";

// Expressions are CEL. This file passes JSON in and out of it.

export type Variables = Record<string, Json | undefined>;

const arithmetic: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

/** JSON has one type of number and CEL two. Every number of a row is a double, and a whole literal mixes with it. */
const environment = once(() => {
  const cel = new Environment({
    unlistedVariablesAreDyn: true,
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: limits.expressionNodes },
  });
  for (const [sign, compute] of Object.entries(arithmetic)) {
    const mixed = (a: number | bigint, b: number | bigint): number => compute(Number(a), Number(b));
    cel.registerOperator(`double ${sign} int: double`, mixed).registerOperator(`int ${sign} double: double`, mixed);
  }
  return cel.registerOperator("double % double: double", (a: number, b: number) => a % b);
});

/** It throws where the text is no expression. */
export const parsed = byText((expression) => environment().parse(expression));

/** By variable, the fields that an expression reads. There are none where it reads the whole. Only those need converting. */
const fieldsReadBy = byText((expression): [name: string, fields?: string[]][] =>
  groupBy(namesIn(expression), ([name = ""]) => name).map((chains) => {
    const fields = chains.flatMap(([, field]) => field ?? []);
    return [itemAt(chains[0], 0), fields.length === chains.length ? fields : undefined];
  }),
);

function intoCel(value: Json | undefined, now: string | undefined, fields?: string[]): unknown {
  if (typeof value === "string") return isMoment(value) ? new Date(instantOf(value, now)) : value;
  if (Array.isArray(value)) return value.map((item) => intoCel(item, now));
  if (!isObject(value)) return value;
  const keys = fields?.filter((key) => Object.hasOwn(value, key)) ?? Object.keys(value);
  return new Map(keys.map((key) => [key, intoCel(value[key], now)]));
}

function outOfCel(value: unknown, now: string | undefined): Json {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof Date) return writtenLike(now ?? "2000-01-01T00:00:00Z", value.getTime(), now);
  if (Array.isArray(value)) return value.map((item) => outOfCel(item, now));
  if (typeof value !== "object" || value === null) return value as Json;
  const entries = value instanceof Map ? [...(value as Map<string, unknown>)] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, member]) => [key, outOfCel(member, now)]));
}

/** The value, or else why there is none: a variable or a field that is not there, say. */
export function outcomeOf(
  expression: string,
  variables: Variables,
  { now }: { now?: string },
): { value: Json } | { problem: string; isOfTypes: boolean } {
  try {
    const context = new Map<string, unknown>();
    for (const [name, fields] of fieldsReadBy(expression)) {
      const value = name === "now" && !Object.hasOwn(variables, name) ? now : variables[name];
      if (value !== undefined) context.set(name, intoCel(value, now, fields));
    }
    return { value: outOfCel(parsed(expression)(context), now) };
  } catch (error) {
    const { summary = messageOf(error), code = "" } = error as { summary?: string; code?: string };
    return { problem: summary, isOfTypes: code.includes("overload") };
  }
}

export function evaluate(expression: string, variables: Variables, world: { now?: string }): Json | undefined {
  const outcome = outcomeOf(expression, variables, world);
  return "value" in outcome ? outcome.value : undefined;
}

/** `undefined` where a fact that it needs is missing. */
export function holds(expression: string, variables: Variables, world: { now?: string }): boolean | undefined {
  const value = evaluate(expression, variables, world);
  return typeof value === "boolean" ? value : undefined;
}

function isNode(value: unknown): value is ASTNode {
  return typeof value === "object" && value !== null && "op" in value;
}

const childrenOf = ({ args }: ASTNode): ASTNode[] => [args].flat(3).filter(isNode);

/** The parts of an expression that `&&` joins, each as it is written. */
export const clausesOf = byText((expression): string[] => {
  const split = (node: ASTNode): string[] => (node.op === "&&" ? childrenOf(node).flatMap(split) : [serialize(node)]);
  return split(parsed(expression).ast);
});

const bindsVariable = /^(all|exists|exists_one|map|filter)$/;

/** The variables that an expression reads, each with the fields that follow it: `["invoice", "paid_cents"]`. */
export function namesIn(expression: string): string[][] {
  function chainOf(node: ASTNode): string[] | undefined {
    if (node.op === "id") return [node.args];
    const outer = node.op === "." ? chainOf(node.args[0]) : undefined;
    return outer && node.op === "." ? [...outer, node.args[1]] : undefined;
  }
  function collect(node: ASTNode, bound: string[]): string[][] {
    const chain = chainOf(node);
    if (chain) return bound.includes(itemAt(chain, 0)) ? [] : [chain];
    const own = node.op === "rcall" && bindsVariable.test(node.args[0]) ? node.args[2][0] : undefined;
    const inner = own?.op === "id" ? [...bound, own.args] : bound;
    return childrenOf(node).flatMap((part) => collect(part, inner));
  }
  return collect(parsed(expression).ast, []);
}

/** The texts and numbers that stand in an expression. */
export function literalsIn(expression: string): Json[] {
  const collect = (node: ASTNode): Json[] =>
    node.op === "value" ? [outOfCel(node.args, undefined)] : childrenOf(node).flatMap(collect);
  return collect(parsed(expression).ast);
}

const isLoop = (node: ASTNode): boolean =>
  node.op === "rcall" && (bindsVariable.test(node.args[0]) || node.args[0] === "bind");

const nodesOf = (node: ASTNode): ASTNode[] => [node, ...childrenOf(node).flatMap(nodesOf)];

/** Each loop within another multiplies the work, and each after another can double a list. */
function isTooCostly(root: ASTNode): boolean {
  const depthOf = (node: ASTNode): number => {
    const [receiver, ...inner] = childrenOf(node).map(depthOf);
    return Math.max(receiver ?? 0, ...inner.map((depth) => depth + Number(isLoop(node))), Number(isLoop(node)));
  };
  return nodesOf(root).filter(isLoop).length > limits.expressionLoops || depthOf(root) > 2;
}

/** No bound holds for the time that a regular expression takes. */
export function usesPattern(expression: string): boolean {
  return nodesOf(parsed(expression).ast).some(
    (node) => (node.op === "rcall" || node.op === "call") && node.args[0] === "matches",
  );
}

export function syntaxProblemOf(expression: string): string | undefined {
  try {
    if (isTooCostly(parsed(expression).ast))
      return `it has more than ${limits.expressionLoops} loops, or more than two within each other`;
    const { error } = parsed(expression).check();
    return error && ((error as { summary?: string }).summary ?? error.message);
  } catch (error) {
    return (error as { summary?: string }).summary ?? messageOf(error);
  }
}
