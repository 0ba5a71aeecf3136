import { percent } from "../../core/base/percent.js";
import { counted } from "../../core/base/text.js";
import type { Comparison, ModelComparison } from "../../core/domain/results/comparison.js";
import type { History, HistoryPoint } from "../../core/domain/results/history.js";
import type { Summary } from "../../core/domain/results/summary.js";
import type { Metric } from "../../core/domain/run.js";
import { metricNames } from "../../core/domain/suite.js";
import { faultNames, regressionTests } from "../../core/metrics/regression.js";
import { toleranceOf } from "../../core/metrics/thresholds.js";
import { alpha } from "../../core/stats/paired-test.js";
import { atMost, type Cell } from "../blocks.js";
import type { Commands } from "../command.js";
import { placeOf, pValue, rateOf } from "../text.js";
import { changedLines, renameLines } from "./changed.js";
import { describeSetting, droppedLine, furtherTestLines } from "./comparison.js";
import { rejudgedLines } from "./rejudged.js";
import { titleOfFinding } from "./run-findings.js";

function regressionsOf(comparison: ModelComparison): Cell[] {
  return regressionTests.flatMap((test): Cell[] => {
    const { worse, better, p = 1 } = test === "invalid" ? comparison : comparison[test];
    const rates = comparison.rates[test];
    if (comparison.verdict !== "regressed" || p > alpha || !rates) return [];
    const text = `${comparison.model} got worse: ${faultNames[test]} ${percent(rates.before)} → ${percent(rates.after)}`;
    const aside = `of trials in both runs${test === "invalid" ? ", where passRate is of calls" : ""}; ${counted(worse, "case")} worse, ${better} better, ${pValue(p)}`;
    return [{ text, aside, tone: "bad", trials: { since: test, model: comparison.model } }];
  });
}

/** Says of the schema, the served models and the settings whether each changed. */
function changeLines({ schema, changes }: Comparison): (string | Cell)[] {
  const served = changes.filter(({ what }) => what === "served model" || what === "provider");
  const parts: [string, string[]][] = [
    [
      "schema",
      [...new Set(schema.map((change) => placeOf(change) + (change.effect === "loosened" ? " (LOOSENED)" : "")))],
    ],
    ["served model", served.map(describeSetting)],
    ["settings", changes.filter((change) => !served.includes(change)).map(describeSetting)],
  ];
  const same = parts.filter(([, lines]) => lines.length === 0).map(([name]) => `the ${name}`);
  const changed = parts
    .filter(([, lines]) => lines.length > 0)
    .map(([name, lines]): Cell => ({ text: `The ${name} changed: ${atMost(2, lines).join("; ")}`, tone: "doubt" }));
  return [...changed, ...(same.length > 0 ? [`Unchanged: ${same.join(", ")}.`] : [])];
}

function sinceBaseline(baseline: Comparison, { findings, cases }: Summary): (string | Cell)[] {
  if (cases === 0 && baseline.changed?.leftOut && baseline.changed.tools.length === 0)
    return changedLines(baseline.changed);
  const regressions = baseline.models.flatMap((own) => [...regressionsOf(own), ...furtherTestLines(own, "worse")]);
  const mended = baseline.models.flatMap((own) => furtherTestLines(own, "better"));
  const calm =
    baseline.verdict === "inconclusive"
      ? "Too little could be compared to rule out a regression."
      : "No model got worse beyond noise.";
  const [newest] = findings.filter(({ newCount }) => newCount > 0).sort((a, b) => b.newCount - a.newCount);
  const mostNew = newest && {
    text: `Most new faults: ${titleOfFinding(newest)}`,
    aside: counted(newest.newCount, "trial"),
    trials: { finding: `${findings.indexOf(newest) + 1}`, since: "worse" },
  };
  return [
    ...(regressions.length > 0 ? regressions : [calm]),
    ...changedLines(baseline.changed),
    ...renameLines(baseline),
    ...droppedLine(baseline),
    ...mended,
    ...changeLines(baseline),
    ...(mostNew ? [mostNew] : []),
  ];
}

function areApart(a: Metric, b: Metric): boolean {
  return a.of > 0 && b.of > 0 && (Number(a.high) < Number(b.low) || Number(b.high) < Number(a.low));
}

function movesBetween(before: HistoryPoint, { model, metrics }: HistoryPoint): Cell[] {
  return metricNames
    .filter((name) => areApart(before.metrics[name], metrics[name]))
    .map((name) => {
      const [then, now] = [before.metrics[name], metrics[name]];
      const isWorse = toleranceOf(name, Number(now.rate)) > toleranceOf(name, Number(then.rate));
      const text = `${model} got ${isWorse ? "worse" : "better"}: ${name} ${rateOf(then)} → ${rateOf(now)}`;
      return { text, tone: isWorse ? "bad" : "good", trials: { model } };
    });
}

/** How one entry differs from its run before. `lastRun` is the suite's, which may have had other entries. */
function sinceLastRun({ entry, points }: History, runId: string, lastRun: string): Cell[] {
  const note = (text: string): Cell => ({ text, tone: "doubt" });
  const pointsOf = (id: string | undefined): HistoryPoint[] => points.filter((point) => point.runId === id);
  const [now, then] = [pointsOf(runId), pointsOf(points.findLast((point) => point.runId !== runId)?.runId)];
  if (now.length === 0)
    return pointsOf(lastRun).length > 0 ? [note(`${entry} was judged last time, and not now.`)] : [];
  if (then.length === 0) return [note(`${entry} is new, and has no run to be compared with.`)];
  return now.flatMap((point) => {
    // Behind a gateway, a model is set against itself. Only one that took another's place is set against that.
    const before =
      then.find(({ model }) => model === point.model) ?? (now.length === 1 && then.length === 1 ? then[0] : undefined);
    const texts = {
      served: `The served model changed: ${then.map(({ model }) => model).join(", ")} → ${point.model}`,
      schema: "The schema changed.",
      settings: "The cases or the settings changed, which may move the rates by itself.",
    };
    return [...(before ? movesBetween(before, point) : []), ...point.changed.map((what) => note(texts[what]))];
  });
}

/** What is new: against the baseline if there is one, and else against the run before. The worst comes first. */
export function newsOf(summary: Summary, commands: Commands): { title: string; lines: (string | Cell)[] } {
  const { baseline, history, runId, rejudged } = summary;
  if (rejudged) {
    const lines = [
      ...rejudgedLines(rejudged, summary, commands),
      ...(baseline ? sinceBaseline(baseline, summary) : []),
    ];
    return { title: `Changed from the run ${rejudged.runId}, which was judged again`, lines };
  }
  if (baseline)
    return { title: `New since the baseline ${baseline.baselineRunId}`, lines: sinceBaseline(baseline, summary) };
  const earlier = history.flatMap(({ points }) => points).filter((point) => point.runId !== runId);
  const lastRun = earlier.sort((a, b) => a.startedAt.localeCompare(b.startedAt)).at(-1)?.runId;
  if (lastRun === undefined || summary.shard) return { title: "", lines: [] };
  const lines = history.flatMap((own) => sinceLastRun(own, runId, lastRun));
  const distinct = [...new Map(lines.map((line) => [line.text, line])).values()];
  const tones = ["bad", "doubt", "good"];
  distinct.sort((a, b) => tones.indexOf(`${a.tone}`) - tones.indexOf(`${b.tone}`));
  const calm =
    "No rate moved clearly, and no change of schema, served model or settings is on record. A baseline tests more finely.";
  return { title: "New since the run before", lines: distinct.length > 0 ? distinct : [calm] };
}
