import { createHash } from "node:crypto";
import type { Digest, Metric, Run, RunEntry } from "../domain/run.js";
import type { MetricName } from "../domain/suite.js";
import { groupBy } from "../schema/group-by.js";
import type { Summary } from "./summary.js";

export interface HistoryPoint {
  runId: string;
  startedAt: string;
  /** The served model. */
  model: string;
  metrics: Record<MetricName, Metric>;
  /** What differs from the run before. */
  changed: ("served" | "schema")[];
}

/** The runs of one of a suite's models, the oldest first. A run in which two models answered for it has two points. */
export interface History {
  entry: string;
  points: HistoryPoint[];
}

export const historyLength = 30;

export function digestOf({ suite }: Run, { verdict, models }: Pick<Summary, "verdict" | "models">): Digest {
  const schema = createHash("sha256").update(JSON.stringify(suite.tools)).digest("hex").slice(0, 12);
  const answering = models.filter(({ metrics }) => metrics.unjudged.count < metrics.unjudged.of);
  return { verdict, schema, models: answering.map(({ model, entries, metrics }) => ({ model, entries, metrics })) };
}

/** `runs` are of one suite, the newest first. Shards and runs that were killed are passed over. */
export function historyOf(runs: RunEntry[]): History[] {
  const whole = runs.flatMap(({ digest, ...run }) =>
    digest && run.kind === "run" && !run.shard ? [{ ...run, digest }] : [],
  );
  const appearances = whole
    .slice(0, historyLength)
    .reverse()
    .flatMap((run) =>
      [...new Set(run.digest.models.flatMap((model) => model.entries))].map((entry) => ({ entry, run })),
    );
  return groupBy(appearances, ({ entry }) => entry).map((own) => ({
    entry: own[0]?.entry ?? "",
    points: own.flatMap(({ entry, run }, index) => {
      const before = own[index - 1]?.run.digest;
      const servedBy = (digest: Digest): Digest["models"] =>
        digest.models.filter(({ entries }) => entries.includes(entry));
      return servedBy(run.digest).map(({ model, metrics }) => {
        const changed: HistoryPoint["changed"] = [];
        if (before && !servedBy(before).some((earlier) => earlier.model === model)) changed.push("served");
        if (before && before.schema !== run.digest.schema) changed.push("schema");
        return { runId: run.id, startedAt: run.startedAt, model, metrics, changed };
      });
    }),
  }));
}
