import { leavesOf, nameAt } from "../../core/base/pointer.js";
import type { Reply } from "./reply.js";
import { eventsIn, isStream } from "./protocols/event-stream.js";

/** What each field of a stream's events adds up to. */
function joinedFields(body: string): string {
  const joined = new Map<string, string>();
  for (const [path, piece] of eventsIn(body).events.flatMap(({ value }) => leavesOf(value)))
    if (typeof piece === "string") joined.set(nameAt(path), (joined.get(nameAt(path)) ?? "") + piece);
  return [...joined.values()].join("\n");
}

/**
 * What is kept of a body that had its whole keys taken out. A stream may carry one in pieces, and a broken stream any part
 * of one. Such a stream is kept as what it adds up to, which `reply` holds without the key.
 */
export function storedBody(body: string, reply: Reply, redact: (text: string) => string): string {
  if (!isStream(body)) return body;
  if (reply.kind === "error") return JSON.stringify({ error: { message: reply.text } });
  const joined = joinedFields(body);
  return redact(joined) === joined
    ? body
    : JSON.stringify({ model: reply.served, choices: [{ message: reply.message }] });
}
