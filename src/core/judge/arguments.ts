import { visit } from "jsonc-parser";
import { brief, isObject, oversize, parseJson, type JsonObject } from "../base/json.js";
import { limits } from "../base/limits.js";
import { Undecidable } from "../schema/pattern.js";

/** The arguments, or why they are not one JSON object. Empty text is `{}`: gateways send it for a call without any. */
export function parseArguments(text: string): { value: JsonObject } | { problem: string } {
  if (text.length > limits.argumentCharacters) {
    throw new Undecidable(`the arguments are longer than ${limits.argumentCharacters} characters`);
  }
  const value = text.trim() === "" ? {} : parseJson(text);
  if (value === undefined) return { problem: `The arguments are not valid JSON: ${brief(text, 400)}` };
  const tooLarge = oversize(value);
  if (tooLarge) throw new Undecidable(`the arguments' JSON ${tooLarge}`);
  if (!isObject(value)) return { problem: `The arguments are not an object: ${brief(value, 400)}` };
  const repeated = repeatedKey(text, value);
  return repeated === undefined ? { value } : { problem: `The key ${brief(repeated)} is given twice` };
}

/** JSON.parse keeps the last of two equal keys and other parsers the first, so such a call has no one meaning. */
function repeatedKey(text: string, value: JsonObject): string | undefined {
  const colons = (json: string): number => json.split(":").length;
  if (!text.includes("\\u") && colons(text) === colons(JSON.stringify(value))) return undefined;
  const open: Set<string>[] = [];
  let repeated: string | undefined;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key) {
      if (open.at(-1)?.has(key)) repeated ??= key;
      open.at(-1)?.add(key);
    },
  });
  return repeated;
}
