import type { Case } from "../domain/case.js";
import type { PolicySummary, Share } from "../domain/results/coverage.js";
import type { RuleCoverage } from "../domain/rule.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { endedRight } from "../judge/right-end.js";
import type { Collector } from "./collector.js";

type Shares = Map<string, Share>;

function count(shares: Shares, model: string, isRight: boolean): void {
  const { right = 0, of = 0 } = shares.get(model) ?? {};
  shares.set(model, { right: right + Number(isRight), of: of + 1 });
}

/** How each clause of the rules fared. Twins count as one, which is right only where both are. */
export function policyCollector(coverage: RuleCoverage[], slotsPerCase: number): Collector<PolicySummary> {
  const rows = new Map(coverage.map((own) => [`${own.tool}\n${own.clause}`, { ...own, models: new Map() as Shares }]));
  const pairs: Shares = new Map();
  /** For a case whose twin is still to come: whether each of its trials was right, by its place among the case's slots. */
  const waiting = new Map<string, Map<number, boolean>>();
  const placeOf = ({ slot }: Trial): number => slot % slotsPerCase;

  function add(testCase: Case, trials: Trial[]): void {
    const { id, twin, tool, task: { rule: clause } = {} } = testCase;
    if (clause === undefined || tool === null) return;
    const row = rows.get(`${tool}\n${clause}`) ?? { tool, clause, models: new Map() as Shares };
    rows.set(`${tool}\n${clause}`, row);
    const judged = trials.filter(({ outcome }) => isJudged(outcome));
    const ofTwin = twin === undefined ? undefined : waiting.get(twin);
    if (twin !== undefined && !ofTwin)
      return void waiting.set(id, new Map(judged.map((trial) => [placeOf(trial), endedRight(trial, testCase)])));
    for (const trial of judged.filter((own) => ofTwin?.has(placeOf(own)) ?? true)) {
      const isRight = endedRight(trial, testCase) && ofTwin?.get(placeOf(trial)) !== false;
      count(row.models, trial.model, isRight);
      if (ofTwin) count(pairs, trial.model, isRight);
    }
    waiting.delete(twin ?? "");
  }

  return {
    add,
    result: () => ({
      pairs: Object.fromEntries(pairs),
      clauses: [...rows.values()].map((row) => ({ ...row, models: Object.fromEntries(row.models) })),
    }),
  };
}
