import { groupBy } from "../../core/base/group-by.js";
import { historyOf } from "../../core/metrics/history.js";
import { withStore } from "../../io/store/store.js";
import { section, type Block } from "../../report/blocks.js";
import { historyBlocks } from "../../report/sections/history.js";
import { dateOf, rateOf } from "../../report/text.js";
import { exitCodes } from "../exit-codes.js";
import { printResult } from "../output.js";

export async function runs(flags: { db: string; json?: boolean }): Promise<number> {
  const [entries, audits] = await withStore(
    flags.db,
    { create: false },
    (store) => [store.list(), store.audits.list()] as const,
  );
  const auditRows = audits.map(({ auditId, startedAt, verdict, calls }) => [
    auditId,
    dateOf(startedAt),
    verdict,
    `${calls}`,
  ]);
  const suites = groupBy(entries, ({ name }) => name).map((own) => ({
    name: own[0].name,
    history: historyOf(own),
  }));
  const listed = entries.map(({ id, kind, name, startedAt, shard = null, digest }) => ({
    runId: id,
    kind,
    name,
    startedAt,
    shard,
    partial: digest?.isPartial ?? false,
    verdict: digest?.verdict ?? null,
  }));
  const rows = entries.map(({ id, kind, name, startedAt, shard, digest }) => [
    id,
    dateOf(startedAt),
    [name, digest?.isPartial && "changed tools only", shard && `shard ${shard.index}/${shard.count}`]
      .filter(Boolean)
      .join(", "),
    kind === "run" ? (digest?.verdict ?? "unfinished") : `(${kind})`,
    digest?.models.map(({ model, metrics }) => `${model} ${rateOf(metrics.passRate)}`).join(", ") ?? "",
  ]);
  await printResult(flags, { runs: listed, suites, audits }, (): Block[] => [
    { type: "table", head: ["run", "started (UTC)", "suite", "verdict", "passRate"], rows },
    ...section(
      "Audits",
      audits.length > 0
        ? [{ type: "table", head: ["audit", "started (UTC)", "verdict", "calls"], rows: auditRows }]
        : [],
    ),
    ...suites.flatMap(({ name, history }) => historyBlocks(history, 7, ` on ${name}`)),
  ]);
  return exitCodes.pass;
}
