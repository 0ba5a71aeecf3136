import { percent } from "../../core/base/percent.js";
import { levels, successToHold } from "../../core/domain/level.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { section, type Block, type Cell } from "../blocks.js";
import { intervalOf, rateOf } from "../text.js";

export function levelSection(summary: Summary, most = Infinity): Block[] {
  return section("Tasks, by level", summary.levels.length > most ? [] : levelTable(summary));
}

/** Each model's success at each level of tasks, and where it first falls below 90%. */
export function levelTable({ levels: models }: Summary): Block[] {
  const played = levels.filter((level) => models.some((own) => own.levels.some((at) => at.level === level)));
  if (played.length === 0) return [];
  const rows = models.map(({ model, levels: own, fallsAt }): Cell[] => [
    { text: model, trials: { model } },
    ...played.map((level): Cell => {
      const success = own.find((at) => at.level === level)?.success;
      return success
        ? {
            text: rateOf(success),
            aside: `${success.count}/${success.of}, ${intervalOf(success)}`,
            trials: { model, level: `${level}` },
          }
        : { text: "–" };
    }),
    { text: fallsAt === null ? "never" : `at level ${fallsAt}` },
  ]);
  const head = ["model", ...played.map((level) => `level ${level}`), `below ${percent(successToHold)}`];
  return [{ type: "table", head, rows }];
}
