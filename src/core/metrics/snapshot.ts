import type { Json, JsonObject } from "../base/json.js";
import type { Baseline, RunOutline, Score, Snapshot, TrialScore } from "../domain/baseline.js";
import { isControl, type Case } from "../domain/case.js";
import type { Run } from "../domain/run.js";
import type { ModelEntry, Suite } from "../domain/suite.js";
import { hasSlip, isJudged, type CaseTrials, type Trial } from "../domain/trial.js";
import { calledIntended } from "../judge/right-end.js";
import type { Collector } from "./collector.js";
import { allFailuresOf } from "./failures.js";
import type { LikeCases } from "./like-cases.js";

function trialScoreOf(trial: Trial, testCase: Case): TrialScore {
  const failures = allFailuresOf(trial).map(({ tool, path, kind }) => ({ tool, path, kind }));
  const score = { invalid: trial.outcome === "invalid", called: calledIntended(trial, testCase), slip: hasSlip(trial) };
  return failures.length > 0 ? { ...score, failures } : score;
}

/** The score of one model's trials of a case. */
export function scoreOf(testCase: Case, trials: Trial[]): Score {
  return trials.filter(({ outcome }) => isJudged(outcome)).map((trial) => trialScoreOf(trial, testCase));
}

/** A score for each of the suite's models. */
function scoresOf({ suite }: Run, testCase: Case, trials: Trial[]): Score[] {
  return suite.models.map((_, index) =>
    scoreOf(
      testCase,
      trials.filter(({ entry }) => entry === index),
    ),
  );
}

/** As they would be read back from a file. */
export function settingsOf(suite: Suite): JsonObject {
  const { system, closeObjects, repeats, confirm, maxTurns, results, backend, rules, values, links, world } = suite;
  const settings = { system, closeObjects, repeats, confirm, maxTurns, results, backend, rules, values, links, world };
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key, JSON.parse(JSON.stringify(value ?? null)) as Json]),
  );
}

export function modelSettingsOf({ protocol, baseUrl, params, strict, strictUnsaid, stream }: ModelEntry): JsonObject {
  const settings = { protocol: protocol ?? null, baseUrl: baseUrl ?? null, params, strict: strict ?? false, stream };
  return strictUnsaid ? { ...settings, strictUnsaid } : settings;
}

export function outlineCollector({ id, startedAt, state, suite }: Run): Collector<RunOutline> {
  const seen = suite.models.map(() => ({ served: new Set<string>(), providers: new Set<string>() }));
  return {
    add(_, trials) {
      for (const { entry, served, provider } of trials) {
        if (served !== undefined) seen[entry]?.served.add(served);
        if (provider !== undefined) seen[entry]?.providers.add(provider);
      }
    },
    result: () => ({
      runId: id,
      name: suite.name,
      startedAt,
      firstRepliesOnly: state.firstRepliesOnly,
      tools: suite.tools,
      settings: settingsOf(suite),
      models: suite.models.map((entry, index) => ({
        name: entry.name,
        settings: modelSettingsOf(entry),
        served: [...(seen[index]?.served ?? [])].sort(),
        providers: [...(seen[index]?.providers ?? [])].sort(),
      })),
    }),
  };
}

export function snapshotOf(run: Run, groups: Iterable<CaseTrials>): Snapshot {
  const outline = outlineCollector(run);
  const cases: Snapshot["cases"] = [];
  for (const { case: testCase, trials } of groups) {
    if (testCase.saved) continue;
    outline.add(testCase, trials);
    cases.push({ case: testCase, scores: scoresOf(run, testCase, trials) });
  }
  return { ...outline.result(), cases };
}

export function baselineOf(
  { cases, ...outline }: Snapshot,
  { groupOf }: LikeCases,
  { dropped, changed }: Pick<Baseline, "dropped" | "changed">,
): Baseline {
  const scores = Object.fromEntries(
    cases.map(({ case: testCase, scores: models }) => [
      testCase.id,
      { controlOf: isControl(testCase) ? testCase.tool : null, group: groupOf(testCase), models },
    ]),
  );
  return { ...outline, scores, dropped, changed };
}
