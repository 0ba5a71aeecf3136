import { equal, type Json } from "../../base/json.js";
import { leavesOf } from "../../base/pointer.js";
import type { Case } from "../../domain/case.js";
import type { Row } from "../../domain/world.js";
import { parametersOf } from "../../schema/sites.js";
import { simulationOf } from "../../simulate/simulation.js";
import { requestedCallsOf } from "../../simulate/stage.js";
import type { WorldCall } from "../../world/calls.js";
import { isSameId } from "../../world/ids.js";
import type { World, WorldRecord, WorldTool } from "../../world/world.js";
import { clausesFor, holdsIn, situationOf } from "./situation.js";

// What would let a careful model read a task otherwise than it is meant.

const namesOfParameters = (tool: WorldTool): string[] =>
  parametersOf(tool)
    .map(({ name }) => name)
    .sort();

/** Whether a like tool may do what a rule bars for this one: the items of a pending order are not exchanged, but modified. */
function hasOtherWay(call: WorldCall, testCase: Case): boolean {
  const { tool, values } = call;
  const { record } = tool.binding();
  const isLike = (other: WorldTool): boolean =>
    other.name !== tool.name &&
    parametersOf(other).length > 2 &&
    equal(namesOfParameters(other), namesOfParameters(tool));
  const isAllowed = (other: WorldTool): boolean =>
    clausesFor(other).every((clause) => holdsIn(clause, situationOf({ tool: other, values }, testCase)));
  return typeof record === "string" && tool.world.toolsOf(record).filter(isLike).some(isAllowed);
}

/** The values within a row's lists and objects. The simulation does not keep these in step with other rows. */
const innerValuesOf = (row: Row, { refs }: WorldRecord): Json[] =>
  Object.entries(row).flatMap(([field, value]) =>
    typeof value === "object" && !Object.hasOwn(refs, field) ? leavesOf(value).map(([, leaf]) => leaf) : [],
  );

/** Whether the user's order names a card in its history, which the task has taken away or given to someone else. */
function namesForeignRow(call: WorldCall, testCase: Case, world: World): boolean {
  const { user } = testCase;
  const rows = Object.values(situationOf(call, testCase).rows);
  const inner = rows.flatMap(({ row, record }) => innerValuesOf(row, record));
  return rows.some(({ record }) => {
    const [owner] = Object.entries(record.refs).find(([, parent]) => parent === user?.record) ?? [];
    const named = inner.filter((value) => record.samples.some((sample) => isSameId(sample[record.id], value)));
    const isUsers = (id: Json): boolean =>
      isSameId(simulationOf(testCase, world).tables.find(record.name, id)?.[`${owner}`], user?.id);
    return owner !== undefined && !named.every(isUsers);
  });
}

export function otherReadingOf(testCase: Case, world: World): string | undefined {
  if (!testCase.user && testCase.task?.barredBy === undefined) return undefined;
  const calls = requestedCallsOf(testCase, world);
  if (testCase.task?.barredBy !== undefined && calls.some((call) => hasOtherWay(call, testCase)))
    return "another tool may do what is barred";
  return calls.some((call) => namesForeignRow(call, testCase, world))
    ? "a row names one that is not the user's"
    : undefined;
}
