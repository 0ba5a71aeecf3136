import { increment } from "../base/counts.js";
import { itemAt } from "../base/item-at.js";
import { limits } from "../base/limits.js";
import type { LoggedMessage, LoggedRequest, LoggedTurn, Thread } from "../domain/log.js";
import type { Unserved } from "../domain/results/audit.js";
import type { JudgedConversation } from "./judged.js";
import { asksBack, declines, isAnswer, isSmallTalk, topicWordsOf } from "./request-topics.js";

type Found = Omit<Unserved, "group">;

/** One message of the user's, and all up to their next. */
interface Round {
  request: LoggedMessage;
  /** What the assistant had last said. */
  before: string;
  turns: LoggedTurn[];
}

function roundsOf({ messages, turns }: Thread): Round[] {
  const byPlace = new Map(turns.map((turn) => [turn.at, turn]));
  const rounds: Round[] = [];
  let before = "";
  for (const [at, message] of messages.entries()) {
    const turn = byPlace.get(at);
    if (message.role === "user") rounds.push({ request: message, before, turns: [] });
    if (turn) rounds.at(-1)?.turns.push(turn);
    if (turn) before = turn.reply.text;
  }
  return rounds.filter((round) => round.turns.length > 0);
}

const namesIn = ({ turns }: Round): string[] => turns.flatMap(({ reply }) => reply.calls ?? []).map(({ name }) => name);
const lastWordsOf = ({ turns }: Round): string => turns.at(-1)?.reply.text ?? "";

function isNewRequest({ request: { text, isAutomatic }, before }: Round): boolean {
  return !isAutomatic && !isSmallTalk(text) && !isAnswer(text, before);
}

/** The requests of a thread that got no call, or a hand-over. One that is served after a question back is neither. */
function unservedIn(
  thread: Thread,
  hasTools: (request: LoggedRequest) => boolean,
  handOverTools: Set<string>,
): Pick<Found, "request" | "endedIn" | "reply">[] {
  const rounds = roundsOf(thread);
  const found: Pick<Found, "request" | "endedIn" | "reply">[] = [];
  let lastListed: Round | undefined;
  for (const [index, round] of rounds.entries()) {
    const [last, names, reply] = [itemAt(round.turns, round.turns.length - 1), namesIn(round), lastWordsOf(round)];
    const isHandedOver = names.some((name) => handOverTools.has(name));
    if (
      last.isRepeat ||
      !(last.isVerbatim || isHandedOver) ||
      !hasTools(last.request) ||
      (names.length > 0 && !isHandedOver)
    )
      continue;
    const goesOn = index < rounds.length - 1 && asksBack(reply) && !declines(reply);
    if (!isHandedOver && goesOn) continue;
    // "Yes, please" and "transfer me" lead to a hand-over, and the request that could not be met came before them.
    const isAboutHandOver = ({ request }: Round): boolean =>
      /\b(human|transfer|supervisor|representative|escalate)\b/i.test(request.text);
    const cause = isHandedOver
      ? rounds.slice(Math.max(0, index - 5), index + 1).findLast((own) => isNewRequest(own) && !isAboutHandOver(own))
      : undefined;
    const asked = cause ?? round;
    if (!cause && !isNewRequest(round)) continue;
    if (asked === lastListed) found.pop();
    lastListed = asked;
    found.push({ request: asked.request.text, endedIn: isHandedOver ? "hand-over" : "no-call", reply });
  }
  return found;
}

/** Two requests are alike where this much of their words' weight is shared. A rare word weighs more. */
const alike = 0.2;

function nameOf(members: string[][]): string {
  const counts = new Map<string, number>();
  for (const word of members.flat()) increment(counts, word);
  const usual = [...counts].filter(([, count]) => count >= members.length / 2).sort(([, a], [, b]) => b - a);
  return (usual.length > 0 ? usual : [...counts])
    .slice(0, 3)
    .map(([word]) => word)
    .join(" ");
}

/** Like requests together, the largest group first. Each joins the group whose first request is most like it. */
function groupedRequests(requests: Found[]): Unserved[] {
  const sorted = requests.toSorted(
    (a, b) => a.request.length - b.request.length || a.request.localeCompare(b.request, "en"),
  );
  const items = sorted.map((request) => ({ request, words: topicWordsOf(request.request).slice(0, 20) }));
  const counts = new Map<string, number>();
  for (const { words } of items) for (const word of words) increment(counts, word);
  // A word that only one request has joins nothing, and should not keep it from its like either.
  const weightOf = (word: string): number =>
    counts.get(word) === 1 ? 0.3 : Math.log(1 + items.length / (counts.get(word) ?? 1));
  const totalOf = (words: string[]): number => words.reduce((sum, word) => sum + weightOf(word), 0);

  type Group = { members: typeof items; total: number };
  const groups: Group[] = [];
  const groupsWith = new Map<string, Group[]>();
  for (const item of items) {
    const shared = new Map<Group, number>();
    for (const word of item.words)
      for (const group of groupsWith.get(word)?.slice(0, 100) ?? []) increment(shared, group, weightOf(word));
    const total = totalOf(item.words);
    const [best] = [...shared]
      .map(([group, weight]) => ({ group, likeness: weight / (total + group.total - weight) }))
      .sort((a, b) => b.likeness - a.likeness);
    if (best && best.likeness >= alike) best.group.members.push(item);
    else {
      const group = { members: [item], total };
      groups.push(group);
      for (const word of item.words) groupsWith.set(word, [...(groupsWith.get(word)?.slice(0, 100) ?? []), group]);
    }
  }
  return groups
    .sort((a, b) => b.members.length - a.members.length)
    .flatMap(({ members }) => {
      const group = nameOf(members.map(({ words }) => words));
      return members.map(({ request }) => ({ ...request, group }));
    });
}

export function unservedCollector(): { add(conversation: JudgedConversation): void; result(): Unserved[] } {
  const found: Found[] = [];
  return {
    add({ logged: { threads }, threads: judged, newMask, place }) {
      if (found.length >= limits.auditListed) return;
      // Where other requests of the conversation have tools, one with none writes a title or a plan.
      const offersTools = threads.some(({ turns }) => turns.some(({ request }) => request.tools?.length));
      const hasTools = ({ tools }: LoggedRequest): boolean => !offersTools || Boolean(tools?.length);
      const calledTools = judged.flatMap(({ calls }) => calls.map(({ tool }) => tool));
      const handOverTools = new Set(
        calledTools.filter(({ facts }) => facts.effect === "hand-over").map(({ name }) => name),
      );
      for (const { request, endedIn, reply } of threads.flatMap((thread) =>
        unservedIn(thread, hasTools, handOverTools),
      )) {
        const mask = newMask();
        found.push({ request: mask.excerpt(request, 400), ...place(), endedIn, reply: mask.excerpt(reply, 200) });
      }
    },
    result: () => groupedRequests(found),
  };
}
