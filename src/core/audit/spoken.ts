import type { LoggedMessage } from "../domain/log.js";
import type { TranscriptLine } from "../domain/results/transcript.js";
import { groupsByKey } from "../base/group-by.js";
import type { AuditedCall } from "./judge-thread.js";
import type { JudgedThread } from "./judged.js";

/** A line of a thread, as logged. */
export interface Spoken extends Pick<TranscriptLine, "role" | "text"> {
  /** The call that it is, or that it answers. */
  call?: AuditedCall;
}

function spokenOfCall(call: AuditedCall): Spoken[] {
  const { judged, result } = call;
  return [
    { role: "call", text: judged.arguments, call },
    ...(result ? [{ role: "result" as const, text: result.text, call }] : []),
  ];
}

/** A thread in the order in which it is read: each result stands straight after its call. */
export function spokenIn({ thread: { system, messages }, calls }: JudgedThread): Spoken[] {
  const callsAt = groupsByKey(calls, ({ turn }) => turn.at);
  const results = new Set<LoggedMessage | undefined>(calls.map(({ result }) => result));
  const said = messages.flatMap((message, at): Spoken[] => {
    const { role, text } = message;
    const own: Spoken[] = text && !results.has(message) ? [{ role: role === "tool" ? "result" : role, text }] : [];
    return [...own, ...(callsAt.get(at) ?? []).flatMap(spokenOfCall)];
  });
  return system ? [{ role: "system", text: system }, ...said] : said;
}
