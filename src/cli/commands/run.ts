import { countedChanges } from "../../core/metrics/partial-run.js";
import { withStore } from "../../io/store/store.js";
import { loadSuite } from "../../io/suite/load.js";
import { conclude } from "../../jobs/run/conclude.js";
import { checkModels, templatesOf } from "../../jobs/run/connect.js";
import { estimate, type Estimate } from "../../jobs/run/estimate.js";
import { planJob, runJob, type JobOptions } from "../../jobs/run/job.js";
import { heading, paragraph, type Block } from "../../report/blocks.js";
import { changedLines } from "../../report/sections/changed.js";
import { estimateTable } from "../estimate-table.js";
import { exitCodes } from "../exit-codes.js";
import { keepHeapSmall } from "../heap.js";
import { hostOf, overridesOf, type SuiteFlags } from "../host.js";
import { printResult } from "../output.js";
import { progressOf } from "../progress.js";
import { reporter, runWriter, type ReportFlags } from "../reports.js";
import { statusLine } from "../status-line.js";

interface Flags extends SuiteFlags, ReportFlags, JobOptions {
  dryRun?: boolean;
}

const agentsNote = "An agent's own prompts and retries are not known, so its row is that of a bare model.";

function estimateBlocks(models: Estimate[], hasAgent: boolean): Block[] {
  const most = Math.max(...models.map(({ mostRequests }) => mostRequests));
  return [
    heading("Nothing was sent. The run would take about:"),
    estimateTable(models),
    paragraph(
      `That is for a model that does just what is asked. Each look-up, confirmation and correction adds a request of about the same size, up to ${most.toLocaleString("en")} for a model in all. Tokens spent on reasoning are not foreseen. Give a model's price a cachedInput to see what the cache saves.`,
      "quiet",
    ),
    ...(hasAgent ? [paragraph(agentsNote, "quiet")] : []),
  ];
}

export async function run(target: string, flags: Flags): Promise<number> {
  const report = reporter(flags);
  const loaded = await loadSuite(target, overridesOf(flags), process.env);
  const { suite, tools } = loaded;
  checkModels(suite);
  if (flags.dryRun) {
    const planned = await planJob(loaded, flags, flags.db);
    const models = estimate({ suite, shard: flags.shard, requests: templatesOf(suite, tools) }, planned);
    const [changed, hasAgent] = [countedChanges(planned.baseline), suite.models.some(({ agent }) => agent)];
    await printResult(flags, { models, changed }, () => [
      ...estimateBlocks(models, hasAgent),
      ...changedLines(changed).map((line) => paragraph(line)),
    ]);
    return exitCodes.pass;
  }
  keepHeapSmall();
  return withStore(flags.db, { create: true }, async (store) => {
    const status = statusLine();
    const stored = await runJob(loaded, store, flags, { ...hostOf(flags, status), ...progressOf(status) }).finally(
      status.clear,
    );
    const summary = conclude(stored, store);
    return report(summary.verdict, runWriter(stored, summary, flags));
  });
}
