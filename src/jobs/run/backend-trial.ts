import { equal } from "../../core/base/json.js";
import type { Case } from "../../core/domain/case.js";
import type { Slot } from "../../core/domain/run.js";
import type { FullTrial, PlayedTurn } from "../../core/domain/trial.js";
import type { Backends, Session } from "./backends.js";
import { ResultFailure, type GiveResults } from "./results.js";
import { noUsage, rulingOn, unlessFailing, type TestedModel } from "./turns.js";

/** Plays a trial from its start, or on from some stored turns. */
type Play = (model: TestedModel, from?: FullTrial) => Promise<FullTrial | undefined>;

function onSession(model: TestedModel, session: Session, testCase: Case): TestedModel {
  const giveResults: GiveResults = (own, earlier, calls) => model.giveResults(own, earlier, calls, session.call);
  return {
    ...model,
    giveResults,
    // No model reads what the last calls return, but production would have carried them out.
    withEndState: (turn) =>
      unlessFailing(turn, async () => {
        const results = turn.outcome === "valid" ? await giveResults(testCase, [], turn.calls) : undefined;
        const broken = await session.check();
        return { ...turn, results, ...(broken.length > 0 && { broken }) };
      }),
  };
}

/** Makes a stored trial's calls again, and says whether each returned what the model was shown. */
async function catchesUp({ turns }: FullTrial, testCase: Case, { giveResults }: TestedModel): Promise<boolean> {
  for (const { calls, results } of turns)
    if (results && !equal(await giveResults(testCase, [], calls), results)) return false;
  return true;
}

/** The trial of a backend that could not be opened. The turns that were paid for are kept. */
function failedTrial(cause: string, model: TestedModel, testCase: Case, slot: Slot, from?: FullTrial): FullTrial {
  const failure: PlayedTurn = { outcome: "error", calls: [], text: cause, reply: "" };
  const turns = [...(from?.turns.filter(({ outcome }) => outcome !== "error") ?? []), failure];
  const fresh = { slot: slot.slot, entry: slot.entry, model: model.entry.name, usage: noUsage, ms: 0 };
  return { ...(from ?? fresh), turns, ...rulingOn(turns, testCase, model) };
}

/**
 * Opens the backend anew for one trial. A stored trial goes on where its calls return what they did before. Where they
 * do not, as with random IDs, its history is false of this backend, and it starts again.
 */
export async function playOnBackend(
  backends: Backends,
  model: TestedModel,
  testCase: Case,
  slot: Slot,
  { from, play, onFailure }: { from?: FullTrial; play: Play; onFailure?(trial: FullTrial): Promise<void> },
): Promise<FullTrial | undefined> {
  const attempt = (stored?: FullTrial): Promise<FullTrial | undefined | "outdated"> =>
    backends.withSession(testCase, model.world, async (session) => {
      const own = onSession(model, session, testCase);
      return !stored || (await catchesUp(stored, testCase, own)) ? play(own, stored) : "outdated";
    });
  try {
    const resumed = await attempt(from);
    return resumed === "outdated" ? ((await attempt(from && { ...from, turns: [] })) as FullTrial) : resumed;
  } catch (error) {
    if (!(error instanceof ResultFailure)) throw error;
    const trial = failedTrial(error.message, model, testCase, slot, from);
    await onFailure?.(trial);
    return trial;
  }
}
