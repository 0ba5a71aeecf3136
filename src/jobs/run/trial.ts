import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import type { Slot } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { FullTrial, PlayedTurn, Trial, Turn } from "../../core/domain/trial.js";
import { nextStepAfter } from "../../core/simulate/next-step.js";
import type { Ask } from "../../io/endpoint/client.js";
import { answerMessages, followUpMessages } from "../../io/endpoint/follow-up.js";
import type { Reply } from "../../io/endpoint/reply.js";
import { playAgentTrial } from "./agent-trial.js";
import { playOnBackend } from "./backend-trial.js";
import {
  ifLast,
  judgedTurn,
  noUsage,
  refusalOf,
  rulingOn,
  summedUsage,
  withResults,
  type ModelJudge,
  type TestedModel,
} from "./turns.js";

export interface PlayOptions {
  /** The trial as far as it was stored. */
  from?: FullTrial;
  /** Called after each turn. The next one waits for it. */
  onTurn?(trial: FullTrial): Promise<void>;
  /** Asked whether an invalid reply is to get its correction turn. By default it does. */
  mayCorrect?(): boolean;
}

/** The turn with what comes back to the model, if the trial goes on. */
export async function answered(
  turn: PlayedTurn,
  reply: Reply,
  earlier: Turn[],
  testCase: Case,
  model: ModelJudge,
): Promise<PlayedTurn> {
  const step = nextStepAfter([...earlier, turn], testCase, model.world, model.suite);
  if (step.does === "correct") return { ...turn, followUp: followUpMessages(reply, turn.calls.map(refusalOf)) };
  if (step.does === "answer") {
    const { answer } = step;
    const followUp =
      turn.calls.length > 0
        ? followUpMessages(
            reply,
            turn.calls.map(() => answer),
          )
        : answerMessages(reply, answer);
    return { ...turn, answer, followUp };
  }
  return step.does === "results" ? withResults(turn, reply, earlier, testCase, model) : turn;
}

/** A trial is counted under the model that gave its first reply. */
function servedBy({ served, provider }: Reply, { id, tag }: ModelEntry): Pick<Trial, "model" | "served" | "provider"> {
  return { served, provider, model: `${served ?? id}${provider ? ` via ${provider}` : ""}${tag ? ` [${tag}]` : ""}` };
}

/** Sends the next turn of a trial. A last turn that ended in an error is sent again. */
async function playTurn(
  ask: Ask,
  model: TestedModel,
  testCase: Case,
  { slot, entry }: Slot,
  sofar?: FullTrial,
): Promise<FullTrial | undefined> {
  const earlier = sofar?.turns.filter(({ outcome }) => outcome !== "error") ?? [];
  const messages = [...testCase.messages, ...earlier.flatMap(({ followUp = [] }) => followUp)];
  const answer = await ask({ messages, offered: testCase.offered, caseId: testCase.id });
  if (!answer) return undefined;

  const first = sofar && earlier.length > 0 ? sofar : { ...servedBy(answer.reply, model.entry), ms: answer.ms };
  const [played, reply] = judgedTurn(answer.reply, answer.raw, earlier, testCase, model, first);
  const turns = [...earlier, await ifLast(await answered(played, reply, earlier, testCase, model), model)];

  const { served, provider, model: name, ms } = first;
  const usage = summedUsage(sofar?.usage ?? noUsage, reply.usage);
  return { slot, entry, model: name, served, provider, usage, ms, turns, ...rulingOn(turns, testCase, model) };
}

/** Whether a stored trial lacks a turn, or has one that ended in an error. */
export function isUnfinished({ turns }: FullTrial): boolean {
  const last = itemAt(turns, turns.length - 1);
  return last.outcome === "error" || last.followUp !== undefined;
}

async function playModelTrial(
  ask: Ask,
  model: TestedModel,
  testCase: Case,
  slot: Slot,
  { from, onTurn, mayCorrect = () => true }: PlayOptions,
): Promise<FullTrial | undefined> {
  for (let trial = from; ;) {
    const longer = await playTurn(ask, model, testCase, slot, trial);
    if (!longer) return trial?.turns.length ? trial : undefined;
    trial = longer;
    await onTurn?.(trial);
    const goesOn = trial.turns.at(-1)?.followUp !== undefined;
    if (!goesOn || (trial.outcome === "invalid" && !mayCorrect())) return trial;
  }
}

/** Plays a trial to its end, or until nothing more can be sent. There is none where not even a first reply came. */
export async function playTrial(
  model: TestedModel,
  testCase: Case,
  slot: Slot,
  options: PlayOptions = {},
): Promise<FullTrial | undefined> {
  const { player, backends } = model;
  async function play(own: TestedModel, from?: FullTrial): Promise<FullTrial | undefined> {
    if (typeof player === "function") return playModelTrial(player, own, testCase, slot, { ...options, from });
    const trial = await playAgentTrial(player, own, testCase, slot);
    if (trial) await options.onTurn?.(trial);
    return trial;
  }
  // An agent's loop cannot be taken up midway.
  const from = typeof player === "function" ? options.from : undefined;
  const trial =
    backends && testCase.onBackend
      ? playOnBackend(backends, model, testCase, slot, { from, play, onFailure: options.onTurn })
      : play(model, from);
  return (await trial) ?? options.from;
}
