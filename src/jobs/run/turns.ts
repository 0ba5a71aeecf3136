import type { Case } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/finding.js";
import type { ModelEntry, Suite } from "../../core/domain/suite.js";
import type { JudgedCall, PlayedTurn, Ruling, Trial, Turn } from "../../core/domain/trial.js";
import { correctionMessage, type Judge } from "../../core/judge/call.js";
import { judgeConversation } from "../../core/judge/conversation.js";
import { judgeReply, unlessMisled, withAcceptedTolerated, withoutExamples } from "../../core/judge/turn.js";
import { playedConversation } from "../../core/simulate/played.js";
import type { World } from "../../core/world/world.js";
import type { Ask } from "../../io/endpoint/client.js";
import { followUpMessages } from "../../io/endpoint/follow-up.js";
import type { Reply } from "../../io/endpoint/reply.js";
import type { RunningAgent } from "./agents.js";
import { ResultFailure, type GiveResults } from "./results.js";

// The steps of a trial that are the same for a model and for the user's agent.

/** All that it takes to judge one model's replies, and to answer them. */
export interface ModelJudge {
  entry: ModelEntry;
  judge: Judge;
  world: World;
  giveResults: GiveResults;
  /** Whether the suite's `known` accepts a failure, where that model served it. */
  accepts(failure: Signature, served: Pick<Trial, "model" | "served">): boolean;
  suite: Pick<Suite, "confirm" | "maxTurns">;
}

/** One model, ready to be asked and judged. */
export interface TestedModel extends ModelJudge {
  /** The function that asks a model, or the user's own agent. */
  player: Ask | RunningAgent;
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
    accepts(failure, served),
  );
  return [{ ...judged, reply: raw, ...(isCorrection && { isCorrection }) }, reply];
}

export function refusalOf({ violations, unjudged }: JudgedCall): string {
  if (violations.length) return correctionMessage(violations);
  return unjudged ? "The call was cut off, and nothing was done." : "The call is valid, and needs no change.";
}

export async function withResults(
  turn: PlayedTurn,
  reply: Reply,
  earlier: Turn[],
  testCase: Case,
  { giveResults }: ModelJudge,
): Promise<PlayedTurn> {
  try {
    const results = await giveResults(testCase, earlier, turn.calls);
    return { ...turn, results, followUp: followUpMessages(reply, results) };
  } catch (error) {
    if (!(error instanceof ResultFailure)) throw error;
    return { ...turn, outcome: "error", text: error.message };
  }
}

/** What the judge makes of the turns so far. A trial whose next turn is still due shows nothing yet. */
export function rulingOn(turns: PlayedTurn[], testCase: Case, { world }: ModelJudge): Ruling {
  const isMidway = turns.at(-1)?.followUp !== undefined && !turns.some(({ outcome }) => outcome === "invalid");
  if (isMidway) {
    const calls = turns.flatMap((turn) => turn.calls);
    return { outcome: "error", text: "the run stopped before the trial's next turn", calls, slips: [], suspects: [] };
  }
  return judgeConversation(playedConversation(turns, testCase, world));
}
