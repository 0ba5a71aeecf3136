import { isAbsolute, join } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../../core/base/input-error.js";
import { suggestion } from "../../core/base/nearest.js";
import { readTool, type FoundTool, type Tool } from "../../core/schema/tools.js";
import { placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";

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

export type Found = FoundTool & { document: Document };

/** Only the tools that are kept are read, so `exclude` is a way round one whose schema cannot be used.
 * A tool that an included one cannot be called without comes along. */
export function selectTools(
  found: Found[],
  patterns: Pick<SuiteFile, "include" | "exclude" | "readOnly">,
  file: string,
  neededBy: (name: string) => string[] = () => [],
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
  const wanted = new Set(names.filter((name) => (!patterns.include?.length || included(name)) && !excluded(name)));
  for (const name of wanted) for (const needed of neededBy(name)) if (!excluded(needed)) wanted.add(needed);
  const kept = found.filter(({ name }) => wanted.has(name));
  if (kept.length === 0) throw new InputError(`${file}: no tool is left to test.`);
  const seen = new Map<string, Found>();
  return kept.map((tool) => {
    const { document, parametersAt } = tool;
    const twin = seen.get(tool.name);
    if (twin)
      throw new InputError(
        `${placeIn(document, tool.at)}: a tool named ${tool.name} also stands at ${placeIn(twin.document, twin.at)}. Rename one, or leave its source out.`,
      );
    seen.set(tool.name, tool);
    const read = at(
      () => placeIn(document, parametersAt),
      () => readTool(readOnly(tool.name) ? { ...tool, readOnly: true } : tool),
    );
    return { ...read, refusalOf: document.validators?.get(tool.name), document, at: tool.at, parametersAt };
  });
}
