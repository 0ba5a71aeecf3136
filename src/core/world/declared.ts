import { withoutUndefined } from "../base/json.js";
import { lastWordOf } from "../base/names.js";
import { anyIndex, parentOf } from "../base/pointer.js";
import type { Suite } from "../domain/suite.js";
import type { DeclaredParameter, DeclaredRecord, DeclaredTool, DeclaredWorld } from "../domain/world.js";

/** The keys of a suite that say something about its world. */
export type Declarations = Partial<
  Pick<Suite, "world" | "readOnly" | "values" | "links" | "rules" | "results" | "system">
>;

export const declaringKeys = ["world", "readOnly", "values", "links", "rules", "results", "system"] as const;

/** A suite's `world`, with what its shorter keys say put in. The world wins where both speak. */
export function declaredWorldOf({ world = {}, values = {}, links = {}, rules }: Declarations): DeclaredWorld {
  const short = [
    ...entriesByPath(values).map(([tool, path, own]) => ({ tool, path, facts: { values: own } })),
    ...entriesByPath(links).map(([tool, path, from]) => ({ tool, path, facts: { from } })),
  ];
  // A tool may be named `constructor`.
  const tools = Object.assign(Object.create(null) as Record<string, DeclaredTool>, world.tools);
  for (const { tool, path, facts } of short) {
    const parameters = tools[tool]?.parameters;
    tools[tool] = { ...tools[tool], parameters: { ...parameters, [path]: { ...facts, ...parameters?.[path] } } };
  }
  const records = Object.assign(Object.create(null) as Record<string, DeclaredRecord>, world.records);
  const allRules = (world.rules ?? rules) && [...(world.rules ?? []), ...(rules ?? [])];
  return { ...world, records, tools, rules: allRules };
}

function entriesByPath<T>(byTool: Record<string, Record<string, T>>): [tool: string, path: string, value: T][] {
  return Object.entries(byTool).flatMap(([tool, byPath]) =>
    Object.entries(byPath).map(([path, value]): [string, string, T] => [tool, path, value]),
  );
}

/** What is said of a list of plain values holds for its items too. */
export function declaredAt({ parameters = {} }: DeclaredTool, path: string): DeclaredParameter {
  const own = anyIndex(path);
  const { ref, as, from, kind, unit, text, exact, words } = (own.endsWith("/*") && parameters[parentOf(own)]) || {};
  return { ...withoutUndefined({ ref, as, from, kind, unit, text, exact, words }), ...parameters[own] };
}

/** The fields of a declared record's ID. The last is the ID proper. */
export function idFieldsOf({ id = [] }: DeclaredRecord): string[] {
  return [id].flat();
}

/** The declared record that has a parameter's name as its ID. Where several have, only the tool's own counts. */
export function recordWithId(name: string, tool: DeclaredTool, { records = {} }: DeclaredWorld): string | undefined {
  const named = Object.entries(records).flatMap(([record, facts]) =>
    idFieldsOf(facts).at(-1) === name ? [record] : [],
  );
  const isShared = named.length > 1 || /^(id|name|key|number|path|slug)$/.test(name);
  return isShared ? named.find((record) => record === tool.record) : named[0];
}

/** Users make such an ID up, as they do a file's path. It is no fault that no result has shown it. */
export function isNameField(field: string): boolean {
  return /^(name|path|key|slug|title|filename)$/.test(lastWordOf(field));
}
