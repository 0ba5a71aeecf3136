import { estimateTokenCount } from "tokenx";
import { itemAt } from "../../../base/item-at.js";
import { distinct, type Json } from "../../../base/json.js";
import { dayMs, instantOf, isMoment, shifted } from "../../../base/moments.js";
import { isIdName } from "../../../base/names.js";
import { sizes, type Level } from "../../../domain/level.js";
import type { Row } from "../../../domain/world.js";
import { rounded } from "../../../schema/number-range.js";
import { pageResult } from "../../../simulate/results.js";
import type { Tables } from "../../../simulate/tables.js";
import type { WorldCall } from "../../../world/calls.js";
import { namesIn } from "../../../world/expressions.js";
import { idLike } from "../../../world/ids.js";
import { populationOf } from "../../../world/population.js";
import type { World, WorldRecord, WorldTool } from "../../../world/world.js";
import { clausesFor } from "../../policy/situation.js";

// Many rows that are all like one model row, which is known to suit the call. They differ in their texts and along scales.

/** The steps of a scale run from 0 to this. */
export const lastStep = 400;

/** A number or a moment, along which rows differ. Its value rises with the step. */
export interface Scale {
  field: string;
  valueAt(step: number): Json;
  /** The fields of a row at a step. Other moments move along, so that no end comes before its start. */
  fieldsAt(step: number): Row;
}

/** A text with a few short values. */
export interface Category {
  field: string;
  values: Json[];
}

export interface Crowd {
  record: WorldRecord;
  model: Row;
  scales: Scale[];
  categories: Category[];
  /** A new row with a free ID. One that `isActedOn` keeps the model's state. There is none where the IDs have run out. */
  next(isActedOn: boolean): Row | undefined;
}

export interface CrowdSetting {
  record: WorldRecord;
  model: Row;
  world: World;
  /** The fields that must stay as the model has them. */
  fixed: string[];
  allows(row: Row): boolean;
  isFreeId(id: Json): boolean;
  random: () => number;
}

export const anyOf = <T>(items: T[], random: () => number): T => itemAt(items, Math.floor(random() * items.length));

/** From the model's value up to about three times that, in steps whose half is exact. */
function numberScale(field: string, from: number): Scale {
  const grain = from >= 1000 ? 20 : Number.isInteger(from) ? 2 : 0.2;
  const [first, stride] = [from, (2 * from) / lastStep].map((own) => Math.ceil(own / grain)) as [number, number];
  const valueAt = (step: number): number => rounded((first + step * stride) * grain);
  return { field, valueAt, fieldsAt: (step) => ({ [field]: valueAt(step) }) };
}

/** A day a step, on the model's side of the present. */
function momentScale(field: string, model: Row, now: string | undefined): Scale {
  const isAhead = (value: Json | undefined): boolean =>
    now !== undefined && isMoment(value) && instantOf(value, now) > instantOf(now);
  const moving = Object.keys(model).filter(
    (own) => isMoment(model[own]) && isAhead(model[own]) === isAhead(model[field]),
  );
  const valueOf = (own: string, step: number): string =>
    shifted(`${model[own] as string}`, (isAhead(model[field]) ? step : step - lastStep) * dayMs, now);
  return {
    field,
    valueAt: (step) => valueOf(field, step),
    fieldsAt: (step) => Object.fromEntries(moving.map((own) => [own, valueOf(own, step)])),
  };
}

/** Smaller numbers are counts or grades, and larger ones are IDs or times. */
const isAmount = (value: Json | undefined): value is number => typeof value === "number" && value >= 20 && value < 1e8;

/** Only the largest number varies, so that no part outgrows its whole. */
function scalesOf({ record, model, world, allows }: CrowdSetting, own: string[]): Scale[] {
  const sumsUpOthers = Object.keys(record.refs).some((field) => Array.isArray(model[field]));
  const amounts = own.filter((field) => isAmount(model[field]) && !isIdName(field) && !sumsUpOthers);
  const [number] = amounts.toSorted((a, b) => Number(model[b]) - Number(model[a]));
  const moment = [...record.label, record.day ?? "", ...own].find((field) => isMoment(model[field]));
  return [
    ...(number === undefined ? [] : [numberScale(number, Number(model[number]))]),
    ...(moment === undefined ? [] : [momentScale(moment, model, world.now)]),
  ].filter(({ fieldsAt }) => [0, lastStep].every((step) => allows({ ...model, ...fieldsAt(step) })));
}

const isShortName = (value: Json): boolean => typeof value === "string" && /^\p{L}[^@/\n]{0,39}$/u.test(value);

/** A text with no more values than this is taken for a state. */
const mostStates = 6;

/** So many IDs in a row that are taken show that the form has no more. */
const idsToTry = 30;

export function crowdOf(setting: CrowdSetting): Crowd {
  const { record, model, world, fixed, allows, isFreeId, random } = setting;
  const population = populationOf(record, world);
  const own = Object.keys(model).filter(
    (field) => field !== record.id && !record.scope.includes(field) && !Object.hasOwn(record.refs, field),
  );
  const texts = own
    .filter((field) => typeof model[field] === "string" && !isMoment(model[field]) && !fixed.includes(field))
    .map((field) => {
      const known = distinct([model, ...population].map((row) => row[field] ?? null));
      return { field, values: known.filter((value) => value !== null && allows({ ...model, [field]: value })) };
    });
  const isState = ({ field, values }: Category): boolean =>
    values.length <= mostStates && !record.label.includes(field);
  const scales = scalesOf(setting, own);

  const [salt, taken] = [Math.floor(random() * 2 ** 30), new Set<string>()];
  let drawn = 0;
  function nextId(): Json | undefined {
    for (let tries = 0; tries < idsToTry; tries++) {
      const id = idLike(model[record.id] ?? null, `${salt} ${drawn++}`);
      if (isFreeId(id) && taken.size < taken.add(`${id as string}`).size) return id;
    }
    return undefined;
  }

  return {
    record,
    model,
    scales,
    categories: texts.filter(({ values }) => values.length > 1 && values.every(isShortName)),
    next(isActedOn) {
      const [id, like] = [nextId(), anyOf(population, random)];
      const row = { ...model };
      for (const { field, values } of isActedOn ? texts.filter((text) => !isState(text)) : texts)
        if (values.includes(like[field] ?? null)) row[field] = like[field] ?? null;
      for (const { fieldsAt } of scales) Object.assign(row, fieldsAt(Math.floor(random() * (lastStep + 1))));
      return id === undefined ? undefined : { ...row, [record.id]: id };
    },
  };
}

/** The fields of a record that a tool's rules read, or that it expects or sets whatever its arguments. */
export function fieldsBoundBy(tool: WorldTool): string[] {
  const { expects = {}, sets = {}, computes = {} } = tool.binding();
  return [
    ...Object.keys({ ...expects, ...sets, ...computes }),

    ...clausesFor(tool).flatMap((clause) => namesIn(clause).flatMap(([, field]) => field ?? [])),
  ];
}

/** How many rows like this one a level has. */
export function rowCountAt(level: Level, row: Row, lookUp: WorldCall, tables: Tables): number {
  const { volume } = sizes[level];
  if ("rows" in volume) return volume.rows;
  const tokensOf = (rows: Row[]): number =>
    estimateTokenCount(JSON.stringify(pageResult({ rows, total: 0, number: 1, pages: 1 }, lookUp, tables)));
  return Math.round(volume.tokens / Math.max(10, tokensOf([row, row]) - tokensOf([row])));
}
