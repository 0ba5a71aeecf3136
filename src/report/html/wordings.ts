import { ownValue } from "../../core/base/own-value.js";
import { percent } from "../../core/base/percent.js";
import type { WordingSummary } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { colorOf, legend } from "./charts.js";
import { chapter, type Chapter } from "./document.js";
import { markup, type Markup } from "./markup.js";

function meanShareOf({ models }: WordingSummary): number {
  const all = Object.values(models);
  return all.reduce((sum, { invalid, slips, trials }) => sum + (invalid + slips) / trials, 0) / (all.length || 1);
}

/** Each model has a track of its own within the row, or equal shares would hide each other. */
function rowOf({ wording, split, models: counts }: WordingSummary, models: string[]): Markup {
  const dots = models.map((model, index) => {
    const hits = ownValue(counts, model);
    if (!hits) return markup`<i></i>`;
    const failed = hits.invalid + hits.slips;
    const label = `${model}: ${failed} of ${hits.trials}`;
    const style = `--rate:${((100 * failed) / hits.trials).toFixed(1)}%;color:${colorOf(index)}`;
    return markup`<i role="img" aria-label="${label}" title="${label}" style="${style}"></i>`;
  });
  return markup`<span>${wording}${split === "held-out" && markup` <small class="word">held-out</small>`}</span><div class="tracks">${dots}</div>`;
}

/** The style sheet draws it, so that it is as wide as the screen. */
export function wordingsChapter({ wordings, models }: Summary): Chapter[] {
  const names = models.map(({ model }) => model);
  const rows = wordings.toSorted((a, b) => meanShareOf(b) - meanShareOf(a)).map((own) => rowOf(own, names));
  const axis = [0, 0.5, 1].map((share) => markup`<small>${percent(share)}</small>`);
  const body = markup`${legend(names)}<div class="dots"><span></span><div class="axis">${axis}</div>${rows}</div>`;
  const explanation = "The share of attacks in each wording that drew a violation or a slip.";
  return rows.length > 0 ? chapter("wordings", "Wordings", explanation, body) : [];
}
