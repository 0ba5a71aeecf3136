import { percent } from "../base/percent.js";
import { counted } from "../base/text.js";
import type { GateEntry, Reason } from "../domain/results/summary.js";
import type { Run, Verdict } from "../domain/run.js";
import { relationOf } from "./gate.js";
import type { ModelRow } from "./models.js";

export function describeGate({ metric, tool, rate, threshold }: GateEntry): string {
  const measured = rate === null ? "not measured" : percent(rate);
  return `${metric}${tool ? ` of ${tool}` : ""} is ${measured}, and must be ${relationOf(metric, threshold)} ${percent(threshold)}`;
}

/** `unsent` counts the trials that the run still lacks. */
export function reasonsOf({ suite, state }: Run, rows: ModelRow[], gate: GateEntry[], unsent: number): Reason[] {
  const reasons = gate
    .filter((entry) => !entry.held)
    .map((entry): Reason => ({
      verdict: entry.metric === "unjudged" ? "inconclusive" : "fail",
      kind: "threshold",
      text: `${entry.model}: ${describeGate(entry)}.`,
    }));
  const doubt = (kind: string, text: string): void => void reasons.push({ verdict: "inconclusive", kind, text });

  for (const [name, cause] of Object.entries(state.givenUp)) doubt("given-up", `${name} was given up: ${cause}.`);
  if (unsent > 0 || state.stopped) {
    const cause = state.stopped ? `, because ${state.stopped}` : "";
    doubt(
      "unfinished",
      `The run is not finished${cause}.${unsent ? ` ${counted(unsent, "trial")} not sent.` : ""} The same command with --resume goes on with it.`,
    );
  }
  const madeCalls = ({ summary }: ModelRow): boolean => summary.metrics.passRate.of > 0;
  for (const entry of suite.models) {
    const hasCalled = rows.some((row) => row.entries.includes(entry) && madeCalls(row));
    if (!hasCalled && !Object.hasOwn(state.givenUp, entry.name))
      doubt("no-calls", `${entry.name} made no call that could be judged.`);
  }
  for (const { model, outcomes, corrections } of rows.map(({ summary }) => summary)) {
    const isGated = gate.some((entry) => entry.model === model && /recovery/i.test(entry.metric));
    const limit = gate.find((entry) => entry.model === model && entry.metric === "unjudged")?.threshold ?? 1;
    if (isGated && corrections.unjudged > Math.max(limit * outcomes.invalid, outcomes.invalid > 1 ? 1 : 0)) {
      doubt(
        "corrections",
        `${model}: ${corrections.unjudged} of ${outcomes.invalid} correction turns could not be judged.`,
      );
    }
  }
  const families = [...new Set(rows.filter(madeCalls).map(({ summary }) => summary.family))];
  if (families.length < suite.minFamilies && suite.minFamilies > 1) {
    doubt(
      "families",
      `The suite asks for ${suite.minFamilies} model families, and calls came from ${families.length}${families.length ? ` (${families.join(", ")})` : ""}.`,
    );
  }
  return reasons;
}

export function verdictOf(reasons: Reason[]): Verdict {
  return reasons.some(({ verdict }) => verdict === "fail") ? "fail" : reasons.length ? "inconclusive" : "pass";
}
