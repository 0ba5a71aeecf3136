import { hash } from "node:crypto";
import { groupBy, type NonEmpty } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { limits } from "../base/limits.js";
import {
  isRequest,
  type LogEntry,
  type LoggedConversation,
  type LoggedExecution,
  type LoggedMessage,
  type LoggedTurn,
  type Thread,
} from "../domain/log.js";
import { historiesOf, longestOf, type History, type Node, type PlacedRequest } from "./histories.js";
import { callKeyAt, contentKeyOf, gistOf, isUniqueId, keyOfCall, openingKeyOf, uniqueKeyOf } from "./keys.js";
import { linkedGroups } from "./linked.js";
import { executionMatcher, resultsAt } from "./results.js";
/** The replies that were judged before, as far back as is remembered. */
export interface Memory {
  has(key: string): boolean;
  add(key: string): void;
}

/** It keeps between `size` and twice as many keys. */
export function boundedMemory(size = 100_000): Memory {
  let [older, newer] = [new Set<string>(), new Set<string>()];
  // A digest takes less room than its key, and holds on to none of the log's text.
  const digestOf = (key: string): string => hash("md5", key, "latin1" as "binary");
  return {
    has(key) {
      const digest = digestOf(key);
      return newer.has(digest) || older.has(digest);
    },
    add(key) {
      if (newer.size >= size) [older, newer] = [newer, new Set()];
      newer.add(digestOf(key));
    },
  };
}

/** Where a reply with a unique ID is judged: after its own request, or else after the longest history that has it. */
function homesOf(histories: History[]): Map<string, Node> {
  const best = new Map<string, { node: Node; rank: number }>();
  for (const { messages, nodes } of histories) {
    for (const [index, message] of messages.entries()) {
      const node = itemAt(nodes, index);
      const rank = index + (node.answers ? limits.conversationMessages : 0);
      // A history may split one reply into several, so each of its calls is placed.
      for (const key of message.calls?.map(keyOfCall) ?? [])
        if (key && rank > (best.get(key)?.rank ?? -1)) best.set(key, { node, rank });
    }
  }
  return new Map([...best].map(([key, { node }]) => [key, node]));
}

/** The result of each call with a unique ID, from the first history that has it. */
function loggedResultsOf(histories: History[]): Map<string | undefined, LoggedMessage> {
  const results = histories.flatMap(({ messages }) => messages.filter(({ callId }) => isUniqueId(callId)));
  return new Map(results.reverse().map((result) => [result.callId, result]));
}

/** A reply counts once for each request that got it. Wrappers and gateways log one request again within its trace. */
function timesToCount({ answers }: Node, reply: LoggedMessage): number {
  if (uniqueKeyOf(reply)) return 1;
  return answers ? new Set(answers.map((request) => request.trace ?? request)).size : Infinity;
}

interface PlacedThread extends Thread {
  origin: Pick<LogEntry, "place" | "session" | "trace">;
  /** Threads that share one of these are of one conversation. */
  links: unknown[];
  isContinuation: boolean;
}

function threadsOf(
  requests: PlacedRequest[],
  executions: ReturnType<typeof executionMatcher>,
  judged: Memory,
): PlacedThread[] {
  const histories = historiesOf(requests);
  const longest = longestOf(histories);
  const [homes, loggedResults] = longest.length > 1 ? [homesOf(longest), loggedResultsOf(histories)] : [];
  const counts = new Map<Node, number>();
  const judgedNow: string[] = [];
  const hasReplies = requests.some(({ hasReply }) => hasReply);

  function threadOf({ request, messages, nodes }: History): PlacedThread {
    const links: unknown[] = [];
    let isContinuation = false;
    const turns = messages.flatMap((reply, at): LoggedTurn[] => {
      if (reply.role !== "assistant") return [];
      const [node, key] = [itemAt(nodes, at), uniqueKeyOf(reply)];
      const count = counts.get(node) ?? 0;
      const own = node.answers?.[count];
      // Only its place tells a reply with no such ID from its twin in another conversation.
      const memoryKey =
        callKeyAt(messages, at) ??
        (hasReplies ? `${openingKeyOf(messages)} ${at} ${gistOf(contentKeyOf(reply))}` : undefined);
      const wasJudged = memoryKey !== undefined && (key !== undefined || !own) && judged.has(memoryKey);
      const isRepeat =
        wasJudged || count >= timesToCount(node, reply) || (key !== undefined && (homes?.get(key) ?? node) !== node);
      if (!isRepeat) counts.set(node, count + 1);
      if (!isRepeat && memoryKey) judgedNow.push(memoryKey);
      isContinuation ||= wasJudged;
      if (key) links.push(key);
      if (timesToCount(node, reply) === 1) links.push(node);

      const results = resultsAt(messages, at).map((result, index) => {
        const call = itemAt(reply.calls ?? [], index);
        const executed = isRepeat ? undefined : executions.take(call)?.result;
        const known = result ?? loggedResults?.get(call.id) ?? executed;
        return known && executed?.isError && !known.isError ? { ...known, isError: true } : known;
      });
      // A history may have lost what did not parse, so the reply is taken from its own request.
      return [
        {
          reply: own?.messages.at(-1) ?? reply,
          at,
          results,
          request: own ?? request,
          isRepeat,
          isVerbatim: own !== undefined || !hasReplies,
        },
      ];
    });
    const prompts = [...new Set([request, ...turns.map((turn) => turn.request)])].flatMap((own) =>
      own.messages.filter(({ role }) => role === "system"),
    );
    return {
      system: [...new Set(prompts.map(({ text }) => text))].join("\n"),
      messages,
      turns,
      isIncomplete:
        request.isIncomplete === true || prompts.some(({ isPartial }) => isPartial) || !startsAtItsStart(messages),
      origin: request,
      links: [
        ...links,
        ...idsOf(request),
        ...turns.flatMap((turn) => (turn.request === request ? [] : idsOf(turn.request))),
      ],
      isContinuation,
    };
  }
  const threads = longest.map(threadOf).filter(({ turns }) => turns.length > 0);
  judgedNow.forEach(judged.add);
  return threads;
}

const idsOf = ({ session, trace }: Pick<LogEntry, "session" | "trace">): string[] =>
  [session, trace].filter((id) => id !== undefined);

/** An assistant may greet first. A call or a result before the user's first word shows that something is missing. */
function startsAtItsStart(messages: LoggedMessage[]): boolean {
  return messages.find(({ role, calls = [] }) => role !== "assistant" || calls.length > 0)?.role === "user";
}

/** Calls that are known only from the tools' own records. Nothing is known of what led to them. */
function threadOfExecutions(executions: NonEmpty<LoggedExecution & LogEntry>, requests: PlacedRequest[]): PlacedThread {
  const { model, tools } = requests.find(({ trace }) => trace === executions[0].trace) ?? {};
  const turns = executions.map(({ call, result, time }, index): LoggedTurn => ({
    reply: { role: "assistant", text: "", calls: [call] },
    at: 2 * index + 1,
    results: [result],
    request: { messages: [], hasReply: false, model, tools, time },
    isRepeat: false,
    isVerbatim: false,
  }));
  // The user may have spoken between any two.
  const unknown: LoggedMessage = { role: "user", text: "", isPartial: true, isAutomatic: true };
  const messages = turns.flatMap(({ reply }) => [unknown, reply]);
  return {
    system: "",
    messages,
    turns,
    isIncomplete: true,
    origin: executions[0],
    links: idsOf(executions[0]),
    isContinuation: false,
  };
}

/** The conversations in entries that belong together, with each reply counted once. Their order has no say in that. */
export function conversationsOf(entries: LogEntry[], judged: Memory): LoggedConversation[] {
  const inOrder = entries.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0));
  const requests = inOrder.filter(isRequest);
  const executions = executionMatcher(
    inOrder.filter((entry): entry is LoggedExecution & LogEntry => !isRequest(entry)),
  );
  const ofRequests = threadsOf(requests, executions, judged);

  // Where requests show the calls, a further execution with no call's ID is the application's own doing.
  const calls = ofRequests.flatMap(({ turns }) => turns).flatMap(({ reply }) => reply.calls ?? []);
  const callIds = new Set(calls.map(({ id }) => id));
  const unasked = executions
    .left()
    .filter(
      ({ call: { id } }) => calls.length === 0 || (isUniqueId(id) && !callIds.has(id) && !callIds.has(undefined)),
    );
  const ofExecutions = groupBy(unasked, ({ trace }) => trace ?? "").map((own) => threadOfExecutions(own, requests));

  return linkedGroups([...ofRequests, ...ofExecutions], ({ links }) => links).map((threads) => {
    const { session, trace, place } = threads[0].origin;
    return {
      id: session ?? trace ?? `record ${place.record}`,
      file: place.file,
      threads,
      isContinuation: threads.some((own) => own.isContinuation),
    };
  });
}
