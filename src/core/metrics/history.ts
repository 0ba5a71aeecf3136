import { createHash } from "node:crypto";
import { groupBy } from "../base/group-by.js";
import type { History, HistoryPoint } from "../domain/results/history.js";
import type { Summary } from "../domain/results/summary.js";
import { isPartial, type Digest, type Run, type RunEntry } from "../domain/run.js";
import { measuredBy, type Suite } from "../domain/suite.js";

export const historyLength = 30;

function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

/** The keys that move no rate, and those that the history tells of in another way. */
const leftOut = ["name", "tools", "models", "thresholds", "toolThresholds", "minFamilies", "staleSaved"];

function settingsOf(suite: Suite): Digest["settings"] {
  const measured = measuredBy({ ...suite, cases: suite.cases.filter(({ saved }) => !saved) }, false);
  const shared = hashOf(
    Object.keys(measured)
      .sort()
      .flatMap((key) => (measured[key] === undefined || leftOut.includes(key) ? [] : [key, measured[key]])),
  );
  return Object.fromEntries(
    suite.models.map(({ name, params, strict, protocol }) => [name, hashOf([shared, params, strict, protocol])]),
  );
}

export function digestOf(
  { suite, state, baseline }: Run,
  { verdict, models }: Pick<Summary, "verdict" | "models">,
): Digest {
  // No model sees an output schema.
  const sent = suite.tools.map((tool) => ({ ...tool, outputSchema: undefined }));
  const schema = hashOf(sent);
  const answering = models.filter(({ metrics }) => metrics.unjudged.count < metrics.unjudged.of);
  return {
    verdict,
    schema,
    settings: settingsOf(suite),
    isRejudged: state.rejudged && true,
    isPartial: isPartial({ baseline }) || undefined,
    models: answering.map(({ model, entries, metrics }) => ({ model, entries, metrics })),
  };
}

/**
 * `runs` are of one suite, the newest first. Shards, partial runs and runs that were killed are passed over. A run that
 * was judged again keeps its start, and counts once, as it was judged last.
 */
export function historyOf(runs: RunEntry[]): History[] {
  const ended = runs.flatMap(({ digest, ...run }) =>
    digest && run.kind === "run" && !run.shard && !digest.isPartial ? [{ ...run, digest }] : [],
  );
  const whole = groupBy(ended, ({ startedAt }) => startedAt)
    .map(([latest]) => latest)
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  const appearances = whole
    .slice(0, historyLength)
    .reverse()
    .flatMap((run) =>
      [...new Set(run.digest.models.flatMap((model) => model.entries))].map((entry) => ({ entry, run })),
    );
  return groupBy(appearances, ({ entry }) => entry).map((own) => ({
    entry: own[0].entry,
    points: own.flatMap(({ entry, run }, index) => {
      const before = own[index - 1]?.run.digest;
      const servedBy = (digest: Digest): Digest["models"] =>
        digest.models.filter(({ entries }) => entries.includes(entry));
      return servedBy(run.digest).map(({ model, metrics }) => {
        const changed: HistoryPoint["changed"] = [];
        if (before && !servedBy(before).some((earlier) => earlier.model === model)) changed.push("served");
        if (before && before.schema !== run.digest.schema) changed.push("schema");
        const [then, now] = [before?.settings?.[entry], run.digest.settings?.[entry]];
        if (then && now && then !== now) changed.push("settings");
        return { runId: run.id, startedAt: run.startedAt, model, metrics, changed };
      });
    }),
  }));
}
