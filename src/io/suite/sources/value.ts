import { resolve } from "node:path";
import { InputError } from "../../../core/base/input-error.js";
import { oversize } from "../../../core/base/json.js";
import { child } from "../../../core/base/pointer.js";
import { functionName, type GivenFunctions } from "../../../core/domain/suite.js";
import { libraryToolsIn, schemasAsTools, toolsBeyondJson } from "../../../core/schema/library-tools.js";
import { documentOf, type Document } from "../document.js";
import { exportedValue } from "../modules/import.js";
import { plainToolsOf, validatorsOf } from "../modules/tools.js";

const takesFunction = /^(\/backend(\/module)?|\/models\/\d+\/agent|(\/cases\/\d+)?\/results)$/;

/** The value with a name in each function's place. JSON would drop a function, and the run would pass without it. */
function withFunctionsNamed(value: unknown, pointer: string, functions: GivenFunctions): unknown {
  if (typeof value === "function") {
    if (!takesFunction.test(pointer))
      throw new InputError(
        `The suite has a function at ${pointer}. Only "tools", "backend", "results" and a model's "agent" may be functions.`,
      );
    functions[functionName(pointer)] = value;
    return functionName(pointer);
  }
  const named = (inner: unknown, key: string | number): unknown =>
    withFunctionsNamed(inner, child(pointer, key), functions);
  if (Array.isArray(value)) return value.map(named);
  if (typeof value !== "object" || value === null || "toJSON" in value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, named(inner, key)]));
}

/** A list may mix a library's objects with paths and servers. */
async function plainTools(written: unknown): Promise<Pick<Document, "validators"> & { tools: unknown }> {
  const entries: unknown[] = Array.isArray(written) ? written : [written];
  const found = entries.map(toolsBeyondJson);
  if (found.flat().length === 0) return { tools: written };
  const parent = resolve("package.json");
  const plain = await Promise.all(
    found.map((tools, index) => (tools.length > 0 ? plainToolsOf(tools, parent) : [entries[index]])),
  );
  return { tools: plain.flat(), validators: validatorsOf(found.flat()) };
}

/** A suite that a program gives as a value, or only its tools. They may be a library's objects, or a function that returns them. */
export async function readSuiteValue(given: object): Promise<Document> {
  const isAgent = Object.getPrototypeOf(given) !== Object.prototype;
  const isOnlyTools =
    isAgent || (!("tools" in given) && [...libraryToolsIn(given), ...schemasAsTools(given)].length > 0);
  const written: Record<string, unknown> = isOnlyTools ? { tools: given } : { ...given };
  const { tools, validators } = await plainTools(await exportedValue(written, "tools", "The suite"));
  const suite = { ...written, tools };
  const tooLarge = oversize(suite);
  if (tooLarge) throw new InputError(`The suite ${tooLarge}.`);
  const functions: GivenFunctions = {};
  return { ...documentOf(withFunctionsNamed(suite, "", functions)), validators, functions };
}
