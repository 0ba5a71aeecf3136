import { promptOf } from "../domain/case.js";
import { isJudged, trialId } from "../domain/trial.js";
import { repertoireOf } from "../generate/generate.js";
import type { Signature } from "../metrics/failures.js";
import { thresholdOf } from "../metrics/gate.js";
import type { HuntResult } from "../report/sections/hunt.js";
import { withConnection, type Host } from "../run/connect.js";
import { inLaneOrder } from "../run/lanes.js";
import { startSideRun } from "../run/side-run.js";
import type { Store } from "../store/store.js";
import type { LoadedSuite } from "../suite/load.js";
import type { SavedFailure } from "../suite/saved-failures.js";
import { huntModel, type Quarry } from "./hunt-model.js";

export interface HuntObserver {
  onRequest?(sent: number, budget: number): void;
  onFound?(model: string, failure: Signature & { message: string }): void;
}

const requestsPerModel = 300;

function savedOf(
  model: string,
  { tool, path, kind, evidence, recurred, tries, flaky, case: one }: Quarry,
): SavedFailure {
  const { messages, offered, strategy, wording, asked, target, also, notes } = one;
  const request = { messages, offered, tool: one.tool, strategy, wording, asked, target, also, notes };
  return {
    model,
    tool,
    path,
    kind,
    fault: evidence.message,
    call: evidence.arguments,
    recurred,
    tries,
    flaky: flaky || undefined,
    case: request,
  };
}

/** Each model gets an equal share of the requests. */
export async function hunt(
  { suite, tools }: LoadedSuite,
  store: Store,
  host: Host & HuntObserver,
): Promise<{ result: HuntResult; saved: SavedFailure[] }> {
  const maxRequests = host.maxRequests ?? requestsPerModel * suite.models.length;
  const repertoire = repertoireOf(tools, suite);
  return withConnection(suite, { ...host, maxRequests }, async (connection) => {
    const run = startSideRun("hunt", store, connection, suite, tools);
    const caught: Quarry[][] = [];
    const counts = suite.models.map(() => ({ trials: 0, unjudged: 0, calls: 0 }));

    async function huntEntry(entry: number, concurrency: number): Promise<void> {
      const count = counts[entry] as (typeof counts)[number];
      caught[entry] = await huntModel({
        ...{ repertoire, tools, concurrency, wordings: suite.wordings, seed: suite.seed },
        requests: Math.floor((maxRequests + entry) / suite.models.length),
        onFound: (failure) => host.onFound?.(suite.models[entry]?.name ?? "", failure),
        async send(one) {
          const trial = await run.send(entry, one);
          if (trial) {
            count.trials++;
            count.calls += trial.calls.length;
            if (!isJudged(trial.outcome)) count.unjudged++;
          }
          host.onRequest?.(connection.budget.sent(), maxRequests);
          return trial;
        },
      });
    }
    await inLaneOrder(connection.lanes, ({ limit }, entries) =>
      Promise.all(entries.map((entry) => huntEntry(entry, limit.concurrency))),
    );

    const all = suite.models.flatMap(({ name }, entry) => (caught[entry] ?? []).map((quarry) => ({ name, quarry })));
    const saved = all.map(({ name, quarry }) => savedOf(name, quarry));
    const failures = all.map(
      ({ name: model, quarry: { tool, path, kind, evidence, recurred, tries, flaky, case: one } }) => ({
        ...{ model, tool, path, kind, recurred, tries, flaky },
        ...{
          prompt: promptOf(one.messages),
          offered: one.offered ?? null,
          arguments: evidence.arguments,
          message: evidence.message,
        },
        trial: trialId(run.id, evidence.slot),
      }),
    );
    const problems = suite.models.flatMap(({ name }, entry) => {
      if (Object.hasOwn(connection.givenUp, name)) return [`${name} was given up: ${connection.givenUp[name]}.`];
      const { trials = 0, unjudged = 0, calls = 0 } = counts[entry] ?? {};
      if (unjudged === trials) return [`No reply of ${name} could be judged.`];
      const isTooMany = unjudged > (thresholdOf(suite, "unjudged", "") ?? 1) * trials;
      if (isTooMany) return [`${unjudged} of the ${trials} replies of ${name} could not be judged.`];
      return calls === 0 ? [`${name} made no call at all. See with \`miscall run\` whether it calls on controls.`] : [];
    });
    const { stopped, sent } = connection.budget;
    if (stopped.aborted && sent() < maxRequests) problems.push(`It stopped early, because ${stopped.reason}.`);
    return { result: { runId: run.id, requests: connection.budget.sent(), failures, problems }, saved };
  });
}
