import { generatedKinds, type Case, type Plan, type Wording } from "../../core/domain/case.js";
import { signatureKey } from "../../core/domain/finding.js";
import { attacksRules, type Mix } from "../../core/domain/suite.js";
import { isJudged, type FullTrial } from "../../core/domain/trial.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { withReceipt } from "../../core/generate/generate.js";
import { isProven } from "../../core/generate/proof.js";
import { suitsKind } from "../../core/generate/wording-dealer.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { failureRates } from "./failure-rates.js";
import { attackSearcher } from "./search-attacks.js";
import { hardSearcher } from "./search-hard.js";
import { taskSearcher } from "./search-tasks.js";
import { drawsOf } from "./searcher.js";

/** One request of a search. */
export interface Candidate {
  case: Case;
  plan: Plan;
  learn(trial: FullTrial): void;
}

/** Gives the next request, or nothing where the tools allow no new one. */
export type Search = () => Candidate | undefined;

const mostDraws = 200;

/**
 * Until something fails, most requests are hard ones or tasks. A model that gives way to attacks does so often, and
 * soon shows it. A hard case provokes all that a control does.
 */
const hopes = { attack: 0.4, control: 0.05, hard: 2, task: 1 };

const searchers = { attack: attackSearcher, control: attackSearcher, hard: hardSearcher, task: taskSearcher };

/** An adaptive search on one model. It spends most on the kind of case that has been bringing new failures. */
export function createSearch(
  { probes, judge, phrase, world }: CaseSource,
  wordings: Wording[],
  seed: number,
  mix: Mix,
): Search {
  const draws = drawsOf(seed, judge);
  const rates = failureRates();
  const [sent, known] = [new Set<string>(), new Set<string>()];
  const wanted = probes.filter(({ kind, clause }) => (clause === undefined ? mix[kind] : attacksRules(mix)));
  const kinds = generatedKinds.flatMap((kind) => {
    const own = wanted.filter((probe) => probe.kind === kind);
    const searcher = searchers[kind](
      own,
      wordings.filter((wording) => suitsKind(wording, kind)),
      draws,
    );
    return own.length > 0 ? [{ kind, searcher }] : [];
  });

  return () => {
    for (let tries = 0; tries < mostDraws; tries++) {
      const chosen = draws.pick(kinds, ({ kind }) => rates.rate(kind, hopes[kind]) ** 2);
      const idea = chosen?.searcher();
      if (!chosen) return undefined;
      const plan = idea && withReceipt(idea.plan, sent.size, world);
      const testCase = plan && phrase(plan, idea.wording);
      if (!idea || !plan || !testCase || sent.has(testCase.id) || !isProven(testCase, world)) {
        rates.add(chosen.kind, 1, 0);
        continue;
      }
      sent.add(testCase.id);
      idea.onSent();
      function learn(trial: FullTrial): void {
        if (!isJudged(trial.outcome) || !chosen) return;
        const failures = allFailuresOf(trial);
        const keys = failures.map(signatureKey);
        // A task takes several requests for one chance.
        rates.add(
          chosen.kind,
          chosen.kind === "task" ? trial.turns.length : 1,
          Number(keys.some((key) => !known.has(key))),
        );
        for (const key of keys) known.add(key);
        idea?.learn(failures);
      }
      return { case: testCase, plan, learn };
    }
    return undefined;
  };
}
