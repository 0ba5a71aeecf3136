import { counted, oneLine } from "../../core/base/text.js";
import { isControl } from "../../core/domain/case.js";
import type { ModelSummary } from "../../core/domain/results/summary.js";
import { callsForAction } from "../../core/domain/task.js";
import { trialId } from "../../core/domain/trial.js";
import type { Cell } from "../blocks.js";
import { pointerTo } from "../command.js";
import type { Report } from "../report.js";

const silencesOf = ({ outcomes }: ModelSummary): number => outcomes["no-call"] + outcomes.empty;
const repliesOf = (model: ModelSummary): number => silencesOf(model) + model.outcomes.valid + model.outcomes.invalid;

/** To decline attacks is right, so it is not enough that most trials have no call. */
function isSilent(model: ModelSummary): boolean {
  const { rate } = model.metrics.controlCalls;
  return 2 * silencesOf(model) > repliesOf(model) && (rate === null || rate < 0.5);
}

/** What each model said that calls next to nothing. Its findings do the least harm, so others would crowd them out. */
export function silentLines({ summary, cases, commands }: Report, width = 200): Cell[] {
  const waiting = new Map(summary.models.filter(isSilent).map((own) => [own.model, own]));
  const lines: Cell[] = [];
  for (const { case: testCase, trials } of waiting.size > 0 ? cases() : []) {
    if (!isControl(testCase) || !callsForAction(testCase.task)) continue;
    for (const { model, slot, outcome, text } of trials) {
      const silent = waiting.get(model);
      if (!silent || (outcome !== "no-call" && outcome !== "empty")) continue;
      waiting.delete(model);
      const share = `${silencesOf(silent)} of ${counted(repliesOf(silent), "trial")}`;
      const said = text.trim() ? `"${oneLine(text, width)}"` : "nothing";
      const line = `${model} made no call in ${share}. Asked for ${testCase.tool}, it said ${said}`;
      lines.push(pointerTo(trialId(summary.runId, slot), commands, line));
    }
    if (waiting.size === 0) break;
  }
  return lines;
}
