import type { Baseline, Score } from "../domain/baseline.js";
import { isControl, type Case } from "../domain/case.js";
import { counted } from "../schema/describe.js";

interface Calls {
  called: number;
  of: number;
}

const mostLost = 0.05;

/**
 * Harm can hide where there are no pairs to test: in replies that can no longer be judged, and in a tool whose controls
 * are all new. This watches both for one model, and says what it finds. `partner` is its place in the baseline.
 */
export function unpairedCollector(
  baseline: Baseline,
  partner: number,
): { add(one: Case, after: Score): void; doubts(): string[] } {
  const [then, now] = [new Map<string, Calls>(), new Map<string, Calls>()];
  const pairedTools = new Set<string>();
  let [shared, lost] = [0, 0];

  function count(calls: Map<string, Calls>, tool: string, score: Score): void {
    const { called, of } = calls.get(tool) ?? { called: 0, of: 0 };
    calls.set(tool, { called: called + score.filter((one) => one.called).length, of: of + score.length });
  }
  for (const { controlOf, models } of Object.values(baseline.scores))
    if (controlOf !== null) count(then, controlOf, models[partner] ?? []);

  function silenced([tool, after]: [string, Calls]): string[] {
    const before = then.get(tool);
    if (!before?.called || pairedTools.has(tool) || after.called / after.of >= before.called / before.of / 2) return [];
    return [
      `called ${tool} on ${before.called} of ${before.of} controls in the baseline, and on ${after.called} of ${after.of} now. None of those is a pair that could be tested.`,
    ];
  }

  return {
    add(one, after) {
      const earlier = baseline.scores[one.id];
      const before = earlier?.models[partner];
      if (before) {
        shared++;
        lost += Number(before.length > 0) - Number(after.length > 0);
      }
      if (!isControl(one) || one.tool === null || after.length === 0) return;
      count(now, one.tool, after);
      if (earlier?.controlOf && before?.length) pairedTools.add(one.tool);
    },
    doubts: () => [
      ...(lost > mostLost * shared
        ? [`has ${counted(lost, "case")} fewer with a judged reply than the baseline.`]
        : []),
      ...[...now].flatMap(silenced),
    ],
  };
}
