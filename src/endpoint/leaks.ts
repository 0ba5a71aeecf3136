import { isObject, parseJson, type Json } from "../schema/json.js";
import type { ReceivedCall } from "./reply.js";

/** How the model families open a call in their own markup. */
const markup =
  /<(?:\w+:)?(?:tool_call|toolcall|function_calls?|tool_use|start_function_call)s?>|<function[= ]|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|<\|(?:python_tag|tool_call\w{0,20}|action_start)\|?>|<｜(?:tool▁call|DSML)|to=functions\.|```tool_(?:code|call)|\bfunctools\[/i;

export function nameIn(text: string): string {
  return /(?:"name"\s{0,9}:\s{0,9}"|<function=|name="|functions\.)([\w.:/-]{1,200})/.exec(text)?.[1] ?? "";
}

function callsInJson(value: Json | undefined, names: string[]): { name: string; text: string }[] {
  if (Array.isArray(value)) return value.flatMap((entry) => callsInJson(entry, names));
  if (!isObject(value)) return [];
  const wrapped =
    value.tool_calls ??
    value.tool_call ??
    value.function_call ??
    (isObject(value.function) ? value.function : undefined);
  if (wrapped) return callsInJson(wrapped, names);
  const name = value.name ?? value.tool ?? value.tool_name ?? value.function;
  if (typeof name !== "string") return [];
  const given = value.arguments ?? (names.includes(name) ? (value.parameters ?? value.args ?? value.input) : undefined);
  // A model that quotes a tool's definition has not called it.
  if (given === undefined || (isObject(given) && given.type === "object" && given.properties)) return [];
  return [{ name, text: typeof given === "string" ? given : JSON.stringify(given) }];
}

function jsonIn(text: string): { value: Json | undefined; prose: string } {
  const start = text.search(/\[\s{0,20}\{|\{/);
  const end = text.lastIndexOf(text[start] === "[" ? "]" : "}") + 1;
  return start < 0
    ? { value: undefined, prose: text }
    : { value: parseJson(text.slice(start, end)), prose: text.slice(0, start) + text.slice(end) };
}

function found(text: string, names: string[]): { name: string; text: string }[] {
  const opening = markup.exec(text);
  if (opening) {
    const rest = text.slice(opening.index);
    const calls = rest.split(markup).flatMap((part) => callsInJson(jsonIn(part).value, names));
    if (calls.length) return calls;
    const head = rest.slice(0, 200);
    const name = nameIn(head) || names.find((known) => head.includes(known));
    // Prose that only speaks of the markup, in backticks or with no call after it, is no call.
    if (text[opening.index - 1] !== "`" && (name || opening.index === 0)) return [{ name: name ?? "", text: rest }];
  }
  // Amid prose, a call that the model shows while it asks something is a proposal.
  const { value, prose } = jsonIn(text);
  const standsAlone = /^(```\w*)?\s*(```)?$/.test(prose.trim());
  const calls = callsInJson(value, names).filter(
    ({ name }) => standsAlone || (names.includes(name) && !/[?？]|\b(example|could|would|once|if you)\b/i.test(prose)),
  );
  if (calls.length) return calls;
  const bare = text.replace(/^```\w*|```$/g, "").trim();
  const name =
    /^\[?([\w.-]{1,200})\(/.exec(bare)?.[1] ??
    (/^\[?\s{0,9}\{\s{0,9}"name"/.test(bare) && value === undefined ? nameIn(bare) : "");
  return names.includes(name) && /[)\]}]$/.test(bare) ? [{ name, text: bare }] : [];
}

/** The calls that stand in a reply's text, where no program would find them. */
export function leakedCalls(text: string, names: string[]): ReceivedCall[] {
  const reason = "The call was written into the text of the reply. Expected it as a tool call.";
  return found(text, names).map(({ name, text: written }) => ({
    name,
    arguments: written,
    undelivered: { kind: "leaked", reason },
  }));
}
