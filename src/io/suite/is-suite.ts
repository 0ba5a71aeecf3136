import { isObject, type Json, type JsonObject } from "../../core/base/json.js";
import type { SuiteFile } from "./format.js";

/** What else may have each key of a suite. The type sees to it that none is forgotten. */
const alsoIn: Record<keyof SuiteFile, "any file" | "a request" | "nothing"> = {
  $schema: "any file",
  name: "any file",
  tools: "any file",
  system: "a request",
  seed: "a request",
  include: "a request",
  models: "a request",
  endpoint: "a request",
  exclude: "nothing",
  readOnly: "nothing",
  closeObjects: "nothing",
  world: "nothing",
  rules: "nothing",
  generate: "nothing",
  mix: "nothing",
  levels: "nothing",
  values: "nothing",
  links: "nothing",
  repeats: "nothing",
  cases: "nothing",
  wordings: "nothing",
  results: "nothing",
  backend: "nothing",
  confirm: "nothing",
  maxTurns: "nothing",
  known: "nothing",
  guard: "nothing",
  thresholds: "nothing",
  minFamilies: "nothing",
  baseline: "nothing",
  lint: "nothing",
};

const isRequest = (file: JsonObject): boolean => ["messages", "input", "contents"].some((key) => key in file);
const sharerOf = (key: string): string | undefined =>
  Object.hasOwn(alsoIn, key) ? alsoIn[key as keyof SuiteFile] : undefined;

/** `{ file, servers }` or `{ module, export }`, among a suite's `tools`. */
export function namesFile(entry: Json): boolean {
  return isObject(entry) && entry.name === undefined && typeof (entry.file ?? entry.module) === "string";
}

function namesSource(entry: Json): boolean {
  return typeof entry === "string" || (isObject(entry) && "mcp" in entry) || namesFile(entry);
}

/** The key that makes a file a suite. A tools file and a logged request have `tools` too, and no such key. */
export function suiteKeyOf(file: Json): string | undefined {
  if (!isObject(file)) return undefined;
  if (file.tools === undefined) return ["models", "endpoint", "thresholds"].find((key) => key in file);
  if ([file.tools].flat().some(namesSource)) return "tools";
  return Object.keys(file).find(
    (key) => sharerOf(key) === "nothing" || (sharerOf(key) === "a request" && !isRequest(file)),
  );
}

/** The keys beside `tools` that no suite has. One may be a setting that was mistyped. */
export function unusedKeysOf(file: Json): string[] {
  if (!isObject(file) || file.tools === undefined || isRequest(file)) return [];
  return Object.keys(file).filter((key) => sharerOf(key) === undefined);
}
