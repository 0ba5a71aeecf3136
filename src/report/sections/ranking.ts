import { percent } from "../../core/base/percent.js";
import type { Difference, Ranking, Trade } from "../../core/domain/results/ranking.js";
import type { ModelSummary, Summary } from "../../core/domain/results/summary.js";
import { atMost, list, paragraph, section, type Block, type Cell } from "../blocks.js";
import { duration, intervalOf, money, pValue, rateOf } from "../text.js";
import { gateCell } from "./verdict.js";

function describeDifference({ a, b, difference, better, worse, pairs, p, withinNoise }: Difference): string {
  const counts = `better on ${better} and worse on ${worse} of ${pairs} cases, ${pValue(p)}`;
  return `${a} against ${b}: ${difference < 0 ? "" : "+"}${(difference * 100).toFixed(1)} points, ${withinNoise ? "within noise" : "a real difference"} (${counts}).`;
}

function differences({ differences: all }: Ranking): Block[] {
  return list(atMost(15, all.map(describeDifference)));
}

/** A model's place, from 0. It is a tie where its difference from the one above is within noise. */
export function rankCell({ ranked, differences: all }: Ranking, place: number): Cell {
  const isTie = all.some(
    ({ a, b, withinNoise }) => withinNoise && a === ranked[place - 1]?.name && b === ranked[place]?.name,
  );
  return place < ranked.length ? { text: `${place + 1}`, aside: isTie ? "tie" : undefined } : { text: "–" };
}

export const costTitle = "cost of 1,000";

export function costOfThousand({ cost, metrics }: ModelSummary): string {
  return money(cost === null ? null : (1000 * cost) / metrics.unjudged.of);
}

/** Where a model's higher pass rate comes from valid calls that are not what was asked. */
export function tradeNotes({ trades, models }: Summary): string[] {
  const passRate = (name: string): number => models.find(({ model }) => model === name)?.metrics.passRate.rate ?? 0;
  // A pass rate rises too where a model declines more, or mends a near miss. Slips are blamed only for a real part of it.
  const owesItToSlips = ({ gained, bySlips, declined }: Trade): boolean =>
    bySlips > declined && bySlips >= Math.max(2, (gained + declined) / 4);
  return trades
    .filter((trade) => passRate(trade.model) > passRate(trade.other) && owesItToSlips(trade))
    .map(
      ({ model, other, gained, bySlips }) =>
        `The higher pass rate of ${model} (${percent(passRate(model))}, against ${percent(passRate(other))}) was bought with slips: ` +
        `of the ${gained} cases in which it was valid and ${other} was not, ${bySlips} hold a value or a tool that nobody asked for.`,
    );
}

const cleanMeans =
  "Clean counts the judged trials with no violation and no slip. A control, a hard case or a task must also have made its call.";

export function rankingSection(summary: Summary): Block[] {
  const { ranking, models } = summary;
  const { ranked } = ranking.models;
  const k = ranked[0]?.passK?.k;
  if (ranked.length < 2 && !k) return [];
  const hasLevels = summary.levels.length > 0;
  const rows = ranked.map(({ name, clean, passK, fallsAt }, index) => {
    const own = models.find(({ model }) => model === name);
    const { latencyMs } = own ?? {};
    return [
      { text: `${index + 1}. ${name}`, trials: { model: name } },
      { text: rateOf(clean), aside: `${clean.count}/${clean.of}, ${intervalOf(clean)}` },
      ...(hasLevels ? [fallsAt ? `at level ${fallsAt}` : "never"] : []),
      ...(passK ? [{ text: rateOf(passK), aside: intervalOf(passK) }] : []),
      own ? costOfThousand(own) : "",
      latencyMs ? `${duration(latencyMs.median)}, ${duration(latencyMs.p95)}` : "",
      gateCell(name, summary),
    ];
  });
  const families = ranking.families.ranked;
  const familyRows = families.map(({ name, clean }, index) => [
    `${index + 1}. ${name}`,
    { text: rateOf(clean), aside: intervalOf(clean) },
  ]);
  const byFamily: Block[] = [
    { type: "table", head: ["family", "clean"], rows: familyRows },
    ...differences(ranking.families),
  ];
  return section("Ranking", [
    paragraph(cleanMeans, "quiet"),
    {
      type: "table",
      head: [
        "model",
        "clean",
        ...(hasLevels ? ["tasks below 90%"] : []),
        ...(k ? [`pass^${k}`] : []),
        costTitle,
        "median, p95",
        "gate",
      ],
      rows,
    },
    ...differences(ranking.models),
    // With one model of each family, that ranking is the one above.
    ...(families.length > 1 && families.length < ranked.length ? byFamily : []),
  ]);
}
