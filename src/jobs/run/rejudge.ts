import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import { currentJudge } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import type { FullTrial, PlayedTurn } from "../../core/domain/trial.js";
import { readReply } from "../../io/endpoint/read-reply.js";
import type { StoredRun } from "../../io/store/stored-run.js";
import { answered } from "./trial.js";
import { rulingOn, type TestedModel } from "./turns.js";

/** Version 1 ended a trial at a look-up. Its reply was kept as it came, so the conversation can be taken up from there. */
async function reopened({ turns }: FullTrial, testCase: Case, model: TestedModel): Promise<PlayedTurn[]> {
  const first = itemAt(turns, 0);
  if (first.outcome !== "valid" && first.outcome !== "no-call") return turns;
  const reply = readReply({ status: 200, headers: {}, body: first.reply }, { names: [...model.tools.keys()] });
  return reply.calls.length === first.calls.length ? [await answered(first, reply, [], testCase, model)] : turns;
}

/**
 * Brings an unfinished run of an earlier judge up to this one, before it is resumed. Its verdict will be today's, so
 * all its trials must be judged alike.
 */
export async function rejudge(stored: StoredRun, suite: Suite, models: TestedModel[]): Promise<void> {
  const judged: FullTrial[] = [];
  for (const { case: testCase, trials } of stored.fullCases()) {
    for (const trial of trials) {
      const model = itemAt(models, trial.entry);
      const turns = await reopened(trial, testCase, model);
      judged.push({ ...trial, turns, ...rulingOn(turns, testCase, model) });
    }
  }
  Object.assign(stored.run, { suite, judgeVersion: currentJudge });
  stored.inOneTransaction(() => {
    judged.forEach(stored.save);
    stored.saveSettings();
  });
}
