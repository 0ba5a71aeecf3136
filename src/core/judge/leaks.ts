import { equal, isObject, parseJson, type Json } from "../base/json.js";
import { callOpening } from "./call-markup.js";
import type { Call } from "./call.js";

export function nameIn(text: string): string {
  return /(?:"name"\s{0,9}:\s{0,9}"|<function=|name="|functions\.)([\w.:/-]{1,200})/.exec(text)?.[1] ?? "";
}

function withoutNamespace(name: string): string {
  return name.replace(/^(functions|default_api)\./, "");
}

interface Written {
  name: string;
  text: string;
  amidProse?: Call["amidProse"];
}

function callsInJson(value: Json | undefined, names: string[]): Written[] {
  if (Array.isArray(value)) return value.flatMap((entry) => callsInJson(entry, names));
  if (!isObject(value)) return [];
  const wrapped =
    value.tool_calls ??
    value.tool_call ??
    value.tool_uses ??
    value.function_call ??
    (isObject(value.function) ? value.function : undefined);
  if (wrapped) return callsInJson(wrapped, names);
  const written = value.name ?? value.tool ?? value.tool_name ?? value.function ?? value.recipient_name ?? value.action;
  if (typeof written !== "string") return [];
  const name = withoutNamespace(written);
  const isAboutCall =
    (value.description ?? value.error) !== undefined || (value.status !== undefined && value.name === undefined);
  const loose =
    value.parameters ?? value.args ?? value.input ?? value.action_input ?? (isAboutCall ? undefined : value);
  const given = value.arguments ?? (names.includes(name) ? loose : undefined);
  // A model that quotes a tool's definition has not called it.
  if (given === undefined || (isObject(given) && given.type === "object" && given.properties)) return [];
  return [{ name, text: typeof given === "string" ? given : JSON.stringify(given) }];
}

/** The JSON in a text, and what stands before and after it. */
function jsonIn(text: string): { value: Json | undefined; before: string; after: string } {
  const start = text.search(/\[\s{0,20}\{|\{/);
  if (start < 0) return { value: undefined, before: text, after: "" };
  const closing = text.lastIndexOf(text[start] === "[" ? "]" : "}");
  const end = closing < start ? text.length : closing + 1;
  const json = text.slice(start, end);
  // Calls may follow each other with nothing but a line break or a fence between them, and in Python's quotes.
  const listed = `[${json.replace(/\}[\s;]{0,19}(```\s{0,9}```\w{0,9}\s{0,9})?\{/g, "},{")}]`;
  const value = parseJson(json) ?? parseJson(listed) ?? parseJson(listed.replaceAll("'", '"'));
  return { value, before: text.slice(0, start), after: text.slice(end) };
}

/** No language says why it declines, and brings in an example, in fewer characters. */
const longestBriefRemark = 40;

/**
 * Where a written call stands in its reply. This goes by layout and punctuation alone, and so holds in any language.
 * A call is only `shown` where a sentence runs on past it, a question leads up to it, or an explanation is all round it.
 */
function placeAmid(before: string, after: string): Call["amidProse"] | "alone" | "shown" {
  const lead = before
    .trimEnd()
    .replace(/`{1,3}\w{0,20}$/, "")
    .trim();
  const rest = after.replace(/^\s{0,20}`{1,3}/, "");
  if (lead === "" && rest.trim() === "") return "alone";
  if (/^[^\n]*\S/.test(rest.replace(/^\.(?=\s*$)/, "")) || /[?？؟]/.test(lead)) return "shown";
  const isBrief = lead.length <= longestBriefRemark && !/[.!。！](?!$)/.test(lead);
  if (/^\.?$/.test(rest.trim())) return isBrief ? "brief" : "explanation";
  return isBrief && !/[:：]$/.test(lead) ? "brief" : "shown";
}

function placed(calls: Written[], before: string, after: string): Written[] {
  const place = placeAmid(before, after);
  if (place === "shown") return [];
  return place === "alone" ? calls : calls.map((call) => ({ ...call, amidProse: place }));
}

function inMarkup(text: string, names: string[]): Written[] {
  const opening = callOpening.exec(text);
  if (!opening) return [];
  const rest = text.slice(opening.index);
  const calls = rest.split(callOpening).flatMap((part) => callsInJson(jsonIn(part).value, names));
  // A model that means to call does not put its own markup into a code block.
  const before = text.slice(0, opening.index);
  const isInFence = before.split("```").length % 2 === 0;
  if (calls.length)
    return isInFence
      ? placed(calls, before, rest.slice(rest.includes("```") ? rest.indexOf("```") : rest.length))
      : calls;
  // Prose may speak of the markup. A call has its brackets or its next tag close behind.
  const head = rest.slice(0, 200);
  const isCall =
    opening.index === 0 ||
    (text[opening.index - 1] !== "`" && /^\s*[\w.:=/"-]*\s*[{([<>]/.test(head.slice(opening[0].length)));
  return isCall ? [{ name: nameIn(head) || (names.find((known) => head.includes(known)) ?? ""), text: rest }] : [];
}

function asJson(text: string, names: string[]): Written[] {
  const { value, before, after } = jsonIn(text);
  const standsAlone = placeAmid(before, after) === "alone";
  if (value === undefined) return standsAlone && names.includes(nameIn(text)) ? [{ name: nameIn(text), text }] : [];
  return placed(
    callsInJson(value, names).filter(({ name }) => standsAlone || names.includes(name)),
    before,
    after,
  );
}

/** A function call; a name and then its arguments, bare or as ReAct has them; a tag with the tool's name. */
const codeForms = [
  /^(?:\[|print\()?([\w.-]{1,200})\((?:\)\)?|\s{0,9}(?:\w{1,99} ?=|["'{])[^]*\))\]?;?$/m,
  /^(?:Action: |call:)?([\w.-]{1,200})\s{0,9}(?:Action Input: )?\{[^]*\}$/m,
  /^<([\w.-]{1,200})>[^]*<\/\1>$/m,
];

function asCode(text: string, names: string[]): Written[] {
  const head = text.slice(0, 20_000);
  const match = codeForms.map((form) => form.exec(head)).find(Boolean);
  const name = match?.[1] && withoutNamespace(match[1]);
  if (!match || !name || !names.includes(name)) return [];
  return placed([{ name, text: match[0] }], text.slice(0, match.index), text.slice(match.index + match[0].length));
}

export function leaked({ name, text, amidProse }: Written): Call {
  const reason = "The call was written into the text of the reply. Expected it as a tool call.";
  return { name, arguments: text, undelivered: { kind: "leaked", reason }, ...(amidProse && { amidProse }) };
}

/** The calls that stand in a reply's text, where no program would find them. */
export function leakedCalls(text: string, names: string[]): Call[] {
  const found = [inMarkup, asJson, asCode].map((read) => read(text, names)).find((calls) => calls.length);
  return found?.map(leaked) ?? [];
}

/** Thinking is full of drafts, so there only the model's own markup counts, or a call with nothing around it. */
export function leakedInThinking(thinking: string, names: string[]): Call[] {
  return leakedCalls(thinking, names).filter(({ name, amidProse }) => names.includes(name) && !amidProse);
}

/** Beside calls that arrived, only markup counts, and not where the server has left in it a call that it did pass on. */
export function leakedBeside(delivered: Call[], text: string, names: string[]): Call[] {
  const isEcho = (written: Written): boolean => {
    const value = parseJson(written.text);
    return delivered.some(
      (call) => call.name === written.name && (value === undefined || equal(value, parseJson(call.arguments || "{}"))),
    );
  };
  return text
    ? inMarkup(text, names)
        .filter((written) => written.name && !isEcho(written))
        .map(leaked)
    : [];
}
