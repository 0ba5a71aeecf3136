import { comparisonCollector, comparisonReasons } from "../../core/metrics/compare.js";
import { baselineOf } from "../../core/metrics/snapshot.js";
import { openMeasured, withStore } from "../../io/store/store.js";
import { findSnapshot } from "../../jobs/run/snapshots.js";
import { heading, list } from "../../report/blocks.js";
import { comparisonSection, comparisonTones } from "../../report/sections/comparison.js";
import { exitCodes } from "../exit-codes.js";
import { printResult } from "../output.js";
import { commandsFor } from "../reports.js";

const codes = { regressed: exitCodes.fail, "no-regression": exitCodes.pass, inconclusive: exitCodes.inconclusive };

export async function compare(a: string, b: string, flags: { db: string; json?: boolean }): Promise<number> {
  const snapshot = await findSnapshot(a, flags.db);
  const comparison = await withStore(flags.db, { create: false }, (store) => {
    const { run, cases } = openMeasured(store, b);
    const dropped = run.baseline?.runId === snapshot.runId ? run.baseline.dropped : [];
    const collector = comparisonCollector(baselineOf(snapshot, dropped), run);
    for (const group of cases()) if (!group.case.saved) collector.add(group.case, group.trials);
    return collector.result();
  });
  const { verdict } = comparison;
  const advice =
    verdict === "inconclusive" && comparison.added
      ? [`Runs share their cases when the second is started with --baseline ${a}.`]
      : [];
  await printResult(flags, comparison, () => [
    ...comparisonSection(comparison, commandsFor(flags.db)),
    heading(`Verdict: ${verdict}`, comparisonTones[verdict]),
    ...list([...comparisonReasons(comparison).map(({ text }) => text), ...advice]),
  ]);
  return codes[verdict];
}
