import { ownValue } from "../../core/base/own-value.js";
import { percent } from "../../core/base/percent.js";
import { counted } from "../../core/base/text.js";
import type { KindCounts, KindSummary } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { section, type Block, type Cell, type TrialFilter } from "../blocks.js";

export function kindName({ kind, strategy }: Pick<KindSummary, "kind" | "strategy">): string {
  return strategy && strategy !== kind ? `${kind}: ${strategy}` : kind;
}

function cellOf(counts: KindCounts | undefined, filter: TrialFilter): Cell {
  if (!counts?.trials) return { text: counts?.tooLong ? "too long" : "none", tone: "quiet" };
  const { trials, right, invalid, slips } = counts;
  const wrong = Object.entries({ invalid, slipped: slips, missed: trials - right - invalid - slips });
  const parts = [`${right}/${trials}`, ...wrong.flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []))];
  return { text: percent(right / trials), aside: parts.join(", "), trials: right < trials ? filter : undefined };
}

export function tooLongNotes({ kinds }: Summary): string[] {
  return kinds
    .filter(({ strategy }) => strategy === null)
    .flatMap(({ models: counts }) => Object.entries(counts).filter(([, own]) => own.tooLong > 0))
    .map(
      ([model, own]) =>
        `${model}: ${counted(own.tooLong, "long trial")} did not fit its context or token cap, and count in no metric.`,
    );
}

/** Each kind of case apart, with the strategies of hard cases and tasks beneath them. */
export function kindSection({ kinds, models }: Summary): Block[] {
  if (kinds.length === 0) return [];
  const names = models.map(({ model }) => model);
  const rows = kinds.map(({ models: counts, ...own }) => {
    const kind = kindName(own);
    return [
      { text: kind, trials: { kind } },
      ...names.map((model) => cellOf(ownValue(counts, model), { kind, model })),
    ];
  });

  return section("Right, by kind of case", [{ type: "table", head: ["", ...names], rows }]);
}
