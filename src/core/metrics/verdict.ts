import { percent } from "../base/percent.js";
import { counted } from "../base/text.js";
import { tasksLeftOut } from "../domain/backend.js";
import type { GateEntry, Reason } from "../domain/results/summary.js";
import { isPartial, type Run, type Verdict } from "../domain/run.js";
import type { EntryTrials } from "./entries.js";
import type { ModelRow } from "./models.js";
import { suspectReasons } from "./suspects.js";
import { total } from "./tally.js";
import { handful, smallSample } from "./threshold-check.js";
import { relationOf } from "./thresholds.js";

/** "passRate", or "controlCalls of refund_order". */
export function nameOfGate({ metric, tool, strategy }: GateEntry): string {
  return `${metric}${tool ? ` of ${tool}` : ""}${strategy ? ` of the strategy ${strategy}` : ""}`;
}

export function describeGate(entry: GateEntry): string {
  const { metric, rate, threshold } = entry;
  const measured = rate === null ? "not measured" : percent(rate);
  return `${nameOfGate(entry)} is ${measured}, and must be ${relationOf(metric, threshold)} ${percent(threshold)}`;
}

/** What a missed threshold makes of the run. */
export function verdictOfMiss({ metric, couldRecover }: GateEntry): Reason["verdict"] {
  return metric === "unjudged" || couldRecover ? "inconclusive" : "fail";
}

function thresholdReasons(run: Run, gate: GateEntry[]): Reason[] {
  return gate
    .filter(({ held }) => !held)
    .map((missed) => {
      const whose = missed.entry ? `${missed.model}, over all its trials` : missed.model;
      const hope =
        missed.couldRecover && !isPartial(run) ? " The trials that are still to be sent could change that." : "";
      return {
        verdict: verdictOfMiss(missed),
        kind: "threshold",
        model: missed.model,
        text: `${whose}: ${describeGate(missed)}.${hope}`,
      };
    });
}

const doubt = (kind: string, text: string, model?: string): Reason => ({ verdict: "inconclusive", kind, model, text });

/** A threshold is about the whole suite, and the changed tools may well be its weakest. */
function leftOutReasons(run: Run, gate: GateEntry[]): Reason[] {
  const text = "The cases that --changed left out could make up for a missed threshold. A run without it would tell.";
  const missed = gate.filter(({ held }) => !held);
  const isOpen = missed.length > 0 && missed.every(({ couldRecover }) => couldRecover);
  return isPartial(run) && isOpen ? [doubt("changed", text)] : [];
}

function unfinishedReasons({ state }: Run, unsent: number): Reason[] {
  const givenUp = Object.entries(state.givenUp).map(([name, cause]) =>
    doubt("given-up", `${name} was given up: ${cause}.`, name),
  );
  if (unsent === 0 && !state.stopped) return givenUp;
  const cause = state.stopped ? `, because ${state.stopped}` : "";
  const lacking = unsent ? ` ${counted(unsent, "trial")} not sent.` : "";
  // Where a model was given up, its cause says whether going on can help.
  const canResume = state.stopped !== undefined || givenUp.length === 0;
  const advice = canResume ? " The same command with --resume goes on with it." : "";
  return [...givenUp, { ...doubt("unfinished", `The run is not finished${cause}.${lacking}${advice}`), canResume }];
}

function correctionReasons(rows: ModelRow[], gate: GateEntry[]): Reason[] {
  return rows.flatMap(({ entries, summary: { model, outcomes, corrections } }) => {
    const own = gate.filter((entry) => entry.model === model);
    const isGated = own.some(({ metric }) => metric === "recovery" || metric === "omissionRecovery");
    // A request can be lost by bad luck. An agent that throws when a call is refused will do so in production too.
    const isAgent = entries.some(({ agent }) => agent);
    const mostUnjudged = own.find(({ metric }) => metric === "unjudged")?.threshold ?? 1;
    // One lost correction among several is no reason to doubt the rest.
    const allowed = Math.max(mostUnjudged * outcomes.invalid, outcomes.invalid > 1 ? 1 : 0);
    const lost = `${corrections.unjudged} of ${outcomes.invalid} correction turns`;
    const text = `${model}: ${isAgent ? `the agent threw, hung or ended in ${lost}` : `${lost} could not be judged`}.`;
    return (isGated || isAgent) && corrections.unjudged > (isAgent ? 0 : allowed)
      ? [doubt("corrections", text, model)]
      : [];
  });
}

/** A rate says too little where it rests on fewer cases than a small sample, and on less than this share of them all. */
const leastShareWithCalls = 0.2;

/** A model shows what it does with tools only by calling them, unless all its cases ask it not to. */
function silenceReasons(run: Run, entries: EntryTrials[]): Reason[] {
  return entries.flatMap(({ entry: { name }, tally, askedToCall }) => {
    if (askedToCall.cases === 0 || Object.hasOwn(run.state.givenUp, name)) return [];
    if (total([...tally.values()], "passRate").of === 0)
      return [doubt("no-calls", `${name} made no call that could be judged.`, name)];
    const { judged, called } = askedToCall;
    const text = `${name} made a call in only ${called} of ${counted(judged, "case")}, which is too few for its rates to say much.`;
    return called < smallSample && called < leastShareWithCalls * judged ? [doubt("no-calls", text, name)] : [];
  });
}

function familyReasons(run: Run, rows: ModelRow[], entries: EntryTrials[]): Reason[] {
  if (isPartial(run) && rows.every(({ summary }) => summary.metrics.unjudged.of === 0)) return [];
  const { minFamilies } = run.suite;
  const needsCalls = entries.some(({ askedToCall }) => askedToCall.cases > 0);
  const isStray = ({ summary, unjudgedOfEntries }: ModelRow): boolean =>
    summary.metrics.unjudged.of <= handful && summary.metrics.unjudged.of < unjudgedOfEntries.of / 2;
  const tested = rows.filter(
    (row) => row.summary.metrics[needsCalls ? "passRate" : "expectations"].of > 0 && !isStray(row),
  );
  const families = [...new Set(tested.map(({ summary }) => summary.family))];
  if (minFamilies <= 1 || families.length >= minFamilies) return [];
  const named = families.length ? ` (${families.join(", ")})` : "";
  return [
    doubt(
      "families",
      `The suite asks for ${minFamilies} model families, and calls came from ${families.length}${named}.`,
    ),
  ];
}

function untestedReasons({ state: { untested = [] } }: Run): Reason[] {
  return untested.map(({ tool, cause }) =>
    doubt(
      "untested",
      `${tool} was not tested, because no valid call to it could be made: ${cause}. Mend its schema, or exclude it.`,
    ),
  );
}

/** A few tasks may not suit a backend. Where a tool never worked, or most tasks are gone, it may as well be broken. */
function backendReasons({ state: { rehearsal } }: Run): Reason[] {
  if (!rehearsal) return [];
  const { tasks, neverWorked } = rehearsal;
  const count = tasksLeftOut(rehearsal);
  const causes = [
    ...neverWorked.map((tool) => `${tool} never worked on the backend, so no task tested it.`),
    ...(count > tasks / 2 ? [`The steps of ${count} of ${counted(tasks, "task")} fail on the backend.`] : []),
  ];
  return causes.map((cause) => doubt("backend", `${cause} Mend the backend or the world.`));
}

/** `unsent` counts the trials that the run still lacks. */
export function reasonsOf(
  run: Run,
  rows: ModelRow[],
  entries: EntryTrials[],
  gate: GateEntry[],
  unsent: number,
): Reason[] {
  return [
    ...thresholdReasons(run, gate),
    ...leftOutReasons(run, gate),
    ...suspectReasons(gate),
    ...unfinishedReasons(run, unsent),
    ...silenceReasons(run, entries),
    ...correctionReasons(rows, gate),
    ...familyReasons(run, rows, entries),
    ...untestedReasons(run),
    ...backendReasons(run),
  ];
}

/** A shard may well get no case, and is judged with the others. */
export function emptyRunReasons({ shard, state, baseline }: Run, isEmpty: boolean): Reason[] {
  const text =
    "There was no case to send. The tools allow none of the kinds that were asked for, or none was asked for.";
  const isUnexplained = isEmpty && !state.untested?.length && !state.rehearsal?.leftOut.length;
  return isUnexplained && !shard && !isPartial({ baseline }) ? [doubt("no-calls", text)] : [];
}

export function verdictOf(reasons: Reason[]): Verdict {
  if (reasons.some(({ verdict }) => verdict === "fail")) return "fail";
  return reasons.length > 0 ? "inconclusive" : "pass";
}
