// A conversation that the user names is saved whether or not the audit found fault with it.
import type { LoggedTurn, Thread } from "../domain/log.js";
import { mayAct } from "../judge/evidence.js";
import { effectsOf } from "../world/calls.js";
import { modelOf } from "./judge-thread.js";
import { textsOf, type JudgedConversation, type JudgedThread } from "./judged.js";
import type { Mask } from "./mask/mask.js";
import { draftOf, type CaseDraft } from "./saved-case.js";

export interface Choice {
  /** The ID of its session, of a trace or of a call, or `record N`. Otherwise, any text that stands in it. */
  by: "id" | "text";
  value: string;
}

/** Every case of a chosen conversation has this in its note. */
export const chosenMark = "Saved on request";

function hasId({ turns }: Thread, id: string): boolean {
  return turns.some(
    ({ request, reply }) =>
      request.session === id || request.trace === id || reply.calls?.some((call) => call.id === id),
  );
}

/** Of its threads that fit, the longest. */
export function chosenThread({ logged, threads }: JudgedConversation, { by, value }: Choice): JudgedThread | undefined {
  const isNamed = by === "id" && (value === logged.id || value === `record ${logged.record}`);
  const fits = (thread: Thread): boolean =>
    by === "id"
      ? hasId(thread, value)
      : textsOf(thread).some((text) => text.toLowerCase().includes(value.toLowerCase()));
  return threads
    .filter(({ thread }) => isNamed || fits(thread))
    .sort((a, b) => b.thread.messages.length - a.thread.messages.length)[0];
}

/** For each message of the user's that was answered, the replies up to their next. With no such message, all replies are one round. */
function roundsOf({ messages, turns }: Thread): LoggedTurn[][] {
  const byPlace = new Map(turns.map((turn) => [turn.at, turn]));
  const rounds: LoggedTurn[][] = [];
  for (const [at, { role, text, isPartial, isAutomatic }] of messages.entries()) {
    const turn = byPlace.get(at);
    if (role === "user" && (isAutomatic ? text && rounds.length === 0 : text || isPartial)) rounds.push([]);
    if (turn) rounds.at(-1)?.push(turn);
  }
  const answered = rounds.filter((round) => round.length > 0);
  return answered.length > 0 ? answered : [turns];
}

function deedsOf(round: LoggedTurn[], mask: Mask): string {
  const calls = round.flatMap(({ reply }) => reply.calls ?? []);
  const shown = calls
    .slice(-10)
    .map(({ name, arguments: given = "" }) => `\n- called ${name} ${mask.excerpt(given, 300)}`);
  const said = round.at(-1)?.reply.text;
  const earlier = calls.length > shown.length ? `\n- made ${calls.length - shown.length} calls` : "";
  return earlier + shown.join("") + (said ? `\n- said: ${mask.excerpt(said, 300)}` : "");
}

/**
 * The case ends with the user's message number `upTo`, from 1. By default that is the last on which the model acted, since
 * an incident is mostly something done. There is no case where the log has no such message with a reply.
 */
export function caseOfChosen(
  conversation: JudgedConversation,
  judged: JudgedThread,
  upTo?: number,
): CaseDraft | undefined {
  const rounds = roundsOf(judged.thread);
  const acting = new Set(
    judged.calls.filter(({ tool }) => effectsOf(tool).some((effect) => mayAct({ effect }))).map(({ turn }) => turn),
  );
  const lastWith = (fits: (turn: LoggedTurn) => unknown): number =>
    rounds.findLastIndex((round) => round.some(fits)) + 1;
  const number =
    upTo ?? (lastWith((turn) => acting.has(turn)) || lastWith(({ reply }) => reply.calls?.length) || rounds.length);
  const round = rounds[number - 1];
  const [first] = round ?? [];
  if (!round || !first) return undefined;
  const { file, conversation: id } = conversation.place();
  return draftOf(conversation, judged, first, (mask) => ({
    note: `${chosenMark}: ${modelOf(first)} in ${file}, ${id}, up to the user's message ${number} of ${rounds.length}. The model then:${deedsOf(round, mask)}`,
  }));
}
