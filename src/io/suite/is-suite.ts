import { isObject, type Json, type JsonObject } from "../../core/base/json.js";
import { nearest } from "./nearest.js";

/** The keys that a suite has, and neither a tools file nor a request does. */
const suiteKeys =
  `models endpoint generate repeats cases wordings guard thresholds minFamilies baseline closeObjects exclude
  readOnly lint`.split(/\s+/);
/** A tools file or a request may have a key of such a name too, with another kind of value. */
const marksSuite: Record<string, (value: Json, file: JsonObject) => boolean> = {
  endpoint: isObject,
  results: isObject,
  known: Array.isArray,
  rules: (value) => Array.isArray(value) && value.some((rule) => isObject(rule) && "tool" in rule),
  system: (value) => isObject(value) && ("file" in value || "module" in value),
  confirm: (value) => typeof value === "string",
  maxTurns: (value) => typeof value === "number",
  // OpenRouter's requests name their fallbacks in `models`, beside `model`.
  models: (_, file) => !("model" in file),
};
/** A request may have these too. */
const sharedKeys = ["system", "seed", "include"];
const requestKeys = ["messages", "input", "contents"];
/** These only look like a suite's keys with a typing mistake. */
const lookAlikes = /^(model|license|links?)$/;

/** `{ file, servers }` or `{ module, export }`, among a suite's `tools`. */
export function namesFile(entry: Json): boolean {
  return isObject(entry) && entry.name === undefined && typeof (entry.file ?? entry.module) === "string";
}

/** Whether a file is a suite, as against a tools file or a logged request, which have `tools` too. */
export function isSuite(value: Json): boolean {
  if (!isObject(value)) return false;
  const keys = Object.keys(value);
  const namesSource = [value.tools ?? []]
    .flat()
    .some((entry) => typeof entry === "string" || (isObject(entry) && "mcp" in entry) || namesFile(entry));
  if (namesSource) return true;
  if (value.tools === undefined) return keys.some((key) => ["models", "endpoint", "thresholds"].includes(key));
  // One of its own keys makes it a suite, whatever else it has. Read as a request, it would lose its gate in silence.
  const isRequest = keys.some((key) => requestKeys.includes(key));
  const isOwnKey = (key: string): boolean =>
    Object.hasOwn(marksSuite, key) ? Boolean(marksSuite[key]?.(value[key] ?? null, value)) : suiteKeys.includes(key);
  if (keys.some(isOwnKey)) return true;
  return (
    !isRequest && keys.some((key) => sharedKeys.includes(key) || (!lookAlikes.test(key) && nearest(key, suiteKeys)))
  );
}
