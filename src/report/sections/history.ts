import type { History } from "../../core/domain/results/history.js";
import { metricNames } from "../../core/domain/suite.js";
import { heading, type Block } from "../blocks.js";
import { dateOf, rateOf } from "../text.js";

/** A table for each model that has more than one run: its last few, with each metric that was measured. */
export function historyBlocks(histories: History[], most: number, where = ""): Block[] {
  return histories.flatMap(({ entry, points: all }): Block[] => {
    if (new Set(all.map(({ runId }) => runId)).size < 2) return [];
    const points = all.slice(-most);
    const measured = metricNames.filter((metric) => points.some(({ metrics }) => metrics[metric].of > 0));
    const marks = points.map(({ changed }) => ({
      text: changed.join(", ").replace("served", "served ID"),
      tone: "doubt" as const,
    }));
    const servedByMany = new Set(points.map(({ model }) => model)).size > 1;
    const rows = [
      ["run", ...points.map(({ runId }) => runId)],
      ...(servedByMany ? [["served by", ...points.map(({ model }) => model)]] : []),
      ...measured.map((metric) => [
        metric,
        ...points.map(({ metrics }) => (metrics[metric].of ? rateOf(metrics[metric]) : "")),
      ]),
      ...(marks.some(({ text }) => text) ? [["changed", ...marks]] : []),
    ];
    const title = `History of ${servedByMany ? entry : (points[0]?.model ?? entry)}${where}`;
    return [heading(title), { type: "table", head: ["", ...points.map(({ startedAt }) => dateOf(startedAt))], rows }];
  });
}
