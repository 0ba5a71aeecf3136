import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { isObject, parseJson, type JsonObject } from "../base/json.js";
import { scriptedCallId } from "../domain/case.js";
import type { LoggedMessage, LoggedTurn, Thread } from "../domain/log.js";
import type { AuditFinding } from "../domain/results/audit.js";
import { statusOf } from "../prose/result-status.js";
import type { AuditedCall } from "./judge-thread.js";
import type { Mask } from "./mask.js";

function messageOf({ role, text, calls = [] }: LoggedMessage, ids: string[], mask: Mask): JsonObject {
  const entries = calls.map(({ name, arguments: given = "" }, index) => ({
    id: itemAt(ids, index),
    type: "function",
    // Providers refuse a history with arguments that do not parse.
    function: { name, arguments: isObject(parseJson(given)) ? mask(given) : "{}" },
  }));
  return {
    role,
    content: mask(text) || (entries.length > 0 ? null : "(not in the log)"),
    ...(entries.length > 0 && { tool_calls: entries }),
  };
}

/** In a case, only its text says that a result is an error. */
function textOfResult(result: LoggedMessage | undefined, mask: Mask): string {
  const text = mask(result?.text ?? "") || "(not in the log)";
  return result?.isError && statusOf(text) === "succeeded" ? `Error: ${text}` : text;
}

/** The thread up to a turn, as every provider takes it: each call has an ID, and its result straight after it. */
function messagesBefore({ messages, turns }: Thread, end: LoggedTurn, mask: Mask): JsonObject[] {
  const byPlace = new Map(turns.map((turn) => [turn.at, turn]));
  let count = 0;
  return messages.slice(0, end.at).flatMap((message, at) => {
    const turn = byPlace.get(at);
    if (!turn) return message.role === "user" ? [messageOf(message, [], mask)] : [];
    const ids = turn.results.map(() => scriptedCallId("log", ++count));
    const results = turn.results.map((result, index) => ({
      role: "tool",
      tool_call_id: itemAt(ids, index),
      content: textOfResult(result, mask),
    }));
    return [messageOf(turn.reply, ids, mask), ...results];
  });
}

/** For each tool, what it next returned without an error. A loop needs its error again. */
function resultsFor(failed: AuditedCall, kind: string, calls: AuditedCall[], mask: Mask): JsonObject {
  const from = calls.indexOf(failed);
  const nearestFirst = [...calls.slice(from), ...calls.slice(0, from).reverse()];
  const usable = nearestFirst.filter(
    ({ tool, status }) =>
      !tool.isUnknown &&
      (kind === "loop" && tool === failed.tool ? status && status !== "succeeded" : status === "succeeded"),
  );
  return Object.fromEntries(
    groupBy(usable, ({ tool }) => tool.name).map(([{ tool, result }]) => [tool.name, textOfResult(result, mask)]),
  );
}

/** A failure as a written case. There is none where the log lacks what led to it. */
export function savedCaseOf(
  finding: AuditFinding,
  failed: AuditedCall,
  thread: Thread,
  calls: AuditedCall[],
  mask: Mask,
): JsonObject | undefined {
  const messages = messagesBefore(thread, failed.turn, mask);
  if (!thread.messages.slice(0, failed.turn.at).some(({ role, text }) => role === "user" && text)) return undefined;
  const { tool, path, kind, model, file, conversation, message } = finding;
  const results = resultsFor(failed, kind, calls, mask);
  return {
    note: `${model} in ${file}, ${conversation}: ${message}`,
    expect: { without: { tool, path, kind } },
    ...(thread.system && { system: mask(thread.system) }),
    messages,
    ...(Object.keys(results).length > 0 && { results }),
  };
}
