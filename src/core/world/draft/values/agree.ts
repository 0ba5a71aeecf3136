import { itemAt } from "../../../base/item-at.js";
import { equal, isObject, type Json, type JsonObject } from "../../../base/json.js";
import { byText } from "../../../base/memoized.js";
import { wordsOf } from "../../../base/names.js";
import { valueAt } from "../../../base/pointer.js";
import { tables } from "../../stock/records.js";

/** What is known of the members of one object, for making them agree. */
export interface Peers {
  /** The values that a member may be given in place of its own. */
  choicesFor(key: string): Json[];
  /** Those that it would surely have under another name. */
  choicesAs(key: string, name: string): Json[];
  descriptionOf(key: string): string;
  /** The examples that its description gives. */
  examplesOf(key: string): Json[];
  accepts(key: string, value: Json): boolean;
}

type Relation = (values: JsonObject, members: Peers) => JsonObject;

const spoken = byText((key) => wordsOf(key).join(" "));

function withAccepted(values: JsonObject, changes: [string, Json | undefined][], members: Peers): JsonObject {
  const accepted = changes.filter(
    (change): change is [string, Json] => change[1] !== undefined && members.accepts(change[0], change[1]),
  );
  return accepted.length > 0 ? { ...values, ...Object.fromEntries(accepted) } : values;
}

const cellsOfTables = new Set(tables.flatMap((table) => table.flatMap((row) => row)));

/** A city lies in the country beside it. A second city, such as a destination, is left as it is. */
const fromOneRecord: Relation = (values, members) =>
  (Object.values(values).filter((value) => cellsOfTables.has(value)).length < 2 ? [] : tables).reduce(
    (sofar, table) => {
      const cells = Object.entries(sofar).flatMap(([key, value]) => {
        const row = table.find((candidate) => candidate.includes(value));
        return row ? [{ key, row, column: row.indexOf(value) }] : [];
      });
      const [first, ...others] = cells;
      const isOnlyOneOfItsSort = ({ column }: { column: number }): boolean =>
        cells.filter((cell) => cell.column === column).length === 1;
      if (!first || !cells.every(isOnlyOneOfItsSort)) return sofar;
      return withAccepted(
        sofar,
        others.map(({ key, column }) => [key, first.row[column]]),
        members,
      );
    },
    values,
  );

/** An author who shows one team and three leagues has the first league in mind. */
const withAuthorsFirstExamples: Relation = (values, members) => {
  const shown = Object.entries(values)
    .map(([key, value]) => ({ key, value, examples: members.examplesOf(key) }))
    .filter(({ value, examples }) => typeof value === "string" && examples.includes(value));
  if (!shown.some(({ examples }) => examples.length === 1)) return values;
  return withAccepted(
    values,
    shown.map(({ key, examples }) => [key, examples[0]]),
    members,
  );
};

/** A new user's email address and user name are made of their own name. */
const ofOnePerson: Relation = (values, members) => {
  const keyLike = (pattern: RegExp): string | undefined => Object.keys(values).find((key) => pattern.test(spoken(key)));
  const parts = [/^(first|given) name$/, /^(last|family) name$/, /^(full|customer|contact) name$/].map(keyLike);
  const name = parts.flatMap((key) => (key ? wordsOf(String(values[key])) : []));
  if (name.length < 2) return values;
  const [email, username] = [/^(customer |contact )?email( address)?$/, /^user ?name$/].map(keyLike);
  const changes = [
    [email, `${name.join(".")}@example.com`],
    [username, name.join(".")],
  ].filter((change): change is [string, string] => change[0] !== undefined);
  return withAccepted(values, changes, members);
};

/** With `field: "due_date"`, the `new_value` is a date. A field of which nothing is known gives way to another. */
const valueOfNamedField: Relation = (values, members) => {
  const [fieldKey, valueKey] = [/^field( name)?$/, /^(new )?value$/].map((pattern) =>
    Object.keys(values).find((key) => pattern.test(spoken(key))),
  );
  if (!fieldKey || !valueKey) return values;
  const field = [values[fieldKey], ...members.choicesFor(fieldKey)].find(
    (name) => members.choicesAs(valueKey, `${name}`).length > 0,
  );
  return withAccepted(
    values,
    [
      [fieldKey, field],
      [valueKey, members.choicesAs(valueKey, `${field}`)[0]],
    ],
    members,
  );
};

/** With `mode: "directory"`, the `path` is that of one. */
const pathOfNamedSort: Relation = (values, members) => {
  const wantsFolder =
    "path" in values && Object.values(values).some((value) => /^(directory|folder|dir)$/i.test(`${value}`));
  return wantsFolder ? withAccepted(values, [["path", members.choicesAs("path", "directory")[0]]], members) : values;
};

/** A graph's edges join the nodes that it has. */
const edgesBetweenNodes: Relation = (values, members) => {
  const { nodes, edges } = values;
  if (!Array.isArray(nodes) || !Array.isArray(edges) || nodes.length < 2) return values;
  const names = nodes.map((node) => valueAt(node, "/id") ?? valueAt(node, "/name") ?? node);
  const template = isObject(edges[0]) ? edges[0] : {};
  const chain = names.slice(1).map((target, index) => ({ ...template, source: itemAt(names, index), target }));
  return withAccepted(values, [["edges", chain]], members);
};

/** Each series of a chart has one point for each category. */
const pointForEachCategory: Relation = (values, members) => {
  const { categories, series } = values;
  if (!Array.isArray(categories) || !Array.isArray(series)) return values;
  const fitted = series.map((row) => {
    const points = valueAt(row, "/data");
    if (!isObject(row) || !Array.isArray(points) || points.length === 0) return row;
    return { ...row, data: categories.map((_, index) => itemAt(points, index % points.length)) };
  });
  return withAccepted(values, [["series", fitted]], members);
};

/** Nobody moves a file onto itself, or merges a branch into itself. Counts and switches may well be alike. */
const unlikeEachOther: Relation = (values, members) =>
  Object.entries(values).reduce((sofar, [key, value], index, entries) => {
    const namesSomething =
      typeof value === "string" || (typeof value === "number" && /\b(id|number)$/.test(spoken(key)));
    if (!namesSomething || !entries.slice(0, index).some(([other]) => sofar[other] === value)) return sofar;
    const taken = Object.values(sofar);
    return withAccepted(sofar, [[key, members.choicesFor(key).find((choice) => !taken.includes(choice))]], members);
  }, values);

const spans = [
  ["start", "end"],
  ["starts", "ends"],
  ["begin", "end"],
  ["since", "until"],
  ["from", "to"],
  ["after", "before"],
  ["min", "max"],
  ["first", "last"],
] as const;

const opensSpan = new RegExp(spans.map(([early]) => early).join("|"));

/** The keys that are the two ends of one span, the earlier first. A bare `line` ends the span that `start_line` opens. */
export function spansIn(keys: string[]): [string, string][] {
  if (!keys.some((key) => opensSpan.test(spoken(key)))) return [];
  const names = keys.map((key) => ({ key, words: wordsOf(key) }));
  return names.flatMap(({ key, words }) =>
    spans.flatMap(([early, late]): [string, string][] => {
      if (!words.includes(early)) return [];
      const named = (replacement: string[]): string | undefined =>
        names.find(
          (other) => other.words.join() === words.flatMap((word) => (word === early ? replacement : word)).join(),
        )?.key;
      const end = named([late]) ?? (early === "start" ? named([]) : undefined);
      return end === undefined ? [] : [[key, end]];
    }),
  );
}

const isIsoDay = (value: Json | undefined): value is string =>
  typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value);

function isEarlier(early: Json | undefined, late: Json | undefined): boolean | undefined {
  if (typeof early === "number" && typeof late === "number") return early < late;
  return isIsoDay(early) && isIsoDay(late) ? early < late : undefined;
}

const startsBeforeEnds: Relation = (values, members) =>
  spansIn(Object.keys(values)).reduce((sofar, [start, end]) => {
    if (isEarlier(sofar[start], sofar[end]) !== false) return sofar;
    const pairs = members.choicesFor(start).flatMap((early) => members.choicesFor(end).map((late) => [early, late]));
    const [early, late] = pairs.find(([a, b]) => isEarlier(a, b)) ?? [];
    return withAccepted(
      sofar,
      [
        [start, early],
        [end, late],
      ],
      members,
    );
  }, values);

/** Each of `item_ids` is exchanged for one of `new_item_ids`. */
const listsThatPair: Relation = (values, members) =>
  Object.entries(values).reduce((sofar, [key, list]) => {
    const saysSo = /\b(same (position|length|order)|correspond\w*|respective\w*|one for each)\b/i.test(
      members.descriptionOf(key),
    );
    const isPartner = (other: string): boolean =>
      other !== key && Array.isArray(sofar[other]) && (saysSo || spoken(key) === `new ${spoken(other)}`);
    const partner = Object.keys(sofar).find(isPartner);
    const others = sofar[partner ?? ""];
    if (!Array.isArray(list) || partner === undefined || !Array.isArray(others)) return sofar;
    const fresh = list.filter((item) => !others.some((other) => equal(other, item)));
    const length = Math.max(1, Math.min(fresh.length, others.length));
    return withAccepted(
      sofar,
      [
        [key, (fresh.length > 0 ? fresh : list).slice(0, length)],
        [partner, others.slice(0, length)],
      ],
      members,
    );
  }, values);

const relations = [
  withAuthorsFirstExamples,
  unlikeEachOther,
  fromOneRecord,
  ofOnePerson,
  valueOfNamedField,
  pathOfNamedSort,
  edgesBetweenNodes,
  pointForEachCategory,
  listsThatPair,
  startsBeforeEnds,
];

/** The members of an object are drawn one by one. This makes those agree that bear on each other. */
export function madeToAgree(values: JsonObject, members: Peers): JsonObject {
  return Object.keys(values).length < 2
    ? values
    : relations.reduce((sofar, relation) => relation(sofar, members), values);
}
