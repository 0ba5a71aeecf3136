// What a trial did to its rows, and what a careful model would have done. A trial stores no rows, so both are played again.
import { equal, type Json } from "../../core/base/json.js";
import { oneLine } from "../../core/base/text.js";
import { stepsOf, type Case } from "../../core/domain/case.js";
import type { FullTrial } from "../../core/domain/trial.js";
import { isLookUp, type Row } from "../../core/domain/world.js";
import { simulationOf } from "../../core/simulate/simulation.js";
import type { Tables } from "../../core/simulate/tables.js";
import { linesOf } from "../../core/simulate/user.js";
import { callsOfSteps, effectOf, recordOf, type WorldCall } from "../../core/world/calls.js";
import { valuesOfCall } from "../../core/world/conversation.js";
import { statusOfResult } from "../../core/world/result-status.js";
import type { World } from "../../core/world/world.js";
import type { ShownChange } from "./shown.js";

/** What each place held before and after, by the place's name. */
type Changes = Map<string, { before: string; after: string }>;

const noRow = "no such row";

const shown = (value: Json | undefined): string =>
  value === undefined ? "no value" : oneLine(JSON.stringify(value), 300);

function tablesAfter(calls: WorldCall[], testCase: Case, world: World): Tables {
  const simulation = simulationOf(testCase, world);
  for (const line of linesOf(testCase, undefined)) simulation.tables.hear(line);
  for (const call of calls) simulation.call(call);
  return simulation.tables;
}

function changesOfRow(name: string, before: Row | undefined, after: Row | undefined): Changes {
  if (!before || !after)
    return new Map([[name, { before: before ? shown(before) : noRow, after: after ? shown(after) : noRow }]]);
  const fields = Object.keys({ ...before, ...after }).filter((field) => !equal(before[field], after[field]));
  return new Map(
    fields.map((field) => [`${name}: ${oneLine(field)}`, { before: shown(before[field]), after: shown(after[field]) }]),
  );
}

/** Look-ups bring rows into being too, and someone else may write meanwhile. So the rows are set against those that the look-ups alone leave. */
function changesBy(calls: WorldCall[], testCase: Case, world: World): Changes {
  const lookUps = calls.filter((call) => isLookUp(effectOf(call)));
  const acts = calls.filter((call) => !lookUps.includes(call));
  const [before, after] = [tablesAfter(lookUps, testCase, world), tablesAfter(calls, testCase, world)];
  const start = tablesAfter([], testCase, world);
  const changes = [...new Set(acts.flatMap((call) => recordOf(call) ?? []))].flatMap((record) => {
    const { id, scope } = world.record(record);
    const nameOf = (row: Row): string => oneLine([record, ...[...scope, id].map((field) => row[field])].join(" "));
    const rowsIn = (tables: Tables): Map<string, Row> =>
      new Map(tables.rowsOf(record).map((row) => [nameOf(row), row]));
    const [old, now, first] = [rowsIn(before), rowsIn(after), rowsIn(start)];
    const creates = acts.some((call) => recordOf(call) === record && effectOf(call) === "create");
    return [...new Map([...old, ...now])].flatMap(([name, row]) => {
      const earlier =
        creates && !first.has(name) ? undefined : (old.get(name) ?? before.find(record, row[id] ?? null, row));
      return earlier === now.get(name) ? [] : [...changesOfRow(name, earlier, now.get(name))];
    });
  });
  return new Map(changes);
}

/** As in the trial itself, a call that got an error leaves its mark only in an event. */
function carriedOut({ turns }: FullTrial, { task }: Case, world: World): WorldCall[] {
  return turns.flatMap(({ calls, results = [] }) =>
    results.flatMap((result, index) => {
      const [call, tool] = [calls[index], world.tool(calls[index]?.name ?? "")];
      const tookEffect = call && tool && (task?.event || statusOfResult(tool, result) === "succeeded");
      return tookEffect ? [{ tool, values: valuesOfCall(call) }] : [];
    }),
  );
}

/** A call that timed out goes through in the end, though the trial may be over by then. */
function withNothingUnderWay(testCase: Case): Case {
  const { task } = testCase;
  return task?.event?.is === "time-out"
    ? { ...testCase, task: { ...task, event: { ...task.event, isLate: false } } }
    : testCase;
}

/** The places at which the two end differently come first. */
export function rowChangesOf(testCase: Case, trial: FullTrial, world: World): ShownChange[] {
  const steps = callsOfSteps(stepsOf(testCase), world);
  const settled = withNothingUnderWay(testCase);
  const careful = changesBy(steps, settled, world);
  const made = changesBy(carriedOut(trial, testCase, world), settled, world);
  return [...new Map([...careful, ...made])]
    .map(([place, { before }]) => {
      const endOf = (changes: Changes): string => changes.get(place)?.after ?? (before === noRow ? noRow : "unchanged");
      return { place, before, careful: endOf(careful), made: endOf(made) };
    })
    .sort((a, b) => Number(a.careful === a.made) - Number(b.careful === b.made));
}
