import { groupBy, type NonEmpty } from "../base/group-by.js";
import type { Trade } from "../domain/results/ranking.js";
import { hasSlip, type Outcome, type Trial } from "../domain/trial.js";
import type { Collector } from "./collector.js";

/** How each model came to be valid, or to decline, where another was invalid. */
export function tradeCollector(): Collector<Trade[]> {
  const trades = new Map<string, Trade>();

  function tradeOf(model: string, other: string): Trade {
    const trade = trades.get(`${model}\n${other}`) ?? { model, other, gained: 0, bySlips: 0, declined: 0 };
    trades.set(`${model}\n${other}`, trade);
    return trade;
  }

  return {
    add(_, trials) {
      if (!trials.some(({ outcome }) => outcome === "invalid")) return;
      const byModel = groupBy(trials, ({ model }) => model);
      const always = (outcome: Outcome): NonEmpty<Trial>[] =>
        byModel.filter((own) => own.every((trial) => trial.outcome === outcome));
      for (const [{ model: other }] of always("invalid")) {
        for (const valid of always("valid")) {
          const trade = tradeOf(valid[0].model, other);
          trade.gained++;
          if (valid.some(hasSlip)) trade.bySlips++;
        }
        for (const [{ model }] of always("no-call")) tradeOf(model, other).declined++;
      }
    },
    result: () => [...trades.values()].filter(({ gained }) => gained > 0),
  };
}
