import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import type { Message } from "../../core/domain/message.js";
import type { Slot } from "../../core/domain/run.js";
import { defaultMaxTurns } from "../../core/domain/suite.js";
import type { FullTrial, PlayedTurn } from "../../core/domain/trial.js";
import { leakedCalls } from "../../core/judge/leaks.js";
import { mostTurnsOf, nextStepAfter } from "../../core/simulate/next-step.js";
import type { FromAgent, ToAgent } from "../../io/agent/messages.js";
import type { Converse } from "../../io/agent/pool.js";
import { answerMessages, followUpMessages } from "../../io/endpoint/follow-up.js";
import { errorReply, type Reply } from "../../io/endpoint/reply.js";
import type { RunningAgent } from "./agents.js";
import {
  ifLast,
  judgedTurn,
  noUsage,
  refusalOf,
  rulingOn,
  summedUsage,
  withResults,
  type TestedModel,
} from "./turns.js";

/** What an agent did next, as the reply that a model would have given. */
function replyOf(event: FromAgent, turn: number, { world }: TestedModel): Reply {
  if (event.type === "calls") {
    const entries = event.calls.map(({ name, arguments: text }, index) => ({
      id: `call_${turn}_${index}`,
      function: { name, arguments: text },
    }));
    return { kind: "answer", calls: event.calls, text: "", message: { content: null, tool_calls: entries } };
  }
  if (event.type !== "finished")
    return errorReply("request", `the agent ${"cause" in event ? event.cause : "restarted"}`);
  const text = event.text.trim();
  return {
    kind: "answer",
    calls: leakedCalls(
      text,
      world.tools.map(({ name }) => name),
    ),
    text,
    message: { content: text },
    usage: event.usage,
  };
}

/** An agent does not say which model serves it, so it is counted under its own entry. */
function servedAs({ entry }: TestedModel): Pick<FullTrial, "model" | "served"> {
  return { model: entry.name, served: entry.id };
}

function userTurnOf(messages: Message[], { id, offered }: Case): ToAgent {
  return { messages, caseId: id, offered };
}

/** The turn with what comes back, and the message that tells the agent. There is none where the trial ends. */
async function answered(
  turn: PlayedTurn,
  reply: Reply,
  earlier: PlayedTurn[],
  testCase: Case,
  model: TestedModel,
): Promise<[PlayedTurn, ToAgent?]> {
  const isWaiting = reply.message?.tool_calls !== undefined;
  if (turn.isCorrection || turn.outcome === "error") return [turn];
  const step = nextStepAfter([...earlier, turn], testCase, model.world, model.suite);
  const answer = step.does === "answer" ? step.answer : undefined;
  if (!isWaiting) {
    if (answer === undefined) return [turn];
    const followUp = answerMessages(reply, answer);
    const messages: Message[] = [...testCase.messages, ...earlier.flatMap((own) => own.followUp ?? []), ...followUp];
    return [{ ...turn, answer, followUp }, userTurnOf(messages, testCase)];
  }
  if (step.does === "correct" || answer !== undefined) {
    const results = turn.calls.map((call) => answer ?? JSON.stringify({ error: refusalOf(call) }));
    return [{ ...turn, answer, followUp: followUpMessages(reply, results) }, { results }];
  }
  const served = await withResults(turn, reply, earlier, testCase, model);
  return [served, served.results && { results: served.results }];
}

async function playTurns(
  converse: Converse,
  testCase: Case,
  model: TestedModel,
): Promise<Pick<FullTrial, "turns" | "ms" | "usage">> {
  // An agent goes on to its last message in every case, so it gets a task's turns even where a model gets one.
  const mostTurns = Math.max(mostTurnsOf(testCase, model.suite), (model.suite.maxTurns ?? defaultMaxTurns) + 1);
  const endless = { type: "failed", cause: `was still calling after ${mostTurns} turns` } as const;
  const served = servedAs(model);
  const turns: PlayedTurn[] = [];
  const start = performance.now();
  let ms: number | undefined;
  let usage = noUsage;
  for (let message: ToAgent | undefined = userTurnOf(testCase.messages, testCase); message;) {
    const next: FromAgent = await converse(message);
    ms ??= Math.round(performance.now() - start);
    const event: FromAgent =
      next.type === "calls" && turns.filter(({ answer }) => answer === undefined).length >= mostTurns ? endless : next;
    const [turn, reply] = judgedTurn(
      replyOf(event, turns.length, model),
      JSON.stringify(event),
      turns,
      testCase,
      model,
      served,
    );
    const [played, answer] = await answered(turn, reply, turns, testCase, model);
    turns.push(await ifLast(played, model));
    usage = summedUsage(usage, reply.usage);
    message = answer;
  }
  return { turns, ms: ms ?? 0, usage };
}

/** Plays a whole trial on the user's agent. There is none where the run has stopped. */
export async function playAgentTrial(
  agent: RunningAgent,
  model: TestedModel,
  testCase: Case,
  { slot, entry }: Slot,
): Promise<FullTrial | undefined> {
  if (!(await agent.admit())) return undefined;
  const played = await agent.pool.lend((converse) => playTurns(converse, testCase, model));
  const last = itemAt(played.turns, played.turns.length - 1);
  agent.note(last.outcome === "error" ? last.text : undefined);
  return { slot, entry, ...servedAs(model), ...played, ...rulingOn(played.turns, testCase, model) };
}
