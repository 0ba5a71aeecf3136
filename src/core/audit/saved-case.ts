import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { isObject, parseJson, type JsonObject } from "../base/json.js";
import type { Finding } from "../domain/finding.js";
import type { LoggedMessage, LoggedTurn, Thread } from "../domain/log.js";
import { scriptedCallId } from "../domain/message.js";
import type { ToolDefinition } from "../domain/tool.js";
import { statusOf } from "../world/result-status.js";
import { modelOf, type AuditedCall } from "./judge-thread.js";
import type { JudgedConversation, JudgedThread } from "./judged.js";
import { fitToCalls, type SavedCall } from "./mask/fitting.js";
import type { Mask } from "./mask/mask.js";
import { maskedTools, type MaskedTools } from "./mask/tools.js";

/** A written case that is made only if there is room for it. */
export interface CaseDraft {
  /** In characters. */
  leastSize: number;
  /** There is none where no stand-ins keep its calls as valid, and as faulty, as they were. */
  write(): { written: JsonObject; definitions: ToolDefinition[] } | undefined;
}

function messageOf({ role, text, calls = [] }: LoggedMessage, ids: string[], mask: Mask): JsonObject {
  const entries = calls.map(({ name, arguments: given = "" }, index) => ({
    id: itemAt(ids, index),
    type: "function",
    // Providers refuse a history with arguments that do not parse.
    function: { name, arguments: isObject(parseJson(given)) ? mask.text(given) : "{}" },
  }));
  return {
    role,
    content: mask.text(text) || (entries.length > 0 ? null : "(not in the log)"),
    ...(entries.length > 0 && { tool_calls: entries }),
  };
}

/** In a case, only its text says that a result is an error. */
function textOfResult(result: LoggedMessage | undefined, mask: Mask): string {
  const text = mask.text(result?.text ?? "") || "(not in the log)";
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

/** Providers want the user to speak first, also where a system prompt alone set the model to work. */
const opening = { role: "user", content: "Begin." };

/** What the model had been told by then. A later message of the system's is no part of it. */
function systemBefore({ request: { messages }, at }: LoggedTurn): string {
  const prompts = new Set<string>();
  let others = 0;
  for (const { role, text } of messages)
    if (role === "system") prompts.add(text);
    else if (others++ === at) break;
  return [...prompts].join("\n");
}

/** So many calls after a case's end are among those that a model may make again. */
const mostLaterCalls = 20;

/** The calls of the case's history, and those that the model went on to make before the user spoke again. */
function callsOfCase({ thread, calls }: JudgedThread, end: LoggedTurn, tools: ToolDefinition[]): SavedCall[] {
  const next = thread.messages.findIndex(({ role }, at) => role === "user" && at > end.at);
  const later = calls.filter(({ turn }) => turn.at > end.at && (next < 0 || turn.at < next)).slice(0, mostLaterCalls);
  return [...calls.filter(({ turn }) => turn.at <= end.at), ...later].flatMap(({ judged, tool }) => {
    const saved = tools.find(({ name }) => name === tool.name);
    return saved && !tool.isUnknown && !judged.unjudged ? [{ given: judged.arguments, tool, saved }] : [];
  });
}

/** For each tool, what it next returned without an error. The tool of a loop needs its error again. */
function resultsFrom(end: LoggedTurn, calls: AuditedCall[], mask: Mask, looping?: AuditedCall): JsonObject {
  const nearestFirst = [
    ...calls.filter(({ turn }) => turn.at >= end.at),
    ...calls.filter(({ turn }) => turn.at < end.at).reverse(),
  ];
  const usable = nearestFirst.filter(
    ({ tool, status }) => !tool.isUnknown && status && (status === "succeeded") !== (tool === looping?.tool),
  );
  return Object.fromEntries(
    groupBy(usable, ({ tool }) => tool.name).map(([{ tool, result }]) => [tool.name, textOfResult(result, mask)]),
  );
}

const sizes = new WeakMap<Thread, number[]>();
const masked = new WeakMap<ToolDefinition[], MaskedTools>();

function sizeBefore(thread: Thread, { at }: LoggedTurn): number {
  let size = thread.system.length;
  const upTo =
    sizes.get(thread) ??
    thread.messages.map(
      ({ text, calls = [] }) =>
        (size += calls.reduce((sum, call) => sum + (call.arguments?.length ?? 0), text.length + 20)),
    );
  sizes.set(thread, upTo);
  return upTo[at - 1] ?? 0;
}

/** The thread up to a reply, as a case. `headOf` gives its note and what it expects. */
export function draftOf(
  { newMask, toolsOf }: JudgedConversation,
  judged: JudgedThread,
  end: LoggedTurn,
  headOf: (mask: Mask) => JsonObject,
  looping?: AuditedCall,
): CaseDraft {
  const { thread, calls } = judged;
  return {
    leastSize: sizeBefore(thread, end),
    write() {
      const definitions = toolsOf(end);
      const { tools, start } = masked.get(definitions) ?? maskedTools(definitions, newMask);
      masked.set(definitions, { tools, start });
      // Each case has a mask of its own, so that it is the same case in every audit.
      const mask = newMask(start);
      if (!fitToCalls(mask, callsOfCase(judged, end, tools))) return undefined;
      const [system, said] = [mask.text(systemBefore(end)), messagesBefore(thread, end, mask)];
      const messages = said.some(({ role }) => role === "user") ? said : [opening, ...said];
      const results = resultsFrom(end, calls, mask, looping);
      return {
        written: {
          ...headOf(mask),
          ...(system && { system }),
          messages,
          ...(Object.keys(results).length > 0 && { results }),
        },
        definitions: tools,
      };
    },
  };
}

/** A job that runs by itself has a system prompt, and no user. */
function isSetOffBySystem({ system, messages, turns: [first] }: Thread): boolean {
  return (
    system !== "" && first?.at === 0 && !first.request.isIncomplete && !messages.some(({ role }) => role === "user")
  );
}

/** There is no case where the log lacks what led to the failure. */
export function caseOfFailure(
  conversation: JudgedConversation,
  judged: JudgedThread,
  failed: AuditedCall,
  { tool, path, kind, message }: Finding,
): CaseDraft | undefined {
  const asked = judged.thread.messages.findIndex(({ role, text }) => role === "user" && text);
  if (asked < 0 ? !isSetOffBySystem(judged.thread) : asked > failed.turn.at) return undefined;
  const { file, conversation: id } = conversation.place();
  const headOf = (mask: Mask): JsonObject => ({
    note: `${modelOf(failed.turn)} in ${file}, ${id}: ${mask.message(message)}`,
    expect: { without: { tool, path: mask.text(path), kind } },
  });
  return draftOf(conversation, judged, failed.turn, headOf, kind === "loop" ? failed : undefined);
}
