import { groupBy } from "../base/group-by.js";
import type { Case } from "../domain/case.js";
import type { Trade } from "../domain/results/ranking.js";
import type { Trial } from "../domain/trial.js";
import { hasSlip } from "./tally.js";

export function tradeCollector(): { add(testCase: Case, trials: Trial[]): void; result(): Trade[] } {
  const trades = new Map<string, Trade>();
  return {
    add(_, trials) {
      if (!trials.some(({ outcome }) => outcome === "invalid")) return;
      const byModel = groupBy(trials, ({ model }) => model);
      const all = (outcome: Trial["outcome"]): Trial[][] =>
        byModel.filter((own) => own.every((trial) => trial.outcome === outcome));
      for (const valid of all("valid")) {
        for (const invalid of all("invalid")) {
          const [model = "", other = ""] = [valid[0]?.model, invalid[0]?.model];
          const trade = trades.get(`${model}\n${other}`) ?? { model, other, gained: 0, bySlips: 0 };
          trades.set(`${model}\n${other}`, trade);
          trade.gained++;
          if (valid.some(hasSlip)) trade.bySlips++;
        }
      }
    },
    result: () => [...trades.values()],
  };
}
