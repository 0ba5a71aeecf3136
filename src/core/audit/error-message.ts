// What an error says, apart from the values that differ each time.
import { isObject, oversize, parseJson, type Json } from "../base/json.js";
import { isIdName } from "../base/names.js";
import { leavesOf, nameAt } from "../base/pointer.js";
import { parsePythonJson } from "../base/python-json.js";
import { unwrappedResult } from "../base/result-text.js";
import { asPattern } from "../base/text.js";

const messageKeys = [
  "error",
  "errors",
  "loc",
  "message",
  "msg",
  "detail",
  "error_description",
  "reason",
  "stderr",
  "output",
];

/** All that its members say, since one may have only a code and the next the cause. */
function messagesIn(value: Json | undefined): string[] {
  if (typeof value === "string") return value ? [value] : [];
  if (Array.isArray(value))
    return value.every((item) => typeof item === "string") ? messagesIn(value.join(" ")) : messagesIn(value[0]);
  return isObject(value) ? messageKeys.flatMap((key) => messagesIn(value[key])) : [];
}

/** An error in JSON, perhaps after a few words. Where it has none of the usual keys, all its texts but its IDs say what it is. */
function sayingOf(text: string): string {
  const start = /^[^{\n]{0,80}(?=\{)/.exec(text.trimStart())?.[0];
  const parsed = start === undefined ? undefined : parsePythonJson(text.trimStart().slice(start.length));
  if (parsed === undefined || oversize(parsed)) return text;
  const usual = messagesIn(parsed);
  const texts = leavesOf(parsed).flatMap(([path, own]) =>
    typeof own === "string" && own && !isIdName(nameAt(path)) ? [own] : [],
  );
  return start + ((usual.length > 0 ? usual : texts).join(": ") || JSON.stringify(parsed));
}

/** Pydantic puts the field and the reason under its heading, and then the value that it got. */
const validationError = /(validation errors? for .*)\n(\S.*)\n\s+(.*?)(?: \[type=.*)?$/m;

/** Coding agents put these before the output of every command. */
const shellHeader = /^(Exit code:? \d+|Wall time: .*|Total output lines: \d+|Output:)\s*$/;

/** Without its wrapping, its request's ID and its stack. */
export function messageOfError(result: string): string {
  const said = sayingOf(unwrappedResult(result).text).replace(validationError, "$1: $2: $3");
  const all = said
    .replace(/<\/?tool_use_error>/g, "")
    .split("\n")
    .filter((line) => line.trim() !== "");
  const telling = all.filter((line) => !shellHeader.test(line));
  const lines = telling.length > 0 ? telling : all;
  // Python ends a traceback with the cause. Elsewhere it comes first, unless that line only leads to it.
  const cause = said.includes("Traceback (most recent call last)")
    ? lines.slice(-1)
    : lines.slice(0, /(:|\d)\s*$/.test(lines[0] ?? "") ? 2 : 1);
  return cause.map((line) => line.trim()).join(" ") || "(no message)";
}

/** A word with a digit, an address or a path, but not the status of HTTP, which tells one error from another. */
const value =
  /(?<!\b(?:error|status|http|code)\W{0,3}(?=[45]\d\d\b))(?<![\p{L}\d#$_@/\\.-])[\p{L}#$_.-]*(?:[\d@]|[/\\]\S*?[/\\.])(?:[\p{L}\d_@/\\%+-]|[.:,](?=[\p{L}\d]))*/giu;

/** "Order A-17 not found" and "Order B-2 not found" are both "Order * not found". `given` are the call's arguments. */
export function templateOf(message: string, given: string): string {
  const parsed = parseJson(given) ?? null;
  const echoed = (oversize(parsed) ? [] : leavesOf(parsed))
    .flatMap(([, own]) => (typeof own === "string" && own.length >= 3 && message.includes(own) ? [own] : []))
    .sort((a, b) => b.length - a.length);
  const ofCall = new RegExp(`(?<![\\p{L}\\d])(?:${echoed.map(asPattern).join("|")})(?![\\p{L}\\d])`, "gu");
  const general = echoed.length > 0 ? message.replace(ofCall, "*") : message;
  return general.replace(value, "*").replace(/\*(?:[\s,'"]*\*)+/g, "*");
}
