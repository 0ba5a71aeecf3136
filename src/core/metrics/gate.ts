import type { GateEntry } from "../domain/results/summary.js";
import type { Run } from "../domain/run.js";
import { metricNames, type MetricName } from "../domain/suite.js";
import type { Count } from "../stats/interval.js";
import { nothingPending, type EntryTrials, type Pending } from "./entries.js";
import type { ModelRow } from "./models.js";
import { leftOutOf } from "./partial-run.js";
import { total, type Tally } from "./tally.js";
import { checkThreshold } from "./threshold-check.js";
import { defaultThresholds, toleranceOf } from "./thresholds.js";

/** Trials that are held to the thresholds together: those of one served model, or those of one of the suite's entries. */
interface Group {
  label: Pick<GateEntry, "model" | "entry">;
  tally: Tally;
  /** The entries whose trials they are. */
  entries: EntryTrials[];
  isPart: boolean;
  /** What `--changed` kept from each of the entries, and a full run would have added to these trials. */
  leftOut: Pending;
}

/** No tool and no strategy with this many judged controls may be below this share, whatever the others make up for. */
const controlFloor = { controls: 5, share: 0.5 };

/** How many observations of a metric the trials that are still to be sent can add. */
function pendingOf(metric: MetricName, { entries, tally, leftOut }: Group): number {
  const sum = (part: keyof Pending): number =>
    entries.reduce((sofar, { pending }) => sofar + pending[part] + leftOut[part], 0);
  if (metric === "controlCalls") return sum("controls");
  if (metric === "expectations") return sum("expectations");
  const all = [...tally.values()];
  const callsPerTrial = total(all, "passRate").of / total(all, "unjudged").of || 0;
  return sum("trials") * Math.max(1, Math.ceil(callsPerTrial));
}

/** Each entry is gated by itself, so a model that served several is held to the most lenient of their thresholds. */
function thresholdFor(metric: MetricName, { entries }: Group, { suite }: Run): number | null {
  const stated = entries.map(
    ({ entry }) => ({ ...defaultThresholds, ...suite.thresholds, ...entry.thresholds })[metric] ?? null,
  );
  const strictestFirst = stated
    .filter((threshold) => threshold !== null)
    .sort((a, b) => toleranceOf(metric, a) - toleranceOf(metric, b));
  return stated.includes(null) ? null : (strictestFirst.at(-1) ?? null);
}

function entryFor(group: Group, metric: MetricName, threshold: number | null | undefined, counts: Count): GateEntry[] {
  if (typeof threshold !== "number") return [];
  return [
    {
      ...group.label,
      ...checkThreshold(metric, threshold, { counts, isPart: group.isPart, pending: pendingOf(metric, group) }),
    },
  ];
}

/** No case of a changed tool is left out. */
function forTool(group: Group, tool: string | undefined, { baseline }: Run): Group {
  return baseline?.changed?.tools.includes(tool ?? "") ? { ...group, leftOut: nothingPending() } : group;
}

/** A tool with its own threshold for a metric is held to that, and left out of the rate of the others. */
function gateOfMetric(metric: MetricName, group: Group, run: Run): GateEntry[] {
  const apart = new Map(Object.entries(run.suite.toolThresholds).filter(([, own]) => own[metric] !== undefined));
  const countsOf = (isWanted: (tool: string) => boolean): Count =>
    total(
      [...group.tally].flatMap(([tool, counts]) => (isWanted(tool) ? [counts] : [])),
      metric,
    );
  const ofEachApart = [...apart].flatMap(([tool, own]) =>
    entryFor(
      forTool(group, tool, run),
      metric,
      own[metric],
      countsOf((name) => name === tool),
    ).map((entry) => ({ ...entry, tool })),
  );
  return [
    ...entryFor(
      group,
      metric,
      thresholdFor(metric, group, run),
      countsOf((tool) => !apart.has(tool)),
    ),
    ...ofEachApart,
  ];
}

/** The tools and strategies whose controls an entry mostly leaves undone. Those that hold are not listed. */
function missedFloors(own: EntryTrials, label: Group["label"], run: Run): GateEntry[] {
  const group = { label, tally: own.tally, entries: [own], isPart: false, leftOut: leftOutOf(run) };
  const threshold = thresholdFor("controlCalls", group, run);
  if (threshold === null) return [];
  const hasOwnThreshold = (tool: string): boolean => run.suite.toolThresholds[tool]?.controlCalls !== undefined;
  const parts = [
    ...[...own.tally]
      .filter(([tool]) => !hasOwnThreshold(tool))
      .map(([tool, counts]) => ({ name: { tool }, counts: counts.controlCalls })),
    ...[...own.controlsByStrategy].map(([strategy, counts]) => ({ name: { strategy }, counts })),
  ];
  return parts
    .filter(({ counts }) => Math.round(counts.units) + (counts.suspects ?? 0) >= controlFloor.controls)
    .flatMap(({ name, counts }) =>
      entryFor(
        forTool(group, "tool" in name ? name.tool : undefined, run),
        "controlCalls",
        Math.min(threshold, controlFloor.share),
        counts,
      ).map((entry) => ({
        ...entry,
        ...name,
      })),
    )
    .filter(({ held, suspected }) => !held || suspected);
}

/** Every threshold that applies, with how it came out. `entries` have nothing pending where the run is finished. */
export function gateOf(rows: ModelRow[], entries: EntryTrials[], run: Run): GateEntry[] {
  const leftOut = leftOutOf(run);
  const hasReplies = ({ summary }: ModelRow): boolean => summary.served !== null;
  const rowsOf = ({ entry }: EntryTrials): ModelRow[] => rows.filter((row) => row.entries.includes(entry));
  const servingRowsOf = (own: EntryTrials): ModelRow[] => rowsOf(own).filter(hasReplies);

  const ofRows = rows.flatMap((row) => {
    const own = entries.filter(({ entry }) => row.entries.includes(entry));
    const isPart = hasReplies(row) && own.some((entry) => servingRowsOf(entry).length > 1);
    const group = { label: { model: row.summary.model }, tally: row.tally, entries: own, isPart, leftOut };
    return metricNames.flatMap((metric) =>
      // Trials that got no reply stand in a row of their own. Alone, it would be inconclusive for one lost request.
      metric === "unjudged" && !hasReplies(row)
        ? entryFor(group, metric, thresholdFor(metric, group, run), row.unjudgedOfEntries)
        : gateOfMetric(metric, group, run),
    );
  });

  const ofEntries = entries.flatMap((own) => {
    const [row = rowsOf(own)[0], ...otherRows] = servingRowsOf(own);
    // Mostly, one model serves one entry and no other. Its row has then been gated on the very same trials.
    if (row?.entries.length === 1 && otherRows.length === 0)
      return missedFloors(own, { model: row.summary.model }, run);
    const label = { model: own.entry.name, entry: own.entry.name };
    const hasRowWithoutReplies = !rowsOf(own).every(hasReplies);
    const metrics = metricNames.filter((metric) => metric !== "unjudged" || !hasRowWithoutReplies);
    const group = { label, tally: own.tally, entries: [own], isPart: false, leftOut };
    return [...metrics.flatMap((metric) => gateOfMetric(metric, group, run)), ...missedFloors(own, label, run)];
  });
  return [...ofRows, ...ofEntries];
}
