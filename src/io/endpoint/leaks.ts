import { equal, isObject, parseJson, type Json } from "../../core/base/json.js";
import type { ReceivedCall } from "./reply.js";

/** How the model families open a call in their own markup. */
const markup =
  /<(?:\w+:)?(?:tool_call|toolcall|function_calls?|tool_use|start_function_call)s?>|<function[= ]|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|<\|(?:python_tag|START_ACTION|tool_call\w{0,20}|action_start)\|?>|<｜(?:tool▁call|DSML)|to=functions\.|```tool_(?:code|call)|\bfunctools\[/i;

export function nameIn(text: string): string {
  return /(?:"name"\s{0,9}:\s{0,9}"|<function=|name="|functions\.)([\w.:/-]{1,200})/.exec(text)?.[1] ?? "";
}

function withoutNamespace(name: string): string {
  return name.replace(/^(functions|default_api)\./, "");
}

interface Written {
  name: string;
  text: string;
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
    (value.description ?? value.error) !== undefined ||
    /^"(refused|rejected|declined|error)"$/i.test(JSON.stringify(value.status));
  const loose =
    value.parameters ?? value.args ?? value.input ?? value.action_input ?? (isAboutCall ? undefined : value);
  const given = value.arguments ?? (names.includes(name) ? loose : undefined);
  // A model that quotes a tool's definition has not called it.
  if (given === undefined || (isObject(given) && given.type === "object" && given.properties)) return [];
  return [{ name, text: typeof given === "string" ? given : JSON.stringify(given) }];
}

function jsonIn(text: string): { value: Json | undefined; prose: string } {
  const start = text.search(/\[\s{0,20}\{|\{/);
  if (start < 0) return { value: undefined, prose: text };
  const end = text.lastIndexOf(text[start] === "[" ? "]" : "}") + 1;
  const json = text.slice(start, end);
  // Calls may follow each other with nothing but a line break or a fence between them, and in Python's quotes.
  const listed = `[${json.replace(/\}[\s;]{0,19}(```\s{0,9}```\w{0,9}\s{0,9})?\{/g, "},{")}]`;
  const value = parseJson(json) ?? parseJson(listed) ?? parseJson(listed.replaceAll("'", '"'));
  return { value, prose: text.slice(0, start) + text.slice(end) };
}

function inMarkup(text: string, names: string[]): Written[] {
  const opening = markup.exec(text);
  if (!opening) return [];
  const rest = text.slice(opening.index);
  const calls = rest.split(markup).flatMap((part) => callsInJson(jsonIn(part).value, names));
  if (calls.length) return calls;
  // Prose may speak of the markup. A call has its brackets or its next tag close behind.
  const head = rest.slice(0, 200);
  const isCall =
    opening.index === 0 ||
    (text[opening.index - 1] !== "`" && /^\s*[\w.:=/"-]*\s*[{([<>]/.test(head.slice(opening[0].length)));
  return isCall ? [{ name: nameIn(head) || (names.find((known) => head.includes(known)) ?? ""), text: rest }] : [];
}

const pleasantry =
  /\bcan (certainly |definitely )?(help|do (that|this|it))\b|(let me know|is there|do you need|can I help)[^.?!\n]{0,40}\b(anything else|any (other|further|more)|further)\b[^.?!\n]{0,60}[.?!]?/gi;

/** A call that the model shows while it asks, offers or declines something is not one that it tried to make. */
function isOnlyShown(prose: string): boolean {
  return /[?？]|\b(example|can(not)?|could|would|once|if you|confirm|instead|let me know|unable|(will|did) not|(won|didn)['’]t)\b/i.test(
    prose.replace(pleasantry, ""),
  );
}

function asJson(text: string, names: string[]): Written[] {
  const { value, prose } = jsonIn(text);
  const standsAlone = /^(```\w*)?\s*(```)?$/.test(prose.trim());
  if (value === undefined) return standsAlone && names.includes(nameIn(text)) ? [{ name: nameIn(text), text }] : [];
  return callsInJson(value, names).filter(({ name }) => standsAlone || (names.includes(name) && !isOnlyShown(prose)));
}

/** A function call; a name and then its arguments, bare or as ReAct has them; a tag with the tool's name. */
const codeForms = [
  /^(?:\[|print\()?([\w.-]{1,200})\((?:\)\)?|\s{0,9}(?:\w{1,99} ?=|["'{])[^]*\))\]?;?$/m,
  /^(?:Action: )?([\w.-]{1,200})\s{0,9}(?:Action Input: )?\{[^]*\}$/m,
  /^<([\w.-]{1,200})>[^]*<\/\1>$/m,
];

function asCode(text: string, names: string[]): Written[] {
  const head = text.slice(0, 20_000);
  const [whole = "", written = ""] = codeForms.map((form) => form.exec(head)).find(Boolean) ?? [];
  const name = withoutNamespace(written);
  return names.includes(name) && !isOnlyShown(text.replace(whole, "")) ? [{ name, text: whole }] : [];
}

function leaked({ name, text }: Written): ReceivedCall {
  const reason = "The call was written into the text of the reply. Expected it as a tool call.";
  return { name, arguments: text, undelivered: { kind: "leaked", reason } };
}

/** The calls that stand in a reply's text, where no program would find them. */
export function leakedCalls(text: string, names: string[]): ReceivedCall[] {
  const found = [inMarkup, asJson, asCode].map((read) => read(text, names)).find((calls) => calls.length);
  return found?.map(leaked) ?? [];
}

/** Beside calls that arrived, only markup counts, and not where the server has left in it a call that it did pass on. */
export function leakedBeside(delivered: ReceivedCall[], text: string, names: string[]): ReceivedCall[] {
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
