import { itemAt } from "../base/item-at.js";
import { brief, equal, type Json } from "../base/json.js";
import { leavesOf } from "../base/pointer.js";
import { parsePythonJson } from "../base/python-json.js";
import { standsIn } from "../base/stands-in.js";
import type { BackendDifference } from "../domain/backend.js";
import type { Case } from "../domain/case.js";
import type { Step } from "../domain/task.js";
import type { Turn } from "../domain/trial.js";
import type { Row } from "../domain/world.js";
import { judgeConversation } from "../judge/conversation.js";
import { endedRight } from "../judge/right-end.js";
import { sameValue } from "../judge/values/same-value.js";
import { playedConversation } from "../simulate/played.js";
import { requestedCallsOf } from "../simulate/stage.js";
import { referencesOf } from "../world/calls.js";
import { valuesOfCall } from "../world/conversation.js";
import { namesIn } from "../world/expressions.js";
import { isSameId } from "../world/ids.js";
import { statusOfResult } from "../world/result-status.js";
import { toolNamed, type World, type WorldRecord } from "../world/world.js";
import { fittingRows } from "./tasks/many/criteria.js";

// A task was proven in the simulation. It is fair on the user's backend only where its steps fare alike there.

interface Exchange {
  step: Step;
  expected: string;
  got: string;
}

function exchangesOf(simulated: Turn[], real: Turn[]): Exchange[] {
  const gotten = real.flatMap(({ results = [] }) => results);
  const expected = simulated.flatMap(({ results = [] }) => results);
  return simulated
    .flatMap(({ calls }) => calls)
    .map((call, index) => ({
      step: { tool: call.name, arguments: valuesOfCall(call) },
      expected: itemAt(expected, index),
      got: itemAt(gotten, index),
    }));
}

function succeeds({ tool }: Step, result: string, world: World): boolean {
  return statusOfResult(toolNamed(world, tool), result) === "succeeded";
}

/** For each step that works in the simulation: whether it worked on the backend. */
export function realOutcomesOf(simulated: Turn[], real: Turn[], world: World): [tool: string, hasWorked: boolean][] {
  return exchangesOf(simulated, real)
    .filter(({ step, expected }) => succeeds(step, expected, world))
    .map(({ step, got }) => [step.tool, succeeds(step, got, world)]);
}

/** A look-up that finds nothing may say so with an error or without. A check that is meant to fail must. */
function otherOutcome(exchange: Exchange, { task }: Case, world: World): BackendDifference[] {
  const { step, expected, got } = exchange;
  const { tool } = step;
  const [shouldSucceed, hasSucceeded] = [succeeds(step, expected, world), succeeds(step, got, world)];
  if (shouldSucceed && !hasSucceeded) return [{ ...exchange, cause: `${tool} fails where the world has it succeed.` }];
  const passesCheck = hasSucceeded && !shouldSucceed && task?.failedChecks?.includes(tool);
  return passesCheck ? [{ ...exchange, cause: `${tool} gives no error where the world has it fail.` }] : [];
}

/** The rows of a record that the right answer hangs on. */
function decidingRows(record: WorldRecord, testCase: Case, world: World): Row[] {
  const { search, selection } = testCase.task ?? {};
  const rows = testCase.rows?.[record.name] ?? [];
  const named = requestedCallsOf(testCase, world).flatMap(referencesOf);
  const isNamed = (row: Row): boolean =>
    named.some(({ ref, value }) => ref === record.name && isSameId(row[record.id], value));
  const isSought = (row: Row): boolean =>
    search?.record === record.name && Object.entries(search.sought).every(([field, own]) => equal(row[field], own));
  const selected = selection?.record === record.name ? fittingRows(rows, selection, record.id, world.now) : [];
  return [...rows.filter((row) => isNamed(row) || isSought(row)), ...selected];
}

/** The fields of such a row that a careful model must read. */
function decidingFields(row: Row, record: WorldRecord, { task, notes = {} }: Case, clauses: string[]): string[] {
  const { search, selection } = task ?? {};
  const isWorkedOut = Object.values(notes).some(({ derived }) => derived);
  // A row that is listed under its parent need not name it.
  return [
    record.id,
    ...(search?.record === record.name ? Object.keys(search.sought) : []),
    ...(selection?.record === record.name ? [...selection.where, selection.best ?? []].flat() : []).map(
      ({ field }) => field,
    ),
    ...clauses.flatMap(namesIn).flatMap(([name, field]) => (name === record.name && field ? [field] : [])),
    ...Object.keys(row).filter((field) => isWorkedOut && typeof row[field] === "number"),
  ].filter((field) => field === record.id || !Object.hasOwn(record.refs, field));
}

/** By path: what the task leaves to its look-ups, apart from IDs. */
function keptValuesOf({ task }: Case): [what: string, value: Json][] {
  return Object.entries(task?.kept ?? {}).flatMap(([path, kept]) =>
    leavesOf("lines" in kept ? kept.lines : "items" in kept ? kept.items : kept.value).map(
      ([, value]): [string, Json] => [`what ${path} holds so far`, value],
    ),
  );
}

function decidingValuesOf(testCase: Case, world: World): [what: string, value: Json][] {
  const clauses = requestedCallsOf(testCase, world)
    .flatMap(({ tool }) => tool.rules.all)
    .flatMap(({ requires }) => requires ?? []);
  const ofRows = Object.keys(testCase.rows ?? {})
    .map(world.record)
    .flatMap((record) =>
      decidingRows(record, testCase, world).flatMap((row) =>
        decidingFields(row, record, testCase, clauses).map((field): [string, Json] => [
          `${record.name}.${field}`,
          row[field] ?? null,
        ]),
      ),
    );
  return [...ofRows, ...keptValuesOf(testCase)];
}

/** What the right answer hangs on, and only the simulation shows. The backend may write it in another form. */
function unshownValues(exchanges: Exchange[], testCase: Case, world: World): BackendDifference[] {
  const lookUps = exchanges.filter(({ step }) => testCase.task?.lookUps.some(({ tool }) => tool === step.tool));
  const leaves = lookUps.flatMap(({ got }) => leavesOf(parsePythonJson(got) ?? got));
  const isShown = (value: Json): boolean =>
    lookUps.some(({ got, step }) => standsIn(value, got) || standsIn(value, JSON.stringify(step.arguments))) ||
    leaves.some(([, own]) => sameValue(value, own));
  return decidingValuesOf(testCase, world).flatMap(([what, value]) => {
    const isPlain = typeof value === "string" || typeof value === "number";
    const exchange = isPlain && !isShown(value) && lookUps.find(({ expected }) => standsIn(value, expected));
    if (!exchange) return [];
    const cause = `${exchange.step.tool} does not show ${what}, which the task hangs on.`;
    return [{ ...exchange, cause, expected: `${brief(value)}, in ${exchange.expected}` }];
  });
}

function failedJudging(real: Turn[], testCase: Case, world: World): BackendDifference | undefined {
  const ruling = judgeConversation(playedConversation(real, testCase, world));
  if (endedRight(ruling, testCase) && ruling.suspects.length === 0) return undefined;
  const [fault] = [...ruling.calls.flatMap(({ slips }) => slips), ...ruling.slips, ...ruling.suspects];
  const cause = `With the backend's results, the right steps for ${testCase.tool} are judged wrong.`;
  return { cause, got: fault?.message ?? "They do not carry the request out." };
}

/** `real` are the `simulated` turns of a task's steps, with the results that the backend gave. */
export function backendDifferenceOf(
  simulated: Turn[],
  real: Turn[],
  testCase: Case,
  world: World,
): BackendDifference | undefined {
  const exchanges = exchangesOf(simulated, real);
  return (
    exchanges.flatMap((exchange) => otherOutcome(exchange, testCase, world))[0] ??
    unshownValues(exchanges, testCase, world)[0] ??
    failedJudging(real, testCase, world)
  );
}
