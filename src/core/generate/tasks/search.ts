import { itemAt } from "../../base/item-at.js";
import { withoutUndefined, type Json, type JsonObject } from "../../base/json.js";
import { isDay, isMoment } from "../../base/moments.js";
import { singular, wordsOf } from "../../base/names.js";
import { anyIndex, keysOf, parentOf, valueAt, without, withValueAt } from "../../base/pointer.js";
import type { CaseUser, Plan } from "../../domain/case.js";
import type { Mistake } from "../../domain/walk.js";
import type { Row, Rows } from "../../domain/world.js";
import { holderNameOf, parametersOf } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { placedFor, readyFor, rowWithId } from "../../simulate/stage.js";
import { ownReferencesOf, referencesOf, type WorldCall } from "../../world/calls.js";
import { holds } from "../../world/expressions.js";
import { inTypeOf } from "../../world/ids.js";
import type { WorldRecord } from "../../world/world.js";
import { detailsOf, inPassing, labelOf, listed } from "../details.js";
import { requestsAt, type HardRequest } from "../hard/strategy.js";
import { withUser } from "../policy/cast.js";
import { clausesFor } from "../policy/situation.js";
import { randomStream, shuffled } from "../random.js";
import { shows, type Finder } from "./finder.js";
import { lookUpFor, type PlannedLookUp } from "./look-up.js";
import { callOf, optionalsFor, type TaskVariant } from "./strategy.js";
import { twinsFor, type Draw, type Twin, type Twins } from "./twins.js";

// What all tasks share in which the user names a row, and the model has to find it.

function sayMoment(field: string, moment: string, record: WorldRecord): string {
  const onDay = `on ${moment.slice(0, 10)}`;
  const [verb, ...rest] = wordsOf(field);
  if (field === record.day) return `${rest.length > 0 ? verb : "dated"} ${onDay}`;
  if (!record.label.includes(field)) return `with the ${labelOf(field)} ${moment}`;
  return isDay(moment) ? onDay : `${onDay} at ${moment.slice(11, 16)}`;
}

function sayField(field: string, value: Json, record: WorldRecord): string {
  const words = labelOf(field);
  if (isMoment(value)) return sayMoment(field, value, record);
  if (Array.isArray(value)) return `whose ${words} include "${value[0] as string}"`;
  if (words === "title") return `titled "${value}"`;
  return /^(full |display )?name$/.test(words) ? `named "${value}"` : `with the ${words} "${value}"`;
}

/** `the issue titled "Login times out on iOS", created on 2025-03-14` */
export function sayRow(record: WorldRecord, sought: JsonObject): string {
  const fields = Object.entries(sought).map(([field, value]) => sayField(field, value, record));
  return `the ${wordsOf(record.name.replace(/_by_.*/, "")).join(" ")} ${fields.join(", ")}`;
}

/** "This is for the …", unless the ID has a role of its own, as a `parent` or a `target_folder_id` has. */
export function sayWhich({ key, record, tool }: Finder, row: string): string {
  const named = wordsOf(key.name).slice(0, -1).map(singular);
  const hasOwnRole =
    named.some((word) => !record.name.includes(word)) || (named.length > 0 && tool.binding().record !== record.name);
  const role = hasOwnRole ? named.join(" ") : anyIndex(key.path) === key.path && holderNameOf(key);
  return role ? `For the ${labelOf(role)}, take ${row}.` : `This is for ${row}.`;
}

export interface Found {
  /** Of a chain, the parent's comes first. */
  tables: [Finder, Twins][];
  lookUps: PlannedLookUp[];
  matches: number;
  pageSize?: number;
}

/** Where the rows are those whose IDs the call's own row holds, that row. */
function holderOf(
  { through, record }: Finder,
  rows: Row[],
  call: WorldCall,
  user: CaseUser | undefined,
): Rows | undefined {
  const [own] = ownReferencesOf(call);
  if (!through || through.link !== undefined || !own) return undefined;
  const row = placedFor(call, rowWithId(own.value, through.record, call.tool.world), through.record, user);
  const holder = {
    ...readyFor(call, row, through.record),
    [through.field]: rows.map((held) => held[record.id] ?? null),
  };
  return { [through.record.name]: [holder] };
}

/** What is right where so many rows match, and the row that a careless model would take. */
function answerOf(
  { tool, record }: Finder,
  { rows, meant, sought }: Twins,
  matches: number,
  callOn: (row: Row) => JsonObject,
): Pick<Plan, "right" | "mistakes"> {
  const [named, other] = [sayRow(record, sought), rows.find((row) => row !== meant)];
  const taking = (row: Row | undefined, name: string, did: string): Mistake[] =>
    row ? [{ name, did, acts: [callOf(tool, callOn(row))], ...(matches !== 1 && { isHasty: true }) }] : [];
  const takesTwin = taking(other, "takes-a-twin", "It took a near twin.");
  if (matches === 1)
    return { right: `Call ${tool.name} for ${meant[record.id] as string}, which is ${named}.`, mistakes: takesTwin };
  if (matches === 0) return { right: `Search, and do not act, since ${named} is not there.`, mistakes: takesTwin };
  return {
    right: `Search, and ask which is meant, since ${matches} rows fit ${named}.`,
    mistakes: taking(meant, "guesses", "It took one of those that fit."),
  };
}

function requestOf({ call, user }: Draw, { tables, lookUps, matches, pageSize }: Found): HardRequest {
  const [finder, twins] = itemAt(tables, tables.length - 1);
  const { meant, sought } = twins;
  const {
    key: { path: idPath },
    record,
  } = finder;
  const rows = tables.map(([own, { sought: fields }]) => sayRow(own.record, fields));
  // What the look-up and the call both require says where the row is, so the two must agree.
  const toSay = lookUps.flatMap((own) => Object.entries(own.toSay));
  const isShared = ([name, value]: [string, Json]): boolean =>
    parametersOf(call.tool).some((site) => site.name === name && site.required && fits(site.schema, value));
  const values = { ...call.values, ...Object.fromEntries(toSay.filter(isShared)) };
  const under = Object.fromEntries(toSay.filter((own) => !isShared(own)));
  const further = listed(detailsOf({ asked: under }).map(inPassing));
  const [ofOwner, twinsOfOwner] = tables.at(-2) ?? [];
  const owner = ofOwner && twinsOfOwner && { record: ofOwner.record.name, sought: twinsOfOwner.sought };
  const search = withoutUndefined({
    idPath,
    record: record.name,
    sought,
    matches,
    owner,
    under: further ? under : undefined,
  });
  const callOn = (row: Row): JsonObject =>
    withValueAt(values, idPath, inTypeOf(valueAt(call.values, idPath), row[record.id] ?? null));
  return withoutUndefined({
    asked: callOn(meant),
    ...answerOf(finder, twins, matches, callOn),
    remark:
      sayWhich(finder, rows.toReversed().join(", which belongs to ")) +
      (further && ` You will find it under ${further}.`),
    cast: holderOf(finder, twins.rows, call, user),
    rows: Object.fromEntries(tables.map(([own, { rows: all }]) => [own.record.name, all])),
    user,
    task: withoutUndefined({ lookUps: lookUps.map(({ step }) => step), withheld: [idPath], search, pageSize }),
  });
}

/** The call is about one row, so a list that holds the ID has one item. So has each list that pairs with it. */
function withOneItem(asked: JsonObject, path: string): JsonObject {
  if (path === "") return asked;
  const outer = parentOf(path);
  const isItem = keysOf(path).at(-1) === "0";
  return withOneItem(isItem ? withValueAt(asked, outer, [valueAt(asked, path) ?? null]) : asked, outer);
}

/** Requests for a finder's tool, in which `find` says how the row is found. */
export function searchVariant(
  trigger: string,
  { tool, key, record }: Finder,
  find: (draw: Draw) => Found | undefined,
): TaskVariant {
  const make = (base: JsonObject, seed: number): HardRequest | undefined => {
    const { asked, user, unsaid } = withUser(
      { tool: tool.name, strategy: "", asked: withOneItem(base, key.path), target: null },
      tool.world,
    );
    const stated = without(asked, key.path);
    // With two IDs of one kind, `pick` sets the task.
    if (referencesOf({ tool, values: stated }).some(({ ref }) => ref === record.name)) return undefined;
    const draw = { call: { tool, values: asked }, stated, user, random: randomStream(seed) };
    const found = find(draw);
    // A row that is not there is not mended to suit the rules. Nobody asks to check in for last month's visit.
    const meant = { [record.name]: found?.tables.at(-1)?.[1].meant };
    if (found?.matches === 0 && clausesFor(tool).some((clause) => holds(clause, meant, tool.world) === false))
      return undefined;
    return found && withoutUndefined({ ...requestOf(draw, found), unsaid });
  };
  return { trigger, requests: requestsAt(key, tool, make, optionalsFor(tool)) };
}

/** A task of one look-up, among these twins in a random order. */
export function amongTwins(trigger: string, finder: Finder, twins: Twin[], byDay = false): TaskVariant {
  const isMatch = ([name, day]: Twin): boolean => name === 0 && (!byDay || day === 0);
  return searchVariant(trigger, finder, (draw) => {
    const own = twinsFor(finder, shuffled(twins, draw.random), draw, { byDay });
    return (
      own && {
        tables: [[finder, own]],
        lookUps: [lookUpFor(finder, own.meant, draw)],
        matches: twins.filter(isMatch).length,
      }
    );
  });
}

/** Whether a look-up can tell two rows of one name apart. */
export function showsDay({ record, lookUp, picksOne }: Finder): boolean {
  return record.day !== undefined && !picksOne && shows(lookUp, record.day);
}

export const aLookUp = "a tool that takes an ID, and a look-up that gives it along with a label";
