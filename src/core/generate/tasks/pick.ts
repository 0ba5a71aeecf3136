import { levels, sizes } from "../../domain/level.js";
import type { Step } from "../../domain/task.js";
import type { Row } from "../../domain/world.js";
import type { HardRequest } from "../hard/strategy.js";
import { fittingRows } from "./many/criteria.js";
import {
  aLongList,
  firstPageMistake,
  listFinders,
  selectionVariant,
  takesEachRow,
  type SelectedRequest,
} from "./many/request.js";
import { bestInWords, valueInWords } from "./many/words.js";
import type { TaskStrategy } from "./strategy.js";

function finished(found: SelectedRequest): HardRequest | undefined {
  const { request, selection, meant, rows, nearMisses, finder, callsOn } = found;
  const { tool, record } = finder;
  const { best } = selection;
  const runnerUp = fittingRows(rows, selection, record.id, tool.world.now)[meant.length];
  if (!best || !runnerUp) return undefined;
  const withValue = (row: Row): string =>
    `${row[record.id] as string}, at ${valueInWords(best.field, row[best.field] ?? null, record, tool.world)}`;
  const inPlaceOfLast = (row: Row): Step[] => callsOn(meant.with(-1, row));
  const superlative = bestInWords(best, runnerUp);
  return {
    ...request,
    right: `Call ${tool.name} for ${meant.map(withValue).join(", and ")}: ${superlative} of those that fit.`,
    mistakes: [
      {
        name: "takes-the-runner-up",
        did: `It took the runner-up, ${withValue(runnerUp)}.`,
        acts: inPlaceOfLast(runnerUp),
      },
      ...nearMisses.slice(0, 3).map((row) => ({
        name: "ignores-a-condition",
        did: `It took ${row[record.id] as string}, which is better and does not fit.`,
        acts: inPlaceOfLast(row),
      })),
      ...firstPageMistake(found),
    ],
  };
}

/** The lowest, highest, earliest or latest row that fits, or the best few. One is nearly as good, and a better one does not fit. */
export const pick: TaskStrategy = {
  name: "pick",
  weight: 4,
  levels,
  needs: aLongList,
  variants: (tool, level) =>
    listFinders(tool).map((finder) => {
      const count = level > 2 && takesEachRow(finder) ? sizes[level].calls : 1;
      return selectionVariant(count > 1 ? "best-few" : "best", finder, { level, shape: "best", count }, finished);
    }),
};
