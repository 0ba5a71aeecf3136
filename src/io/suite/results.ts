import { existsSync } from "node:fs";
import { withDigitsWritten } from "../../core/base/big-integers.js";
import { InputError } from "../../core/base/input-error.js";
import { isObject } from "../../core/base/json.js";
import { suggestion } from "../../core/base/nearest.js";
import { child, valueAt } from "../../core/base/pointer.js";
import type { Results } from "../../core/domain/case.js";
import { isFunctionName } from "../../core/domain/suite.js";
import { bigIntegersAt, placeIn, type Document } from "./document.js";
import { isModule, relativeTo } from "./tools.js";

/** A value of a document as JSON text, with its integers as they are written. */
function exactText(document: Document, pointer: string): string {
  const value = valueAt(document.value, pointer) ?? null;
  if (typeof value === "string") return value;
  return withDigitsWritten(JSON.stringify(value), bigIntegersAt(document, pointer));
}

/** The `results` at a pointer of a suite. `names` are those of its tools. */
export function resultsAt(document: Document, pointer: string, names: string[], folder: string): Results | undefined {
  const written = valueAt(document.value, pointer);
  if (typeof written === "string") {
    const module = relativeTo(folder, written);
    if (isFunctionName(written) || (isModule(module) && existsSync(module))) return { module: written };
    const problem = isModule(module)
      ? `there is no file ${module}`
      : `"${written}" is no JavaScript or TypeScript file`;
    throw new InputError(
      `${placeIn(document, pointer)}: "results" names a module, or has a value for each tool, and ${problem}.`,
    );
  }
  if (!isObject(written)) return undefined;
  const byTool = Object.keys(written).map((tool) => {
    if (names.includes(tool)) return [tool, exactText(document, child(pointer, tool))];
    throw new InputError(
      `${placeIn(document, child(pointer, tool))}: there is no tool "${tool}". ${suggestion(tool, names)}`,
    );
  });
  return { byTool: Object.fromEntries(byTool) as Record<string, string> };
}
