import { bigIntegersIn } from "../../../core/base/big-integers.js";
import { groupRuns } from "../../../core/base/group-by.js";
import { isObject, parseJson, type Json, type JsonObject } from "../../../core/base/json.js";
import { withValueAt } from "../../../core/base/pointer.js";
import { textOfMessage, type Message } from "../../../core/domain/message.js";
import { isRefusal } from "../../../core/judge/call.js";
import { statusOf } from "../../../core/world/result-status.js";
import { objectOr, textOr } from "./loose.js";

// Messages in the form of chat completions, laid out for the protocols that translate them.

export interface MadeCall {
  id: string;
  name: string;
  arguments: string;
}

export interface AssistantSaid {
  role: "assistant";
  text: string;
  calls: MadeCall[];
  /** What the model really sent. Scripted history has none. */
  native?: JsonObject[];
}

export type Said =
  | { role: "system" | "user"; text: string }
  | AssistantSaid
  | { role: "tool"; id: string; name: string; text: string; isError: boolean };

function textOf(message: Message): string {
  const { content } = message;
  const parts = Array.isArray(content) ? content.map((part) => objectOr(part).text) : [];
  return parts.length > 0 && parts.every(textOr) ? parts.join("\n") : textOfMessage(message);
}

function callsOf({ tool_calls: entries }: Message): MadeCall[] {
  return (Array.isArray(entries) ? entries : []).filter(isObject).map((entry) => {
    const { name, arguments: given = "{}" } = objectOr(entry.function);
    return { id: `${entry.id}`, name: `${name}`, arguments: typeof given === "string" ? given : JSON.stringify(given) };
  });
}

export function saidIn(messages: Message[]): Said[] {
  // Servers may use one ID again in a later turn, so a result belongs to the latest call with its ID.
  const names = new Map<Json | undefined, string>();
  return messages.map((message): Said => {
    const { role, native, tool_call_id: id } = message;
    const text = textOf(message);
    if (role === "tool")
      return {
        role,
        id: `${id}`,
        name: names.get(id) ?? "",
        text,
        isError: isRefusal(text) || statusOf(text) !== "succeeded",
      };
    if (role !== "assistant") return { role: role === "system" ? role : "user", text };
    const calls = callsOf(message);
    for (const call of calls) names.set(call.id, call.name);
    return { role, text, calls, native: Array.isArray(native) ? native.filter(isObject) : undefined };
  });
}

/** A number cannot hold an integer past 2^53, so its digits travel as a marked text until `requestText` writes them. */
export function valuesOf({ arguments: text }: MadeCall): JsonObject {
  const values = objectOr(parseJson(text));
  return bigIntegersIn(text).reduce(
    (marked, [path, digits]) => withValueAt(marked, path, `\0digits:${digits}`),
    values,
  );
}

/** The pattern starts with the mark, and only then looks behind it, which is far quicker. */
export function requestText(request: Json): string {
  return JSON.stringify(request).replace(/"\\u0000digits:(?<=[:,[]"\\u0000digits:)(-?\d+)"/g, "$1");
}

export interface PartWriter<Part> {
  isCall(part: Part): boolean;
  isText(part: Part): boolean;
  text(text: string): Part;
  /** `received` is the part that the call came in, unless it is scripted. */
  call(call: MadeCall, received?: Part): Part;
}

/**
 * An assistant's message as a protocol's parts. Those that it came in go back as they were, but for each call's ID,
 * name and arguments, which may have been mended.
 */
export function partsOf<Part>({ text, calls, native }: AssistantSaid, write: PartWriter<Part>): Part[] {
  const prose = text.trim() ? [write.text(text)] : [];
  if (!native) return [...prose, ...calls.map((call) => write.call(call))];
  const unwritten = [...calls];
  const parts = (native as Part[]).flatMap((part) =>
    write.isCall(part) ? unwritten.splice(0, 1).map((call) => write.call(call, part)) : [part],
  );
  // A call that stood only in the thinking is quoted as text.
  return parts.some(write.isText) ? parts : [...parts, ...prose];
}

/** For protocols in which the two sides must take turns. */
export function inTurns<Role, Part>(messages: [Role, Part[]][]): [Role, Part[]][] {
  const spoken = messages.filter(([, parts]) => parts.length > 0);
  return groupRuns(spoken, ([role]) => role).map((run) => [run[0][0], run.flatMap(([, parts]) => parts)]);
}

/** What a written case's own system messages say. Some protocols take that only at the top. */
export function systemTextsIn(said: Said[]): string[] {
  return said.flatMap(({ role, text }) => (role === "system" ? [text] : []));
}
