import { groupBy } from "../../core/base/group-by.js";
import { percent } from "../../core/base/percent.js";
import type { ModelSummary, Summary } from "../../core/domain/results/summary.js";
import { metricNames } from "../../core/domain/suite.js";
import { corrections, outcomes } from "../../core/domain/trial.js";
import { relationOf } from "../../core/metrics/thresholds.js";
import { describeGate, nameOfGate } from "../../core/metrics/verdict.js";
import { atMost, type Block, type Cell } from "../blocks.js";
import { duration, intervalOf, money, rateOf } from "../text.js";
import { thresholdText } from "./verdict.js";

export function metricsTable({ models, gate }: Summary): Block {
  const rows = metricNames.map((metric) => {
    const entries = gate.filter((entry) => entry.metric === metric && !entry.entry);
    const thresholds = [...new Set(entries.map(thresholdText))];
    const cells = models.map(({ model, metrics }): Cell => {
      const { count, of } = metrics[metric];
      const missed = entries.some((entry) => entry.model === model && !entry.held);
      if (of === 0) return { text: rateOf(metrics[metric]), tone: "quiet" };
      return {
        text: `${rateOf(metrics[metric])}${missed ? " ✗" : ""}`,
        aside: `${count}/${of}, ${intervalOf(metrics[metric])}`,
        tone: missed ? "bad" : undefined,
      };
    });
    return [{ text: metric, aside: thresholds.length > 1 ? "varies" : thresholds[0] }, ...cells];
  });
  return { type: "table", head: ["", ...models.map(({ model }) => model)], rows };
}

export function countsTable({ models }: Summary): Block {
  const row = (label: string, value: (model: ModelSummary) => string | number): string[] => [
    label,
    ...models.map((model) => value(model).toLocaleString("en")),
  ];
  const anyInvalid = models.some((model) => model.outcomes.invalid > 0);
  const rows = [
    ...outcomes.flatMap((outcome, index) => [
      ...(index < 3 || models.some((model) => model.outcomes[outcome])
        ? [row(outcome, (model) => model.outcomes[outcome])]
        : []),
      ...(outcome === "invalid" && anyInvalid
        ? corrections.map((end) => row(`then ${end}`, (model) => model.corrections[end]))
        : []),
    ]),
    row("tokens in, cached, out", ({ tokens }) =>
      [tokens.input, tokens.cached, tokens.output].map((count) => count.toLocaleString("en")).join(" / "),
    ),
    ...(models.some(({ cost }) => cost) ? [row("cost", ({ cost }) => money(cost))] : []),
    row("median reply", ({ latencyMs }) => (latencyMs ? duration(latencyMs.median) : "")),
  ];
  return { type: "table", head: ["", ...models.map(({ model }) => model)], rows };
}

/** Who really answered, and what strict mode did not hold. */
export function modelNotes({ models }: Summary): string[] {
  return models.flatMap(({ model, served, provider, requested, strict, metrics, tokens, littleCached }) => {
    const own: string[] = [];
    const asked = requested.filter((id) => !id.startsWith("local:") && (id !== served || provider));
    if (served !== null && asked.length)
      own.push(
        `${metrics.unjudged.of} requests for ${asked.join(" and ")} were served by ${model}, and are counted under that name.`,
      );
    if (littleCached)
      own.push(
        `Only ${percent(tokens.cached / tokens.input)} of the input tokens of ${model} were cached, although every request starts with the same tools. See whether it needs cacheControl.`,
      );
    const broken = Object.entries(strict?.broken ?? {}).map(([keyword, count]) => `${keyword} (${count})`);
    if (broken.length)
      own.push(`${model} broke these despite strict mode, so nothing there enforces them: ${broken.join(", ")}.`);
    const notStrict = Object.entries(strict?.notStrict ?? {}).map(([tool, why]) => `${tool} (${why})`);
    if (notStrict.length) own.push(`${model} got these tools without strict mode: ${atMost(5, notStrict).join(", ")}.`);
    return own;
  });
}

/** Where a threshold holds, and the sample is too small to show that it does. */
export function sampleNotes({ gate }: Summary): string[] {
  const unshown = groupBy(
    gate.filter((entry) => entry.sampleNeeded),
    (entry) => `${nameOfGate(entry)} ${entry.threshold} ${entry.rate}`,
  ).map((entries) => {
    const [{ metric, threshold, rate, sampleNeeded }] = entries;
    const claim = `${nameOfGate(entries[0])} ${relationOf(metric, threshold)} ${percent(threshold)}`;
    const models = [...new Set(entries.map(({ model }) => model))].join(", ");
    const premise = rate === null ? "With no fault" : `At the rate seen, ${percent(rate)}`;
    return `The sample is too small to show ${claim} for ${models}. ${premise}, that takes ${sampleNeeded}.`;
  });
  const undecided = gate
    .filter(({ tooFew }) => tooFew)
    .map(
      (entry) =>
        `${entry.model}: ${describeGate(entry)}. It served too few trials for that to decide, and they count with the rest of their entry.`,
    );
  return [...undecided, ...unshown];
}
