import { hasCutMark } from "../base/cut-marks.js";
import { groupsByKey } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import type { Suspect } from "../domain/finding.js";
import type { LoggedMessage, LoggedTurn, Thread } from "../domain/log.js";
import type { JudgedCall, ResultStatus, Turn } from "../domain/trial.js";
import type { Violation } from "../domain/violation.js";
import type { Call, Judge } from "../judge/call.js";
import { judgeConversation } from "../judge/conversation.js";
import { leakedCalls } from "../judge/leaks.js";
import { judgeReply } from "../judge/turn.js";
import type { CallStatus, ConversationTurn } from "../world/conversation.js";
import { asksToConfirm, statusOf, statusOfResult } from "../world/result-status.js";
import type { WorldTool } from "../world/world.js";
import { toolSets, type ToolSet } from "./tool-sets.js";

/** One call of a log, judged. */
export interface AuditedCall {
  judged: JudgedCall;
  suspects: Suspect[];
  tool: WorldTool;
  turn: LoggedTurn;
  result?: LoggedMessage;
  status?: ResultStatus;
  /** What the user had last said. */
  asked: string;
  /** The log lacks something that the model had seen by then. */
  isAfterGap: boolean;
}

export function modelOf({ reply, request }: LoggedTurn): string {
  return reply.model ?? request.model ?? "unknown";
}

type ToolSets = ReturnType<typeof toolSets>;

const ofOtherAgent = new WeakMap<Thread, boolean>();

/** Whether a tool that is not in the set may have been offered all the same. A framework adds its hand-offs after it has logged the tools. */
function mayBeOffered(name: string, { request, reply }: LoggedTurn, set: ToolSet, thread: Thread): boolean {
  if (reply.calls?.some((call) => call.isHosted && call.name === name)) return true;
  if (!set.isWhole || request.isIncomplete || name.startsWith("transfer_to_")) return true;
  if (request.tools) return false;
  const isOfOther = ofOtherAgent.get(thread) ?? isOfOtherAgent(thread, set);
  ofOtherAgent.set(thread, isOfOther);
  return isOfOther;
}

/** The thread calls none of the tools that the user gave, and its calls work. */
function isOfOtherAgent({ turns }: Thread, { definitions }: ToolSet): boolean {
  const callsOne = turns.some(({ reply }) =>
    reply.calls?.some((call) => definitions.some(({ name }) => name === call.name)),
  );
  return !callsOne && turns.some(({ results }) => results.some((result) => statusOfLogged(result) === "succeeded"));
}

/** A call that stands in the reply's text with nothing round it, where tools were offered. */
function leakedIn({ reply: { text, calls = [] }, isVerbatim, request }: LoggedTurn, { definitions }: ToolSet): Call[] {
  if (!isVerbatim || !request.tools?.length || calls.length > 0) return [];
  const names = definitions.map(({ name }) => name);
  if (!/[{<([]/.test(text) || !names.some((name) => text.includes(name))) return [];
  return leakedCalls(text, names).filter(({ name, amidProse }) => !amidProse && names.includes(name));
}

function judgedTurnOf(
  logged: LoggedTurn,
  index: number,
  thread: Thread,
  sets: ToolSets,
): { turn: Turn; tools: WorldTool[] } {
  const set = sets.of(logged.request);
  const { text, calls: made = [] } = logged.reply;
  const calls = made.map(({ name, arguments: given, undelivered }): Call => ({
    name,
    arguments: given ?? "",
    undelivered,
    // A call with no name was most likely misread, which is no fault of the model's.
    cutOff: !undelivered && (given === undefined || name === ""),
  }));
  const all = [...calls, ...leakedIn(logged, set)];
  const tools = all.map(({ name }) => sets.toolNamed(name, set));
  const judge: Judge = (call) => {
    const tool = itemAt(tools, all.indexOf(call));
    const { violations } = set.judge(tool.name === call.name ? call : { ...call, name: tool.name });
    const isExcused = ({ kind }: Violation): boolean =>
      kind === "unknown-tool" && mayBeOffered(call.name, logged, set, thread);
    return { violations: violations.filter((violation) => !isExcused(violation)) };
  };
  return { turn: judgeReply({ kind: "answer", calls: all, text }, judge, index), tools };
}

function statusOfLogged(result: LoggedMessage | undefined, tool?: WorldTool): CallStatus | undefined {
  if (!result || (result.isPartial && !result.text && !result.isError)) return undefined;
  const status = tool ? statusOfResult(tool, result.text, result.isError) : statusOf(result.text, result.isError);
  return status === "succeeded" && asksToConfirm(result.text) ? "held" : status;
}

const settled = (status: CallStatus | undefined): ResultStatus | undefined => (status === "held" ? undefined : status);

/** An ID may have stood in what the log lacks. */
function firstGapOf({ isIncomplete, system, messages, turns }: Thread): number {
  if (isIncomplete || turns[0]?.request.transcriptOf === "Claude Code" || hasCutMark(system)) return 0;
  const cut = messages.findIndex(
    ({ role, text, isPartial }) => isPartial || (role !== "assistant" && isCutShort(role, text)),
  );
  const unanswered = turns.find(({ results }) => results.includes(undefined))?.at;
  const gap = Math.min(cut < 0 ? Infinity : cut, (unanswered ?? Infinity) + 1);
  const first = turns.findIndex(({ at }) => at >= gap);
  return first < 0 ? Infinity : first;
}

/** People trail off with dots too, so only a long text of theirs is taken to be cut. */
function isCutShort(role: LoggedMessage["role"], text: string): boolean {
  return hasCutMark(role === "user" && text.length < 500 ? `${text} ` : text);
}

/** Every call of a thread, by the judge of every run. Those of a repeated turn are among them, as their context. */
export function judgeThread(thread: Thread, sets: ToolSets): AuditedCall[] {
  const { system, messages, turns: logged } = thread;
  const judged = logged.map((turn, index) => judgedTurnOf(turn, index, thread, sets));
  if (!judged.some(({ tools }) => tools.length > 0)) return [];

  const turns = judged.map(({ turn, tools }, index): ConversationTurn => {
    const { at, results, reply, request } = itemAt(logged, index);
    const time = reply.time ?? request.time;
    const after = messages.slice(at + 1, logged[index + 1]?.at);
    const said = after.filter((message) => message.role === "user" || !results.includes(message));
    return Object.assign(turn, {
      results: results.map((result) => result?.text ?? ""),
      answer: said.length > 0 ? said.map(({ text }) => text).join("\n") : undefined,
      endsInYes: said.some(({ role }) => role === "user") || tools.some(({ facts }) => facts.effect === "ask"),
      statuses: results.map((result, position) => statusOfLogged(result, tools[position])),
      logged: { tools, time: time === undefined ? undefined : new Date(time).toISOString() },
    });
  });
  const opening = [
    { role: "system", content: system },
    ...messages.slice(0, logged[0]?.at).map(({ role, text }) => ({ role, content: text })),
  ];
  const gaps = { firstTurn: firstGapOf(thread), lacksCalls: thread.isIncomplete };
  const { calls, suspects } = judgeConversation({
    world: sets.of(itemAt(logged, 0).request).world,
    opening,
    past: [],
    opensWithYes: opening.some(({ role }) => role === "assistant"),
    turns,
    gaps,
  });

  const suspectsByTurn = groupsByKey(suspects, ({ turn }) => turn);
  let [next, asked, read] = [0, "", 0];
  return judged.flatMap(({ tools }, index) => {
    const turn = itemAt(logged, index);
    asked = messages.slice(read, turn.at).findLast(({ role }) => role === "user")?.text ?? asked;
    read = turn.at;
    const made = calls.slice(next, (next += tools.length));
    const ofTurn = suspectsByTurn.get(index) ?? [];
    return tools.map((tool, position) => ({
      judged: itemAt(made, position),
      suspects: ofTurn.filter((own) => own.tool === tool.name && own.arguments === made[position]?.arguments),
      tool,
      turn,
      result: turn.results[position],
      status: settled(turns[index]?.statuses[position]),
      asked,
      isAfterGap: index >= gaps.firstTurn,
    }));
  });
}
