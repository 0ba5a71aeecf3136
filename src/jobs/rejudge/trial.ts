import type { Case } from "../../core/domain/case.js";
import { isDelivered, type FullTrial, type PlayedTurn } from "../../core/domain/trial.js";
import { readReply } from "../../io/endpoint/read-reply.js";
import type { Reply } from "../../io/endpoint/reply.js";
import { answered } from "../run/trial.js";
import { judgedTurn, rulingOn, type ModelJudge } from "../run/turns.js";

/** Whether a turn's outcome rests on nothing but its calls, as they are stored. */
function restsOnCalls({ outcome, calls }: PlayedTurn): boolean {
  return (outcome === "valid" || outcome === "invalid") && calls.every((call) => isDelivered(call) && !call.unjudged);
}

/** The reply, with the message that a further turn must echo. */
function replyOf({ reply: body, calls, text }: PlayedTurn, { entry, world }: ModelJudge): Reply {
  const asked = { protocol: entry.protocol, names: world.tools.map(({ name }) => name) };
  return { kind: "answer", calls, text, message: readReply({ status: 200, headers: {}, body }, asked).message };
}

/**
 * The stored turns that today's judge would have led to as well. Once it refuses another turn than was refused, what
 * followed answers something that would not have been said. The last turn then gets what would come back today.
 */
async function turnsToday(trial: FullTrial, testCase: Case, model: ModelJudge): Promise<PlayedTurn[]> {
  const turns: PlayedTurn[] = [];
  for (const stored of trial.turns) {
    const { calls, text, reply, results, answer, followUp, broken } = stored;
    const [turn] = restsOnCalls(stored)
      ? judgedTurn({ kind: "answer", calls, text }, reply, turns, testCase, model, trial)
      : [stored];
    const wentOnAlike = followUp !== undefined && turn.outcome === stored.outcome;
    // A rule adds steps only ahead of the case's own calls, so a trial that has made those needs no later turn for it.
    const toGoOnBy = followUp === undefined ? { ...testCase, steps: undefined } : testCase;
    // What the user's backend returned and was left with cannot be worked out again.
    if (testCase.onBackend && !followUp && turn.outcome === stored.outcome)
      return [...turns, { ...turn, results, broken }];
    if (!wentOnAlike) return [...turns, await answered(turn, replyOf(turn, model), turns, toGoOnBy, model)];
    turns.push({ ...turn, results, answer, followUp });
  }
  return turns;
}

export async function judgedAgain(trial: FullTrial, testCase: Case, model: ModelJudge): Promise<FullTrial> {
  const turns = await turnsToday(trial, testCase, model);
  return { ...trial, correction: undefined, turns, ...rulingOn(turns, testCase, model) };
}
