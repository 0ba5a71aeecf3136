import type { Case } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/finding.js";
import type { ModelEntry, Suite } from "../../core/domain/suite.js";
import type { JudgedCall, PlayedTurn, Ruling, Trial, Turn, Usage } from "../../core/domain/trial.js";
import { correctionMessage, type Judge } from "../../core/judge/call.js";
import { judgeConversation } from "../../core/judge/conversation.js";
import { judgeReply, unlessMisled, withAcceptedTolerated, withoutExamples } from "../../core/judge/turn.js";
import { playedConversation } from "../../core/simulate/played.js";
import type { World } from "../../core/world/world.js";
import type { Ask } from "../../io/endpoint/client.js";
import { followUpMessages } from "../../io/endpoint/follow-up.js";
import type { Reply } from "../../io/endpoint/reply.js";
import type { RunningAgent } from "./agents.js";
import type { Backends } from "./backends.js";
import { ResultFailure, type GiveResults } from "./results.js";

// The steps of a trial that are the same for a model and for the user's agent.

/** All that it takes to judge one model's replies, and to answer them. */
export interface ModelJudge {
  entry: ModelEntry;
  judge: Judge;
  world: World;
  giveResults: GiveResults;
  /** Whether the suite's `known` accepts a failure, where that model served it. */
  accepts(failure: Signature, served: Pick<Trial, "model" | "served">, testCase: Case): boolean;
  suite: Pick<Suite, "confirm" | "maxTurns">;
}

/** One model, ready to be asked and judged. */
export interface TestedModel extends ModelJudge {
  /** The function that asks a model, or the user's own agent. */
  player: Ask | RunningAgent;
  backends?: Backends;
  /** For a trial on the user's backend: its last turn, with what that leaves behind. */
  withEndState?(turn: PlayedTurn): Promise<PlayedTurn>;
}

/** A reply as a turn, with its calls held against their schemas; and the reply without the calls that were only examples. */
export function judgedTurn(
  received: Reply,
  raw: string,
  earlier: Turn[],
  testCase: Case,
  { judge, accepts }: ModelJudge,
  served: Pick<Trial, "model" | "served">,
): [PlayedTurn, Reply] {
  const isCorrection = earlier.at(-1)?.outcome === "invalid";
  const reply = withoutExamples(received, testCase, isCorrection);
  const judged = withAcceptedTolerated(unlessMisled(judgeReply(reply, judge, earlier.length), testCase), (failure) =>
    accepts(failure, served, testCase),
  );
  return [{ ...judged, reply: raw, ...(isCorrection && { isCorrection }) }, reply];
}

export function refusalOf({ violations, unjudged }: JudgedCall): string {
  if (violations.length) return correctionMessage(violations);
  return unjudged ? "The call was cut off, and nothing was done." : "The call is valid, and needs no change.";
}

/** The turn as `complete` makes it, or as an error where the user's own code fails on the way. */
export async function unlessFailing(turn: PlayedTurn, complete: () => Promise<PlayedTurn>): Promise<PlayedTurn> {
  try {
    return await complete();
  } catch (error) {
    if (!(error instanceof ResultFailure)) throw error;
    return { ...turn, outcome: "error", text: error.message };
  }
}

export function withResults(
  turn: PlayedTurn,
  reply: Reply,
  earlier: Turn[],
  testCase: Case,
  { giveResults }: ModelJudge,
): Promise<PlayedTurn> {
  return unlessFailing(turn, async () => {
    const results = await giveResults(testCase, earlier, turn.calls);
    return { ...turn, results, followUp: followUpMessages(reply, results) };
  });
}

/** Where the conversation ends with this turn, its end state is judged before the turn is stored. */
export async function ifLast(turn: PlayedTurn, { withEndState }: TestedModel): Promise<PlayedTurn> {
  return turn.followUp === undefined && withEndState ? withEndState(turn) : turn;
}

export function summedUsage(a: Usage, b: Usage | undefined): Usage {
  if (!b) return a;
  const cost = (a.cost ?? b.cost) === undefined ? undefined : (a.cost ?? 0) + (b.cost ?? 0);
  return { input: a.input + b.input, output: a.output + b.output, cached: a.cached + b.cached, cost };
}

export const noUsage: Usage = { input: 0, output: 0, cached: 0 };

/** What the judge makes of the turns so far. A trial whose next turn is still due shows nothing yet. */
export function rulingOn(turns: PlayedTurn[], testCase: Case, { world }: ModelJudge): Ruling {
  const isMidway = turns.at(-1)?.followUp !== undefined && !turns.some(({ outcome }) => outcome === "invalid");
  if (isMidway) {
    const calls = turns.flatMap((turn) => turn.calls);
    return { outcome: "error", text: "the run stopped before the trial's next turn", calls, slips: [], suspects: [] };
  }
  return judgeConversation(playedConversation(turns, testCase, world));
}
