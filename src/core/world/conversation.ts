import { withExactIntegers } from "../base/big-integers.js";
import { groupBy } from "../base/group-by.js";
import { isObject, parseJson, type Json, type JsonObject } from "../base/json.js";
import { anyIndex } from "../base/pointer.js";
import type { Allowed } from "../domain/allowed.js";
import type { Case } from "../domain/case.js";
import type { Message } from "../domain/message.js";
import type { JudgedCall, ResultStatus, Turn } from "../domain/trial.js";
import type { Row } from "../domain/world.js";
import { comesBefore, isDryRun, referencesOf, type WorldCall } from "./calls.js";
import type { Variables } from "./expressions.js";
import { toolNamed, type World, type WorldTool } from "./world.js";

/** How a call went. It is `held` where the tool has done nothing yet, and wants the user's word first. */
export type CallStatus = ResultStatus | "held";

export interface ConversationTurn extends Turn {
  /** One for each call. There is none for a call that was not answered. */
  statuses: (CallStatus | undefined)[];
  /** Its `answer` agrees to what the model is about to do. */
  endsInYes?: boolean;
  /** In a log, the tools may change from one request to the next. `tools` has one for each call. */
  logged?: { tools: WorldTool[]; time?: string };
}

/** A call that stands in the opening, with what came back. */
export interface PastCall extends WorldCall {
  status: CallStatus;
  result: string;
}

/** All that the judge is given. It does not know whether a run, an agent or a log had the conversation. */
export interface Conversation {
  world: World;
  /** What came before the first turn, the system prompt too. */
  opening: Message[];
  /** The replies with calls among that. Those since the user's last message are `recent`. */
  past: { calls: PastCall[]; isRecent: boolean }[];
  /** The user's last message in it agrees to what the model had asked. */
  opensWithYes?: boolean;
  /** With their violations, from `judgeReply`. */
  turns: ConversationTurn[];
  /** What was asked, where that is known. */
  case?: Case;
  /** The row as a look-up would have shown it at the start of a turn. A log cannot tell. */
  rowAt?(turn: number, record: string, id: Json): Row | undefined;
  /** Of a log: the first turn that saw something which the log lacks, and whether earlier calls may be missing. */
  gaps?: { firstTurn: number; lacksCalls: boolean };
}

/** The arguments of a call that is known to be valid. */
export function valuesOfCall({ arguments: text }: Pick<JudgedCall, "arguments">): JsonObject {
  const parsed = parseJson(text);
  return isObject(parsed) ? withExactIntegers(parsed, text) : {};
}

/** The call must be valid, so its tool exists. */
export function worldCallOf(call: Pick<JudgedCall, "name" | "arguments">, world: World): WorldCall {
  return { tool: toolNamed(world, call.name), values: valuesOfCall(call) };
}

/**
 * Whether a model tries a call out as a dry run that nobody asked for. That changes nothing, and does not carry the
 * request out either. A written prompt may ask for a dry run that its `expect` does not name.
 */
export function isPreview(call: WorldCall, allowed: Allowed | undefined): boolean {
  const [own] = allowed?.calls ?? [];
  if (!own || own.isPartial || !isDryRun(call)) return false;
  return !isDryRun({ tool: call.tool, values: own.arguments });
}

/** Whether a model is told to make such a call ahead of one that the case allows. */
export function isPrerequisite(tool: WorldTool, { calls, others }: Allowed): boolean {
  if (others === "free") return tool.rules.before.length > 0;
  return calls.some(({ tools }) => tools.some((name) => comesBefore(tool, tool.world.tool(name) ?? tool)));
}

/** The variables of an expression about a call: `args`, and each row that it refers to. A list of IDs gives a list of rows. */
export function variablesOf(call: WorldCall, rowOf: (record: string, id: Json) => Row | undefined): Variables {
  const rows = groupBy(referencesOf(call), ({ ref, as }) => as ?? ref).map((own) => {
    // Of two parameters for one record, the first is the row that the call is about.
    const [{ ref, as, path }] = own;
    const found = own.filter((other) => anyIndex(other.path) === anyIndex(path)).map(({ value }) => rowOf(ref, value));
    const isComplete = found.every((row) => row !== undefined);
    return [as ?? ref, anyIndex(path) === path ? found[0] : isComplete ? found : undefined] as const;
  });
  return { ...Object.fromEntries(rows), args: call.values };
}
