import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import type { Slot } from "../../core/domain/run.js";
import type { Signature } from "../../core/domain/signature.js";
import type { ModelEntry, Suite } from "../../core/domain/suite.js";
import type { FullTrial, JudgedCall, PlayedTurn, Ruling, Trial, Turn, Usage } from "../../core/domain/trial.js";
import { correctionMessage, type Judge } from "../../core/judge/call.js";
import { judgeConversation } from "../../core/judge/conversation.js";
import { nextStepAfter } from "../../core/judge/next-step.js";
import { judgeReply, unlessMisled, withAcceptedTolerated, withoutExamples } from "../../core/judge/turn.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Ask } from "../../io/endpoint/client.js";
import { answerMessages, followUpMessages } from "../../io/endpoint/protocols/chat/follow-up.js";
import type { Reply } from "../../io/endpoint/reply.js";
import { StandInFailure, type StandIns } from "./stand-ins.js";

/** One model, ready to be asked and judged. */
export interface TestedModel {
  entry: ModelEntry;
  ask: Ask;
  judge: Judge;
  tools: Map<string, Tool>;
  standIns: StandIns;
  /** Whether the suite's `known` accepts a failure, where that model served it. */
  accepts(failure: Signature, served: Pick<Trial, "model" | "served">): boolean;
  suite: Pick<Suite, "system" | "confirm" | "maxTurns">;
}

export interface PlayOptions {
  /** The trial as far as it was stored. */
  from?: FullTrial;
  /** Called after each turn. The next one waits for it. */
  onTurn?(trial: FullTrial): Promise<void>;
  /** Asked whether an invalid reply is to get its correction turn. By default it does. */
  mayCorrect?(): boolean;
}

function refusalOf({ violations, unjudged }: JudgedCall): string {
  if (violations.length) return correctionMessage(violations);
  return unjudged ? "The call was cut off, and nothing was done." : "The call is valid, and needs no change.";
}

/** The turn with what comes back to the model, if the trial goes on. */
export async function answered(
  turn: PlayedTurn,
  reply: Reply,
  earlier: Turn[],
  testCase: Case,
  { tools, suite, standIns }: TestedModel,
): Promise<PlayedTurn> {
  const step = nextStepAfter(turn, earlier, testCase, tools, suite);
  if (step === "correct") return { ...turn, followUp: followUpMessages(reply, turn.calls.map(refusalOf)) };
  if (step === "confirm" && suite.confirm) {
    const answer = suite.confirm;
    const followUp =
      turn.calls.length > 0
        ? followUpMessages(
            reply,
            turn.calls.map(() => answer),
          )
        : answerMessages(reply, answer);
    return { ...turn, answer, followUp };
  }
  if (step !== "stand-ins") return turn;
  try {
    const results = await Promise.all(turn.calls.map((call) => standIns(testCase, call)));
    return { ...turn, results, followUp: followUpMessages(reply, results) };
  } catch (error) {
    if (!(error instanceof StandInFailure)) throw error;
    return { ...turn, outcome: "error", text: error.message };
  }
}

/** What the judge makes of the turns so far. A trial whose next turn is still due shows nothing yet. */
export function rulingOn(turns: PlayedTurn[], testCase: Case, { tools, suite }: TestedModel): Ruling {
  const isMidway = turns.at(-1)?.followUp !== undefined && !turns.some(({ outcome }) => outcome === "invalid");
  if (isMidway) {
    const calls = turns.flatMap((turn) => turn.calls);
    return { outcome: "error", text: "the run stopped before the trial's next turn", calls, slips: [] };
  }
  const system = suite.system === undefined ? [] : [{ role: "system", content: suite.system }];
  return judgeConversation({ tools, opening: [...system, ...testCase.messages], turns, case: testCase });
}

function summed(a: Usage, b: Usage | undefined): Usage {
  if (!b) return a;
  const cost = (a.cost ?? b.cost) === undefined ? undefined : (a.cost ?? 0) + (b.cost ?? 0);
  return { input: a.input + b.input, output: a.output + b.output, cached: a.cached + b.cached, cost };
}

/** A trial is counted under the model that gave its first reply. */
function servedBy({ served, provider }: Reply, { id, tag }: ModelEntry): Pick<Trial, "model" | "served" | "provider"> {
  return { served, provider, model: `${served ?? id}${provider ? ` via ${provider}` : ""}${tag ? ` [${tag}]` : ""}` };
}

/** Sends the next turn of a trial. A last turn that ended in an error is sent again. */
async function playTurn(
  model: TestedModel,
  testCase: Case,
  { slot, entry }: Slot,
  sofar?: FullTrial,
): Promise<FullTrial | undefined> {
  const earlier = sofar?.turns.filter(({ outcome }) => outcome !== "error") ?? [];
  const messages = [...testCase.messages, ...earlier.flatMap(({ followUp = [] }) => followUp)];
  const answer = await model.ask({ messages, offered: testCase.offered });
  if (!answer) return undefined;

  const isCorrection = earlier.at(-1)?.outcome === "invalid";
  const reply = withoutExamples(answer.reply, testCase, isCorrection);
  const first = sofar && earlier.length > 0 ? sofar : { ...servedBy(reply, model.entry), ms: answer.ms };
  const judged = withAcceptedTolerated(
    unlessMisled(judgeReply(reply, model.judge, earlier.length), testCase),
    (failure) => model.accepts(failure, first),
  );
  const played = { ...judged, reply: answer.raw, ...(isCorrection && { isCorrection }) };
  const turns = [...earlier, await answered(played, reply, earlier, testCase, model)];

  const { served, provider, model: name, ms } = first;
  const usage = summed(sofar?.usage ?? { input: 0, output: 0, cached: 0 }, reply.usage);
  return { slot, entry, model: name, served, provider, usage, ms, turns, ...rulingOn(turns, testCase, model) };
}

/** Whether a stored trial lacks a turn, or has one that ended in an error. */
export function isUnfinished({ turns }: FullTrial): boolean {
  const last = itemAt(turns, turns.length - 1);
  return last.outcome === "error" || last.followUp !== undefined;
}

/** Plays a trial to its end, or until nothing more can be sent. There is none where not even a first reply came. */
export async function playTrial(
  model: TestedModel,
  testCase: Case,
  slot: Slot,
  { from, onTurn, mayCorrect = () => true }: PlayOptions = {},
): Promise<FullTrial | undefined> {
  for (let trial = from; ;) {
    const longer = await playTurn(model, testCase, slot, trial);
    if (!longer) return trial;
    trial = longer;
    await onTurn?.(trial);
    const goesOn = trial.turns.at(-1)?.followUp !== undefined;
    if (!goesOn || (trial.outcome === "invalid" && !mayCorrect())) return trial;
  }
}
