import { itemAt } from "../../base/item-at.js";
import { distinct, typeOf, type Json } from "../../base/json.js";
import { instantOf, isDay, isMoment, writtenLike } from "../../base/moments.js";
import { child, nameAt, valueAt } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { isContainer } from "../../schema/shapes.js";
import { literalsIn, namesIn } from "../../world/expressions.js";
import { populationOf } from "../../world/population.js";
import { holdsIn, referenceTo, variablesIn, withChange, type Change, type Situation } from "./situation.js";

// Where a clause turns from true to false. It is found by trying values, so that any expression works.

/** Two values for one field. All else being equal, the clause holds with the first and fails with the second. */
export interface Flip extends Omit<Change, "value"> {
  holding: Json;
  failing: Json;
}

type Test = (value: Json) => boolean | undefined;

/** Between neighbouring points on which a test differs, the two whole numbers at which it turns. The first passes. */
function turnsAmong(points: number[], test: (point: number) => boolean | undefined): [number, number][] {
  const sorted = distinct(points.map(Math.round)).sort((a, b) => a - b);
  const results = sorted.map(test);
  return sorted.slice(1).flatMap((point, index): [number, number][] => {
    const atLow = results[index];
    if (atLow === undefined || results[index + 1] !== !atLow) return [];
    let [low, high] = [itemAt(sorted, index), point];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (test(middle) === atLow) low = middle;
      else high = middle;
    }
    return [atLow ? [low, high] : [high, low]];
  });
}

/** One step apart: a cent, or one of whatever is counted. */
function numberFlips(current: number, others: Json[], test: Test): [Json, Json][] {
  const numbers = [current, ...others.filter((value) => typeof value === "number")];
  const scale = numbers.every(Number.isInteger) ? 1 : 100;
  const largest = Math.max(...numbers.map(Math.abs), 1);
  const points = [...(current < 0 ? [-4 * largest] : []), 0, ...numbers, 4 * largest, 200 * largest].map(
    (value) => value * scale,
  );
  return turnsAmong(points, (point) => test(point / scale)).map(([a, b]) => [a / scale, b / scale]);
}

const minuteMs = 60_000;
const minutesToTry = [1, 10, 60, 180, 720, 2880, 10_080, 43_200, 525_600, 52_560_000].flatMap((minutes) => [
  minutes,
  -minutes,
]);

/** An hour on each side of the bound, or a day where the field has no time. Nobody can be asked to judge the bound itself. */
function momentFlips(current: string, others: Json[], test: Test, now: string | undefined): [Json, Json][] {
  const anchors = [current, now, ...others].filter(isMoment).map((own) => instantOf(own, now) / minuteMs);
  const at = (minute: number): string => writtenLike(current, minute * minuteMs, now);
  const points = anchors.flatMap((anchor) => minutesToTry.map((minutes) => anchor + minutes));
  return turnsAmong(points, (minute) => test(at(minute))).flatMap(([holding, failing]): [Json, Json][] => {
    const [bound, side] = [5 * Math.round(holding / 5), Math.sign(holding - failing)];
    const margins = isDay(current) ? [2 * 1440] : [60, 15, 2];
    const pairs = margins.map((margin): [Json, Json] => [at(bound + side * margin), at(bound - side * margin)]);
    return pairs.filter(([a, b]) => test(a) === true && test(b) === false).slice(0, 1);
  });
}

/** The values that a field is known to take. */
export function knownValuesOf({ variable, path }: Omit<Change, "value">, { call, rows }: Situation): Json[] {
  const { tool } = call;
  if (variable === "args")
    return tool.parameter(path).shapes.flatMap((shape) => (isContainer(shape) ? [] : tool.choices(shape, path).values));
  const [record, field] = [rows[variable]?.record, nameAt(path)];
  if (!record) return [];
  const { world } = tool;
  const ofTools = world.tools.flatMap((other) => {
    const { record: own, sets = {}, parameters } = other.binding();
    const paths = Object.keys(parameters).filter((at) => parameters[at]?.field === field);
    const members = paths.flatMap((at) => other.parameter(at).shapes.flatMap((shape) => allowedValues(shape) ?? []));
    return own === record.name ? [...(sets[field] === undefined ? [] : [sets[field]]), ...members] : [];
  });
  const parent = record.refs[field];
  const ofParent = parent === undefined ? [] : world.record(parent).ids.slice(0, 4);
  return distinct([...populationOf(record, world).flatMap((row) => valueAt(row, path) ?? []), ...ofTools, ...ofParent]);
}

function choiceFlips(candidates: Json[], test: Test): [Json, Json][] {
  const holding = candidates.find((value) => test(value) === true);
  const failing = candidates.filter((value) => test(value) === false);
  return holding === undefined ? [] : failing.slice(0, 3).map((value) => [holding, value]);
}

/** A list may be too long or too short. */
function lengthsOf(items: Json[]): Json[] {
  return items.map((_, index) => items.slice(0, index + 1));
}

/** A row's ID is changed by way of the argument that names the row. */
function asChangeable(field: Omit<Change, "value">, situation: Situation): Omit<Change, "value"> {
  const reference = referenceTo(field.variable, situation);
  const isId = field.path === child("", situation.rows[field.variable]?.record.id ?? "");
  return reference && isId ? { variable: "args", path: reference.path } : field;
}

/** The fields that a clause reads, and that a case may change. */
export function fieldsIn(clause: string, situation: Situation): Omit<Change, "value">[] {
  const variables = variablesIn(situation);
  const fields = distinct(namesIn(clause)).map(([variable = "", ...keys]) =>
    asChangeable({ variable, path: keys.reduce(child, "") }, situation),
  );
  const isOpen = ({ variable, path }: Omit<Change, "value">): boolean =>
    path !== "" &&
    (variable === "args" ||
      (valueAt(variables[variable], path) !== undefined &&
        path !== child("", situation.rows[variable]?.record.id ?? "")));
  // A row's field goes first, so that the request gives no hint.
  return fields.filter(isOpen).sort((a, b) => Number(a.variable === "args") - Number(b.variable === "args"));
}

export function flipsOf(clause: string, situation: Situation): Flip[] {
  const variables = variablesIn(situation);
  const read = namesIn(clause).flatMap(
    ([variable = "", ...keys]) => valueAt(variables[variable], keys.reduce(child, "")) ?? [],
  );
  const others = [...literalsIn(clause), ...read];
  return fieldsIn(clause, situation).flatMap((field) => {
    const current = valueAt(variables[field.variable], field.path);
    const test: Test = (value) => holdsIn(clause, withChange(situation, { ...field, value }));
    const isId =
      field.variable === "args"
        ? situation.call.tool.parameter(field.path).kind === "id"
        : situation.rows[field.variable]?.record.refs[nameAt(field.path)];
    const alike = [
      ...(current === undefined ? [] : [current]),
      ...knownValuesOf(field, situation),
      ...others,
      true,
      false,
    ].filter((value) => current === undefined || typeOf(value) === typeOf(current));
    const pairs =
      typeof current === "number" && !isId
        ? numberFlips(current, others, test)
        : isMoment(current)
          ? momentFlips(current, others, test, situation.call.tool.world.now)
          : choiceFlips(distinct(Array.isArray(current) ? [...alike, ...lengthsOf(current)] : alike), test);
    return pairs.map(([holding, failing]) => ({ ...field, holding, failing }));
  });
}
