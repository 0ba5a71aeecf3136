// How one conversation, and one reply, is known again where a log repeats it.
import { itemAt } from "../base/item-at.js";
import { canonical, oversize, parseJson, type Json } from "../base/json.js";
import { isRequest, type LogEntry, type LoggedCall, type LoggedMessage } from "../domain/log.js";

/** A provider's own ID is random. One such as `call_1` or `functions.search:0` comes again in every conversation. */
export function isUniqueId(id: string | undefined): id is string {
  return id !== undefined && id.length >= 16 && !/:\d+$/.test(id);
}

/** What a reply is known by wherever it stands, if it has a call with such an ID. */
export function uniqueKeyOf({ calls }: LoggedMessage): string | undefined {
  const call = calls?.[0];
  return call && keyOfCall(call);
}

export function keyOfCall({ id, name }: LoggedCall): string | undefined {
  return isUniqueId(id) ? `${id} ${name}` : undefined;
}

/** Short, and the same wherever the text is. */
export function gistOf(text: string): string {
  return text.length <= 200 ? text : `${text.length} ${text.slice(0, 100)}${text.slice(-100)}`;
}

/** What a reply is known by after the same history. An application may write the arguments out anew. */
export function contentKeyOf(message: LoggedMessage): string {
  const { text, calls = [] } = message;
  if (calls.length === 0) return text.trim();
  if (uniqueKeyOf(message)) return calls.map(keyOfCall).join();
  return calls.map(({ name, arguments: given = "" }) => name + canonical(parsedOrText(given))).join();
}

function parsedOrText(text: string): Json {
  const parsed = parseJson(text);
  return parsed === undefined || oversize(parsed) ? text : parsed;
}

/** The reply at this index, with the user's last words before it. Copies of one template then stay apart. */
export function callKeyAt(messages: LoggedMessage[], index: number): string | undefined {
  const key = uniqueKeyOf(itemAt(messages, index));
  let asked = index;
  while (key && asked >= 0 && messages[asked]?.role !== "user") asked--;
  return key && `call ${key} ${gistOf(messages[asked]?.text ?? "")}`;
}

export function openingKeyOf(messages: LoggedMessage[]): string {
  const asked = messages.findIndex(({ role }) => role === "user");
  const reply = messages.find(({ role }, index) => role === "assistant" && index > asked);
  return `opening ${gistOf(messages[asked]?.text ?? "")} ${reply && gistOf(contentKeyOf(reply))}`;
}

/** Entries that share one of these may be of one conversation. The calls join those whose history has lost its start. */
export function linksOf(entry: LogEntry): string[] {
  const links = [entry.session && `session ${entry.session}`, entry.trace && `trace ${entry.trace}`];
  if (isRequest(entry) && entry.messages.length > 0) {
    const { messages } = entry;
    const calling = messages.flatMap(({ calls }, index) => (calls?.length ? [index] : []));
    const ends = new Set([...calling.slice(0, 1), ...calling.slice(-2)]);
    links.push(openingKeyOf(messages), ...[...ends].map((index) => callKeyAt(messages, index)));
  }
  return links.filter((link) => typeof link === "string");
}
