import { distinct, type Json } from "../../../base/json.js";
import { isMoment } from "../../../base/moments.js";
import { lastWordOf, wordsOf } from "../../../base/names.js";
import type { Condition, Criteria } from "../../../domain/selection.js";
import type { Row } from "../../../domain/world.js";
import { parametersOf } from "../../../schema/sites.js";
import { unitNamed } from "../../../world/units.js";
import type { Parameter, World, WorldRecord, WorldTool } from "../../../world/world.js";
import { detailOf, listed } from "../../details.js";
import { nounOf, spokenField, spokenValue } from "../../people/spoken.js";
import type { Draw } from "../twins.js";
import type { Crowd } from "./crowd.js";

// A selection in words. They are English, so a world in another language has no such task.

const unitOfField = (field: string): string | undefined =>
  wordsOf(field).length > 1 ? unitNamed(lastWordOf(field)) : undefined;

/** `paid_cents` is the paid amount. */
export function fieldInWords(field: string): string {
  const { label } = detailOf(field, 0, "", {});
  return unitOfField(field) && /(ed|paid|due)$/.test(label) ? `${label} amount` : label;
}

/** A parameter in the field's unit that knows its currency. */
function moneyLike(field: string, { name }: WorldRecord, world: World): Parameter | undefined {
  const parameters = world.toolsOf(name).flatMap((tool) => parametersOf(tool).map(({ path }) => tool.parameter(path)));
  return parameters.find(({ unit, currency }) => unit !== undefined && unit === unitOfField(field) && currency);
}

/** Where no currency is known, a sum keeps the unit of its field, since no other could be read wrongly. */
export function valueInWords(field: string, value: Json, record: WorldRecord, world: World): string {
  const { voice } = world;
  if (typeof value === "number") {
    const money = voice && moneyLike(field, record, world);
    return money ? spokenValue(value, money, world, voice) : `${value} ${unitOfField(field) ?? ""}`.trim();
  }
  const said = voice ? spokenField(field, value, record, world, voice) : `${value as string}`;
  return isMoment(value) ? said : `"${said}"`;
}

export function pluralOf(noun: string): string {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

const comparisons = {
  "==": ["is", "is"],
  "<": ["is under", "is before"],
  ">": ["is over", "is after"],
  ">=": ["is at least", "is on or after"],
  "<=": ["is at most", "is on or before"],
} as const;

function conditionInWords({ field, op, value }: Condition, record: WorldRecord, world: World): string {
  if (op === "in") {
    const [ids, noun] = [[value].flat().map(String), nounOf(world.record(`${record.refs[field]}`))];
    // Without the brackets, a condition that follows could be read as one on the parent.
    return `(of ${ids.length > 1 ? pluralOf(noun) : noun} ${listed(ids)})`;
  }
  const comparison = comparisons[op][isMoment(value) ? 1 : 0];
  return `whose ${fieldInWords(field)} ${comparison} ${valueInWords(field, value, record, world)}`;
}

/** "the orders (of customer cus_7) whose total is over 5000 cents" */
function groupInWords({ where }: Criteria, isUsers: boolean, record: WorldRecord, world: World): string {
  const said = (isParent: boolean): string[] =>
    where.filter(({ op }) => (op === "in") === isParent).map((own) => conditionInWords(own, record, world));
  return [isUsers ? "my" : "the", pluralOf(nounOf(record)), ...said(true), listed(said(false))].join(" ");
}

export function bestInWords({ field, end }: NonNullable<Criteria["best"]>, model: Row): string {
  const superlative = isMoment(model[field]) ? { lowest: "earliest", highest: "latest" }[end] : end;
  return `the ${superlative} ${fieldInWords(field)}`;
}

/** "each of the orders whose …", or "the order with the lowest total among the orders whose …" */
export function criteriaInWords(criteria: Criteria, { record, model }: Crowd, { user, call }: Draw): string {
  const { best, except = [] } = criteria;
  const isUsers = user !== undefined && Object.values(record.refs).includes(user.record);
  const group = groupInWords(criteria, isUsers, record, call.tool.world);
  if (!best) return `each of ${group}${except.length > 0 ? `, except ${listed(except.map(String))}` : ""}`;
  const which = best.count > 1 ? `each of the ${best.count} ${pluralOf(nounOf(record))}` : `the ${nounOf(record)}`;
  return `${which} with ${bestInWords(best, model)} among ${group}`;
}

/** What the list lacks that would spare a model the search by eye. */
export function adviceOn({ where, best }: Criteria, lookUp: WorldTool): string | undefined {
  const filtered = Object.values(lookUp.binding().parameters).map(({ field }) => field);
  const unfiltered = distinct(where.map(({ field }) => field)).filter((field) => !filtered.includes(field));
  const wanted = [
    ...(unfiltered.length > 0 ? [`a filter by ${listed(unfiltered)}`] : []),
    ...(best && !lookUp.facts.sorts ? [`a sort by ${best.field}`] : []),
  ];
  return wanted.length > 0
    ? `Give ${lookUp.name} ${listed(wanted)}, so that the model need not search its rows by eye.`
    : undefined;
}
