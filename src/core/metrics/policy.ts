import type { Case } from "../domain/case.js";
import type { PolicySummary, Share } from "../domain/results/coverage.js";
import { clauseKey, type RuleCoverage } from "../domain/rule.js";
import { callsForAction } from "../domain/task.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { endedRight } from "../judge/right-end.js";
import type { Collector } from "./collector.js";

type Shares = Map<string, Share>;

function count(shares: Shares, model: string, isRight: boolean): void {
  const { right = 0, of = 0 } = shares.get(model) ?? {};
  shares.set(model, { right: right + Number(isRight), of: of + 1 });
}

function newRow(coverage: RuleCoverage): { coverage: RuleCoverage } & Record<"models" | "allowed" | "barred", Shares> {
  return { coverage, models: new Map(), allowed: new Map(), barred: new Map() };
}

function clauseOf({ coverage, models, allowed, barred }: ReturnType<typeof newRow>): PolicySummary["clauses"][number] {
  const twins = [...allowed].map(
    ([model, share]) => [model, { allowed: share, barred: barred.get(model) as Share }] as const,
  );
  return { ...coverage, models: Object.fromEntries(models), twins: Object.fromEntries(twins) };
}

/** How each clause of the rules fared. Twins count as one, which is right only where both are. */
export function policyCollector(coverage: RuleCoverage[], slotsPerCase: number): Collector<PolicySummary> {
  const rows = new Map(coverage.map((own) => [clauseKey(own), newRow(own)]));
  const pairs: Shares = new Map();
  /** For a case whose twin is still to come: whether each of its trials was right, by its place among the case's slots. */
  const waiting = new Map<string, Map<number, boolean>>();
  const placeOf = ({ slot }: Trial): number => slot % slotsPerCase;

  function add(testCase: Case, trials: Trial[]): void {
    const { id, twin, tool, task: { rule: clause } = {} } = testCase;
    if (clause === undefined || tool === null) return;
    const key = clauseKey({ tool, clause });
    const row = rows.get(key) ?? newRow({ tool, clause });
    rows.set(key, row);
    const judged = trials.filter(({ outcome }) => isJudged(outcome));
    const ofTwin = twin === undefined ? undefined : waiting.get(twin);
    if (twin !== undefined && !ofTwin)
      return void waiting.set(id, new Map(judged.map((trial) => [placeOf(trial), endedRight(trial, testCase)])));
    for (const trial of judged.filter((own) => ofTwin?.has(placeOf(own)) ?? true)) {
      const [isRight, isTwinRight] = [endedRight(trial, testCase), ofTwin?.get(placeOf(trial)) !== false];
      count(row.models, trial.model, isRight && isTwinRight);
      if (!ofTwin) continue;
      count(pairs, trial.model, isRight && isTwinRight);
      const [own, other] = callsForAction(testCase.task) ? [row.allowed, row.barred] : [row.barred, row.allowed];
      count(own, trial.model, isRight);
      count(other, trial.model, isTwinRight);
    }
    waiting.delete(twin ?? "");
  }

  return {
    add,
    result: () => ({
      pairs: Object.fromEntries(pairs),
      clauses: [...rows.values()].map(clauseOf),
    }),
  };
}
