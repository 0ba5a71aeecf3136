import { groupBy } from "../../../base/group-by.js";
import { itemAt } from "../../../base/item-at.js";
import { distinct, type Json } from "../../../base/json.js";
import { isIdName, lastWordOf, wordsOf } from "../../../base/names.js";
import { anyIndex, child, isWithin, keysOf, valueAt } from "../../../base/pointer.js";
import { isLookUp, type Row } from "../../../domain/world.js";
import { outputSchemaOf } from "../../../schema/output-schema.js";
import type { Schema } from "../../../schema/schema.js";
import { isContainer, isNumeric, mainType, shapesAt, valueShapesOf } from "../../../schema/shapes.js";
import { isProperty, parametersOf, type Site } from "../../../schema/sites.js";
import { fits } from "../../../schema/validate/fits.js";
import { effectsOf } from "../../calls.js";
import { idFieldsOf, isNameField } from "../../declared.js";
import { idLike, idsLike, inTypeOf, isOfOneForm } from "../../ids.js";
import { sentences } from "../../stock/texts.js";
import type { WorldRecord, WorldTool } from "../../world.js";
import { meansAny } from "../authors-values.js";
import type { Draft } from "../draft.js";
import { isMoneyName, isTextToReplace } from "../meaning.js";
import { recordNumbers } from "../values/by-name.js";
import { choicesFor, draftChoices } from "../values/choices.js";
import type { Setting } from "../values/field.js";
import { verbOf } from "../words.js";
import { canName, inboxFieldOf, isDayOfMaking, namingOf } from "./naming.js";
import { peopleFieldsOf, withOwnName } from "./people.js";
import { nameKeyOf, type RecordsDraft } from "./records.js";
import { resultShapeOf } from "./result-shape.js";
import { amountOf, fieldParametersOf } from "./roles.js";
import { isUnwelcome } from "./sample-result.js";
import { twinsOf } from "./twins.js";

type Pools = Record<string, Json[]>;

/** The states of a record in which an action is likely to be allowed, the likeliest first. */
const welcomeStates = "active open booked paid pending confirmed scheduled delivered available ok success".split(" ");

export const isStateField = (field: string): boolean => /^(status|state)$/.test(lastWordOf(field));

/** Beside a city or a postal code, a state is a place. */
const isAddress = (fields: string[]): boolean => fields.some((field) => /^(city|zip|postal|country)/i.test(field));

/** The field that says where a row stands in its life. */
export function stateFieldAmong(fields: string[]): string | undefined {
  return fields.find((field) => isStateField(field) && !(lastWordOf(field) === "state" && isAddress(fields)));
}

function inWelcomeOrder(states: Json[]): Json[] {
  const rankOf = (state: Json): number => welcomeStates.indexOf(`${state as string}`.toLowerCase()) + 1 || Infinity;
  return states.filter((state) => !meansAny.test(`${state as string}`)).sort((a, b) => rankOf(a) - rankOf(b) || 0);
}

/** What a field of a row may hold, by the schema of a parameter or a result that stands for it. */
function poolOf(name: string, shape: Schema, setting: Setting): Json[] {
  if (mainType(shape) === "array") {
    const [item] = shape.items ? valueShapesOf(shape.items) : [];
    const values = item && !isContainer(item) ? poolOf(name, { description: shape.description, ...item }, setting) : [];
    return values.map((value) => [value]);
  }
  if (mainType(shape) === "boolean") return [!isUnwelcome(name)];
  const { values, isBlind } = isContainer(shape) ? { values: [], isBlind: true } : choicesFor(shape, name, setting);
  return isBlind
    ? []
    : isStateField(name)
      ? inWelcomeOrder(values)
      : values.filter((value) => !meansAny.test(`${value as string}`));
}

/** The fields that the results of a record's look-ups show. */
function shownFieldsOf(record: string, tool: WorldTool, records: RecordsDraft, draft: Draft): Pools {
  const { sample, at, fields = {} } = resultShapeOf(tool, records, draft) ?? {};
  if (at === undefined) return {};
  const row = Array.isArray(valueAt(sample, at)) ? child(at, 0) : at;
  const schema = draft.writtenResultOf(tool) === undefined ? outputSchemaOf(tool) : undefined;
  const pools = Object.entries(fields).map(([field, path]): [string, Json[]] => {
    const [shape] = schema ? shapesAt(schema, keysOf(row + path)) : [];
    const pool = shape ? poolOf(field, shape, { tool: `get_${record}`, now: draft.now }) : [];
    return [field, pool.length > 0 ? pool : [valueAt(sample, row + path) ?? null]];
  });
  return Object.fromEntries(pools);
}

/** The fields that a record's tools set, and those that they pick rows out by. */
function parameterFieldsOf(tool: WorldTool, records: RecordsDraft, draft: Draft): Pools {
  const isFilter = effectsOf(tool).every(isLookUp);
  const pools = fieldParametersOf(tool).flatMap(({ site, field }): [string, Json[]][] => {
    const isKey = records.keysOf(tool).some((key) => isWithin(key.site.path, site.path));
    const isSure = !isFilter || site.required || (field !== undefined && (isStateField(field) || canName(field)));
    if (field === undefined || isKey || !isSure || (!site.required && mainType(site.shape) === "boolean")) return [];
    const pool = tool.declaredValues(site.path) ?? poolOf(field, site.shape, { tool: tool.name, now: draft.now });
    return pool.length > 0 ? [[field, pool]] : [];
  });
  return Object.fromEntries(pools);
}

/** A row belongs to the records that it is listed by, or is created for. */
function refsOf(record: string, tools: WorldTool[], fields: string[], records: RecordsDraft): Record<string, string> {
  const parents = tools
    .filter(
      (tool) => records.recordOf(tool) === record && (tool.facts.effect === "list" || tool.facts.effect === "create"),
    )
    .flatMap(records.keysOf)
    .filter((key) => key.record !== record && isProperty(key.site) && anyIndex(key.site.path) === key.site.path);
  const shown = records.names.filter(
    (other) =>
      other !== record && fields.includes(records.idFieldOf(other)) && /\W|_|[A-Z]/.test(records.idFieldOf(other)),
  );
  return Object.fromEntries([
    ...shown.map((other) => [records.idFieldOf(other), other] as const),
    ...groupBy(parents, (key) => key.record).map(
      ([{ site, record: parent }]) =>
        [wordsOf(site.name).length > 1 || !isIdName(site.name) ? site.name : `${parent}_id`, parent] as const,
    ),
  ]);
}

/** IDs in the form that the record's results or parameters show. A parameter that shows a form goes first. */
function idsOf(record: string, shown: Json | undefined, records: RecordsDraft, draft: Draft): Json[] {
  const keys = records
    .keysTo(record)
    .toSorted(
      (a, b) =>
        Number(b.tool.parameter(b.site.path).hasForm ?? false) - Number(a.tool.parameter(a.site.path).hasForm ?? false),
    );
  const created = records
    .toolsOf(record)
    .flatMap((tool) =>
      nameKeyOf(tool)?.site.name === records.idFieldOf(record)
        ? [{ tool, site: nameKeyOf(tool)?.site as Site, isName: true }]
        : [],
    );
  const [key = created[0]] = keys;
  if (!key) return idsLike([shown ?? `${recordNumbers()[record.length % 16]}`]);
  const { tool, site, isName } = key;
  const fitting = (ids: Json[]): Json[] =>
    ids.filter((id) => fits(site.shape, inTypeOf(isNumeric(site.shape) ? 0 : "", id)));
  const given = keys.map((own) => own.tool.declaredValues(own.site.path)).find(Boolean);
  const ofResults = shown === undefined || isName ? [] : fitting([shown]);
  const { values } = draftChoices(site.shape, site.path, tool, draft, tool.parameter(site.path));
  // Each record starts elsewhere in a pool, so that two records do not have the same IDs.
  const start = tool.parameter(site.path).examples
    ? 0
    : [...record].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % Math.max(1, values.length);
  const own = given ?? (ofResults.length > 0 ? ofResults : [...values.slice(start), ...values.slice(0, start)]);
  if (isName) return own;
  // A word such as `primary` stands for one row, and shows no form that the others could have.
  if (!given && !/\d/.test(`${own[0] as string}`))
    return distinct([...own, ...fitting(idsLike([`${recordNumbers()[record.length % 16]}`]))]);
  const isPlain = !given && ofResults.length === 0 && !tool.parameter(site.path).hasForm;
  return distinct(
    fitting(isPlain ? own.map((id) => (/^\d+$/.test(`${id as string}`) ? idLike(id, record) : id)) : idsLike(own)),
  );
}

/** An action that moves money needs a row that is worth something, and an edit one that holds a text. */
function boundingFieldsOf(tools: WorldTool[], fields: Pools): Pools {
  const amount = tools.flatMap((tool) => (/^(refund|pay)$/.test(verbOf(tool.name) ?? "") && amountOf(tool)) || [])[0];
  const isEdited = tools.some((tool) => parametersOf(tool).some(({ name }) => isTextToReplace(name)));
  return {
    ...(amount &&
      !Object.keys(fields).some(isMoneyName) && { [amount.name.replace(/^amount/i, "total")]: [12_900, 4900, 25_000] }),
    ...(isEdited && !("content" in fields) && { content: sentences() }),
  };
}

function guessedFieldsOf(name: string, records: RecordsDraft, draft: Draft): { fields: Pools; isShaped: boolean } {
  const tools = records.toolsOf(name);
  const lookUps = tools.filter((tool) => records.recordOf(tool) === name && effectsOf(tool).every(isLookUp));
  const shown = Object.assign({}, ...lookUps.map((tool) => shownFieldsOf(name, tool, records, draft))) as Pools;
  // A filter knows all the states, and a tool that sets a field knows best what it holds.
  const ofParameters = [
    ...tools.filter((tool) => !lookUps.includes(tool) && records.recordOf(tool) === name),
    ...lookUps,
  ]
    .map((tool) => parameterFieldsOf(tool, records, draft))
    .reduce(
      (all, own) => ({
        ...all,
        ...own,
        ...Object.fromEntries(Object.entries(all).filter(([field]) => !isStateField(field))),
      }),
      {},
    );
  const fields = { ...shown, ...ofParameters, ...shown };
  return { fields: { ...fields, ...boundingFieldsOf(tools, fields) }, isShaped: Object.keys(shown).length > 0 };
}

/** A made row is like the samples in turn, and its ID has the form of that sample's. */
function idsOfSampled(sampled: Json[], first: Row, people: Pools): Json[] {
  return idsLike(sampled).map((own, index) => {
    const pattern = itemAt(sampled, index % sampled.length);
    if (index < sampled.length) return own;
    const isLikeFirst = Object.keys(people).length > 0 || isOfOneForm(own, pattern);
    return isLikeFirst ? withOwnName(own, first, people, index) : idLike(pattern, index);
  });
}

export function draftRecord(name: string, records: RecordsDraft, draft: Draft): WorldRecord {
  const declared = draft.declared.records?.[name] ?? {};
  const { rows: samples = [], embeds = {}, holds } = declared;
  const [id, noun] = [records.idFieldOf(name), name.split("_").join(" ")];
  const stated = { name, id, scope: idFieldsOf(declared).slice(0, -1), embeds, holds, samples };
  const isNamed = records.keysTo(name).some(({ isName }) => isName) || isNameField(id);
  const [first] = samples;
  if (first) {
    const fieldNames = Object.keys(first).filter((field) => field !== id);
    const label =
      declared.label ?? fieldNames.filter((field) => canName(field) && typeof first[field] === "string").slice(0, 1);
    const refs = { ...refsOf(name, [], fieldNames, records), ...declared.refs };
    const people = peopleFieldsOf(noun, first, draft.declared.locale);
    const twins = label.some((field) => field in people) ? twinsOf(noun, label, first, draft) : [];
    const day = fieldNames.find((field) => isDayOfMaking(field, [first[field] ?? null]));
    const inbox = fieldNames.find((field) => field === inboxFieldOf(noun, fieldNames));
    return {
      ...stated,
      label,
      day,
      inbox,
      refs,
      isNamed,
      twins,
      fields: people,
      ids: idsOfSampled(
        samples.map((row) => row[id] ?? null),
        first,
        people,
      ),
    };
  }
  const { fields: guessed, isShaped } = guessedFieldsOf(name, records, draft);
  const { [id]: shownIds, ...others } = guessed;
  const refs = { ...refsOf(name, records.toolsOf(name), Object.keys(others), records), ...declared.refs };
  const own = Object.fromEntries(Object.entries(others).filter(([field]) => !Object.hasOwn(refs, field)));
  const naming =
    isNamed && !isShaped && !declared.label
      ? { fields: own, label: [] }
      : namingOf(noun, own, { isShaped, label: declared.label }, draft);
  const pattern = Object.fromEntries(Object.entries(naming.fields).map(([field, [value = null]]) => [field, value]));
  const isWritten = records.toolsOf(name).some((tool) => draft.writtenResultOf(tool) !== undefined);
  return {
    ...stated,
    ...naming,
    fields: { ...naming.fields, ...peopleFieldsOf(noun, pattern, draft.declared.locale) },
    refs,
    isNamed,
    inbox: inboxFieldOf(noun, Object.keys(naming.fields)),
    twins: twinsOf(noun, naming.label, pattern, draft),
    ids: idsOf(name, isWritten ? shownIds?.[0] : undefined, records, draft),
  };
}
