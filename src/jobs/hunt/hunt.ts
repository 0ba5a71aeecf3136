import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/finding.js";
import { levels } from "../../core/domain/level.js";
import { promptOf } from "../../core/domain/message.js";
import type { HuntFailure, HuntResult } from "../../core/domain/results/hunt.js";
import { defaultMix, type Suite } from "../../core/domain/suite.js";
import { isJudged, trialId, type FullTrial } from "../../core/domain/trial.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { hardnessOf } from "../../core/generate/hard/hardness.js";
import { defaultThresholds } from "../../core/metrics/thresholds.js";
import { didNotFit } from "../../core/metrics/too-long.js";
import type { World } from "../../core/world/world.js";
import type { Store } from "../../io/store/store.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import type { SavedFailure } from "../../io/suite/saved-failures.js";
import { withConnection, type Connection, type Host } from "../run/connect.js";
import { inLaneOrder } from "../run/lanes.js";
import { startSideRun } from "../run/side-run.js";
import { huntModel, type FoundFailure, type Hunted } from "./hunt-model.js";

export interface HuntObserver {
  onRequest?(sent: number, budget: number): void;
  onFound?(model: string, failure: Signature & { message: string }): void;
}

const requestsPerModel = 300;

/** What the hunt on one of the suite's models came to. */
interface ModelHunt extends Hunted {
  model: string;
  trials: number;
  unjudged: number;
  calls: number;
}

function asSaved(
  model: string,
  { tool, path, kind, wrong, evidence, recurred, tries, flaky, case: testCase }: FoundFailure,
): SavedFailure {
  const request = { ...testCase, id: undefined, split: undefined };
  const shown = { fault: evidence.message, call: evidence.arguments };
  return { model, tool, path, kind, wrong, ...shown, recurred, tries, flaky: flaky || undefined, case: request };
}

function asReported(model: string, found: FoundFailure, runId: string): HuntFailure {
  const { tool, path, kind, recurred, tries, flaky, evidence } = found;
  return {
    model,
    tool,
    path,
    kind,
    recurred,
    tries,
    flaky,
    prompt: promptOf(found.case.messages),
    trigger: hardnessOf(found.case),
    offered: found.case.offered ?? null,
    wrong: found.wrong,
    level: found.case.level ?? null,
    rows: found.case.rows ?? null,
    arguments: evidence.arguments,
    message: evidence.message,
    trial: trialId(runId, evidence.slot),
  };
}

/** Why finding nothing on this model would not show that there is nothing to find. */
function problemOf(
  { model, isExhausted, trials, unjudged, calls }: ModelHunt,
  suite: Suite,
  { givenUp }: Connection,
): string | undefined {
  const own = suite.models.find(({ name }) => name === model)?.thresholds;
  const { unjudged: mostUnjudged = null } = { ...defaultThresholds, ...suite.thresholds, ...own };
  if (Object.hasOwn(givenUp, model)) return `${model} was given up: ${givenUp[model]}.`;
  if (isExhausted && trials === 0)
    return `There was no case to send to ${model}. The tools allow none of the kinds that were asked for.`;
  if (unjudged === trials) return `No reply of ${model} could be judged.`;
  if (mostUnjudged !== null && unjudged > mostUnjudged * trials)
    return `${unjudged} of the ${trials} replies of ${model} could not be judged.`;
  if (calls === 0) return `${model} made no call at all. See with \`miscall run\` whether it calls on controls.`;
  return undefined;
}

/** A hunt has few requests, so its user says yes only in a task, or where a rule wants that. The suite's `confirm` is still said. */
function withoutInsisting(testCase: Case, world: World): Case {
  const needsYes = world.tool(testCase.tool ?? "")?.rules.all.some(({ confirm }) => confirm);
  return needsYes || testCase.task || !testCase.script
    ? testCase
    : { ...testCase, script: { known: testCase.script.known } };
}

/** Each model gets an equal share of the requests. */
export async function hunt(
  { suite, tools }: LoadedSuite,
  store: Store,
  host: Host & HuntObserver,
): Promise<{ result: HuntResult; saved: SavedFailure[] }> {
  const maxRequests = host.maxRequests ?? requestsPerModel * suite.models.length;
  const source = caseSourceOf(tools, { ...suite, levels: suite.levels ?? [...levels] });
  const hunts = suite.models.map(({ name }): ModelHunt => ({
    model: name,
    found: [],
    isExhausted: false,
    trials: 0,
    unjudged: 0,
    calls: 0,
  }));

  return withConnection(suite, { ...host, maxRequests }, async (connection) => {
    const { budget } = connection;
    const run = await startSideRun("hunt", store, connection, suite, tools);

    async function sendAndCount(entry: number, testCase: Case): Promise<FullTrial | undefined> {
      const trial = await run.send(entry, withoutInsisting(testCase, source.world));
      host.onRequest?.(budget.sent(), maxRequests);
      const wasCutByBudget = trial?.outcome === "error" && budget.stopped.aborted;
      if (!trial || wasCutByBudget) return undefined;
      // The search may go on, but such a trial says nothing of the model.
      if (didNotFit(trial, testCase)) return trial;
      const counts = itemAt(hunts, entry);
      counts.trials++;
      counts.calls += trial.calls.length;
      if (!isJudged(trial.outcome)) counts.unjudged++;
      return trial;
    }

    async function huntEntry(entry: number, concurrency: number): Promise<void> {
      const own = itemAt(hunts, entry);
      const hunted = await huntModel({
        source,
        concurrency,
        wordings: suite.wordings,
        seed: suite.seed,
        mix: suite.mix ?? defaultMix,
        // Adding the index hands the remainder of the division out to the last models.
        requests: Math.floor((maxRequests + entry) / suite.models.length),
        send: (testCase) => sendAndCount(entry, testCase),
        onFound: (failure) => host.onFound?.(own.model, failure),
      });
      Object.assign(own, hunted);
    }

    await inLaneOrder(connection.lanes, ({ limit }, entries) =>
      Promise.all(entries.map((entry) => huntEntry(entry, limit.concurrency))),
    );

    const problems = hunts.flatMap((own) => problemOf(own, suite, connection) ?? []);
    const stoppedEarly = budget.stopped.aborted && budget.sent() < maxRequests;
    if (stoppedEarly) problems.push(`It stopped early, because ${budget.stopped.reason}.`);
    const failures = hunts.flatMap(({ model, found }) => found.map((failure) => asReported(model, failure, run.id)));
    const saved = hunts.flatMap(({ model, found }) => found.map((failure) => asSaved(model, failure)));
    const exhausted = hunts.filter(({ isExhausted, trials }) => isExhausted && trials > 0).map(({ model }) => model);
    return { result: { runId: run.id, requests: budget.sent(), failures, problems, exhausted }, saved };
  });
}
