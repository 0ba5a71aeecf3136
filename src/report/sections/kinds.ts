import { percent } from "../../core/base/percent.js";
import { counted } from "../../core/base/text.js";
import type { KindCounts } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { section, type Block, type Cell } from "../blocks.js";

function cellOf(counts: KindCounts | undefined): Cell {
  if (!counts?.trials) return { text: counts?.tooLong ? "too long" : "none", tone: "quiet" };
  const { trials, right, invalid, slips } = counts;
  const wrong = Object.entries({ invalid, slipped: slips, missed: trials - right - invalid - slips });
  const parts = [`${right}/${trials}`, ...wrong.flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []))];
  return { text: percent(right / trials), aside: parts.join(", ") };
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
  const rows = kinds.map(({ kind, strategy, models: counts }) => [
    strategy ? `${kind}: ${strategy}` : kind,
    ...names.map((name) => cellOf(Object.hasOwn(counts, name) ? counts[name] : undefined)),
  ]);

  return section("Right, by kind of case", [{ type: "table", head: ["", ...names], rows }]);
}
