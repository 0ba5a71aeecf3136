import { isAbsolute, join } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../../core/base/input-error.js";
import { isObject, type Json } from "../../core/base/json.js";
import { child, valueAt } from "../../core/base/pointer.js";
import type { Environment } from "../../core/base/secrets.js";
import { findTools, readTool, type FoundTool, type Tool } from "../../core/schema/tools.js";
import { placeIn, readDocument, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { suggestion } from "./nearest.js";

/** A tool with the place that it was read from. */
export interface SourcedTool extends Tool {
  document: Document;
  at: string;
  parametersAt: string;
}

export function isModule(file: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(file);
}

export function relativeTo(folder: string, path: string): string {
  return isAbsolute(path) ? path : join(folder, path);
}

/** Puts the place before a message that has none. */
export function at<T>(place: () => string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place()}: ${error.message}`) : error;
  }
}

type Found = FoundTool & { document: Document };

export function toolsIn(document: Document, pointer = ""): Found[] {
  const found = at(
    () => document.file,
    () => findTools(valueAt(document.value, pointer) ?? null, pointer),
  );
  if (found.length === 0) {
    throw new InputError(
      `${placeIn(document, pointer)}: no tools were found. Expected a list of tools, each with a "name" and its "parameters" or "inputSchema".`,
    );
  }
  return found.map((tool) => ({ ...tool, document }));
}

/** The libraries for modules and servers are slow to load, so each is loaded only where it is needed. */
export async function readSource(path: string, env: Environment): Promise<Document> {
  if (/^https?:\/\//.test(path)) return (await import("./sources/mcp.js")).readMcpServer({ url: path }, ".", env);
  return isModule(path) ? (await import("./sources/module.js")).readToolModule(path) : readDocument(path);
}

/** The tools that a suite's `tools` names or holds. */
export async function toolsOfSuite(suite: Document, folder: string, env: Environment): Promise<Found[]> {
  const written = valueAt(suite.value, "/tools") ?? null;
  const entries: [Json, string][] = Array.isArray(written)
    ? written.map((entry, index) => [entry, child("/tools", index)])
    : [[written, "/tools"]];
  const found: Found[] = [];
  for (const [entry, pointer] of entries) {
    if (typeof entry === "string")
      found.push(...toolsIn(await readSource(/^https?:/.test(entry) ? entry : relativeTo(folder, entry), env)));
    else if (isObject(entry) && entry.mcp !== undefined) {
      const [{ readMcpServer }, { mcpFormat }, { validated }] = await Promise.all([
        import("./sources/mcp.js"),
        import("./format.js"),
        import("./validate.js"),
      ]);
      found.push(...toolsIn(await readMcpServer(validated(mcpFormat, suite, `${pointer}/mcp`), folder, env)));
    } else found.push(...toolsIn(suite, pointer));
  }
  return found;
}

/** Only the tools that are kept are read, so `exclude` is a way round one whose schema cannot be used. */
export function selectTools(
  found: Found[],
  patterns: Pick<SuiteFile, "include" | "exclude" | "readOnly">,
  file: string,
): SourcedTool[] {
  const names = found.map(({ name }) => name);
  const matcher = (key: keyof typeof patterns): ((name: string) => boolean) => {
    const matchers = [patterns[key] ?? []].flat().map((pattern) => {
      const matches = picomatch(pattern, { bash: true, dot: true });
      if (key === "exclude" || names.some((name) => matches(name))) return matches;
      throw new InputError(`${file}: "${pattern}" in "${key}" matches no tool. ${suggestion(pattern, names)}`);
    });
    return (name) => matchers.some((matches) => matches(name));
  };
  const [included, excluded, readOnly] = [matcher("include"), matcher("exclude"), matcher("readOnly")];
  const kept = found.filter(({ name }) => (!patterns.include?.length || included(name)) && !excluded(name));
  if (kept.length === 0) throw new InputError(`${file}: no tool is left to test.`);
  const seen = new Map<string, Found>();
  return kept.map((tool) => {
    const { document, parametersAt } = tool;
    const twin = seen.get(tool.name);
    if (twin)
      throw new InputError(
        `${placeIn(document, tool.at)}: a tool named ${tool.name} also stands at ${placeIn(twin.document, twin.at)}. Rename one.`,
      );
    seen.set(tool.name, tool);
    const read = at(
      () => placeIn(document, parametersAt),
      () => readTool(readOnly(tool.name) ? { ...tool, readOnly: true } : tool),
    );
    return { ...read, document, at: tool.at, parametersAt };
  });
}
