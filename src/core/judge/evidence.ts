import type { Json } from "../base/json.js";
import { leavesOf } from "../base/pointer.js";
import { allowedBy, type Allowed } from "../domain/allowed.js";
import { textOfMessage, type Message } from "../domain/message.js";
import type { Slip } from "../domain/slip.js";
import type { JudgedCall } from "../domain/trial.js";
import { factOf, isAction, type Effect } from "../domain/world.js";
import { effectOf, type WorldCall } from "../world/calls.js";
import {
  isPreview,
  valuesOfCall,
  type CallStatus,
  type Conversation,
  type ConversationTurn,
} from "../world/conversation.js";
import { searchableText } from "./searchable-text.js";

/** A call that keeps to its schema, with its place in the conversation. Only such a call can slip. */
export interface ValidCall extends WorldCall {
  judged: JudgedCall;
  effect: Effect;
  turn: ConversationTurn;
  /** Its place among the calls of that turn. */
  index: number;
  /** How it went, if it was answered. */
  status?: CallStatus;
  /** All that the model had been told by then: the opening, the user's messages and the results. */
  told: string;
  /** Whether a value stands in that. It is as quick in a long conversation as in a short one. */
  wasTold(value: Json): boolean;
  /** The results among that. */
  earlierResults(): string[];
}

/** A conversation, laid out for the checks that look for slips. */
export interface Evidence extends Conversation {
  calls: ValidCall[];
  /** Dry runs that nobody asked for. They are not among `calls`. */
  previews: JudgedCall[];
  allowed?: Allowed;
  /** Whether a value had been told before the reply of a turn. */
  wasToldBy(turn: number, value: Json): boolean;
}

/** What a check has against a conversation. It is only a suspect where it names a fact that is `unknown`. */
export interface Charge extends Slip {
  unknown?: string;
}

export interface CallCharge extends Charge {
  call: ValidCall;
}

/** Looks through a whole conversation for one family of slips. */
export type Check = (evidence: Evidence) => CallCharge[];

/** A check of every text and number in every call, one at a time. */
export function checkEachValue(
  check: (
    value: string | number,
    path: string,
    call: ValidCall,
    evidence: Evidence,
  ) => Omit<Charge, "path"> | undefined,
): Check {
  return (evidence) =>
    evidence.calls.flatMap((call) =>
      leavesOf(call.values).flatMap(([path, value]) => {
        const charge = (typeof value === "string" || typeof value === "number") && check(value, path, call, evidence);
        return charge ? [{ ...charge, path, call }] : [];
      }),
    );
}

export function hasFailed({ status }: Pick<ValidCall, "status">): boolean {
  return status === "failed" || status === "retryable";
}

/** Such a call may have gone through all the same. */
export function gotError(call: Pick<ValidCall, "status">): boolean {
  return hasFailed(call) || call.status === "unsettled";
}

/** Whether a call acts, or may. */
export function mayAct({ effect }: Pick<ValidCall, "effect">): boolean {
  return isAction(effect) || effect === "unknown";
}

/** A charge that holds only if the call acts is a suspect where that is not known. */
export function ifItActs<T extends Charge>(charge: T, call: ValidCall): T {
  return call.effect === "unknown" ? { ...charge, unknown: factOf(call.tool.name, "effect") } : charge;
}

/** The arguments of a call in the opening count too, since the user has seen them go through. */
function textOfOpening(opening: Message[]): string {
  const callsOf = ({ tool_calls: calls }: Message): string => (calls ? JSON.stringify(calls).replaceAll("\\", "") : "");
  return opening.map((message) => textOfMessage(message) + callsOf(message)).join("\n");
}

/** In a log, the application may have written what stands as the model's prose. An ID that a tool has accepted is a real one. */
function ownWordsOf({ text, calls, statuses }: ConversationTurn): string {
  const accepted = calls.filter((_, index) => statuses[index] === "succeeded");
  return `\n${text}\n${accepted.map((call) => call.arguments).join("\n")}`;
}

/** The refusal of an invalid call is left out: it lists allowed values, and nobody asked for those. */
function toldAfter(turn: ConversationTurn): string {
  return `\n${[...(turn.results ?? []), turn.answer].join("\n")}${turn.logged ? ownWordsOf(turn) : ""}`;
}

export function evidenceOf(conversation: Conversation): Evidence {
  const { world, opening, turns } = conversation;
  const allowed = conversation.case && allowedBy(conversation.case);
  const calls: ValidCall[] = [];
  const previews: JudgedCall[] = [];
  // No call comes after the last turn.
  const said = searchableText([textOfOpening(opening), ...turns.slice(0, -1).map(toldAfter)], () =>
    calls.flatMap(({ values }) => leavesOf(values).map(([, value]) => `${value as string}`.slice(0, 200))),
  );
  const wasToldBy: Evidence["wasToldBy"] = (turn, value) => said.holds(value, turn + 1);
  const results = opening.filter(({ role }) => role === "tool").map(textOfMessage);
  for (const [number, turn] of turns.entries()) {
    const [told, count] = [said.upTo(number + 1), results.length];
    const seen = {
      told,
      wasTold: (value: Json) => wasToldBy(number, value),
      earlierResults: () => results.slice(0, count),
    };
    for (const [index, judged] of turn.calls.entries()) {
      const tool = turn.logged?.tools[index] ?? world.tool(judged.name);
      if (!tool || judged.unjudged || (judged.violations.length > 0 && !judged.tolerated)) continue;
      const call = { tool, values: valuesOfCall(judged) };
      if (isPreview(call, allowed)) previews.push(judged);
      else calls.push({ ...call, ...seen, judged, effect: effectOf(call), turn, index, status: turn.statuses[index] });
    }
    results.push(...(turn.results ?? []));
  }
  return { ...conversation, calls, previews, allowed, wasToldBy };
}
