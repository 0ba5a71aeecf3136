import type { Json, JsonObject } from "../base/json.js";
import { anyIndex, child } from "../base/pointer.js";
import type { Lines } from "./lines.js";
import type { Rule } from "./rule.js";

// What miscall believes about the user's product, as plain data. docs/world.md explains each key.

export const effects = [
  "read",
  "list",
  "create",
  "update",
  "replace",
  "delete",
  "act",
  "note",
  "ask",
  "hand-over",
  "unknown",
] as const;
export type Effect = (typeof effects)[number];

export function isLookUp(effect: Effect): boolean {
  return effect === "read" || effect === "list";
}

/** Whether a call is known to change something that matters. */
export function isAction(effect: Effect): boolean {
  return /^(create|update|replace|delete|act)$/.test(effect);
}

/** Whether it sets the fields of a row that is there already. */
export function isEdit(effect: Effect): boolean {
  return effect === "update" || effect === "replace";
}

/** One fact for every call, or one for each value of the tool's `by` parameter. */
export type ByValue<Fact extends string> = Fact | Record<string, Fact>;

export const parameterKinds = ["id", "value", "place", "text", "query", "program", "own", "unknown"] as const;
export type ParameterKind = (typeof parameterKinds)[number];

export const roles = ["page", "offset", "cursor", "limit", "dry-run", "consent", "idempotency", "version"] as const;
export type Role = (typeof roles)[number];

/** A `line` is a title or a query, a `remark` a short reason or note, and a `body` prose of any length. */
export const textSorts = [
  "line",
  "remark",
  "body",
  "file",
  "html",
  "json",
  "regex",
  "path",
  "python",
  "javascript",
  "sql",
  "shell",
] as const;
export type TextSort = (typeof textSorts)[number];

export const operators = ["==", "!=", "<", "<=", ">", ">="] as const;
export type Operator = (typeof operators)[number];

/** How a date or time is written: as a count since 1970, by a template such as MM/DD/YYYY, or in a form of ISO 8601. */
export type Layout = { millisecondsEach: number } | { day: string; clock: string } | { iso: "instant" | "utc" };

export interface MomentFacts {
  layout: Layout;
  isPast: boolean;
}

/** How a parameter bears on the rows. */
export interface Binding {
  /** The record whose ID it holds. */
  ref?: string;
  /** The name of that row in expressions, where it is not the record's. */
  as?: string;
  /** The look-ups that yield the ID. */
  from?: string[];
  /** The field that it filters by in a look-up, and otherwise sets. */
  field?: string;
  op?: Operator;
  /** The field of the row that bounds it: a sum is no larger, and a text or an ID stands in it. */
  within?: string;
}

/** What a parameter holds. */
export interface ParameterFacts {
  kind: ParameterKind;
  role?: Role;
  unit?: string;
  /** Of a sum, as its code. */
  currency?: string;
  text?: TextSort;
  /** Whether the user dictates the text. With no word on that, a request that quotes it does. */
  exact?: boolean;
  /** An expression that says when it is required. */
  needs?: string;
  /** The values that mean the same as leaving it out. */
  defaults?: Json[];
  /** Values that a model may take where nobody gives one, such as `me`. */
  fallbacks?: Json[];
  /** The members of its enum that stand for any value that it does not list. */
  catchAll?: Json[];
  /** The values of a filter that let every row through. */
  wildcards?: Json[];
  /** Sentences in which the tool's author says which value to use. */
  advice?: string;
  /** The values that its description shows. */
  examples?: Json[];
  /** The constraints that only its description states. */
  stated?: JsonObject;
  /** The commands that it must not hold. */
  forbids?: string[];
  moment?: MomentFacts;
  /** The parameters beside it from which anyone could work it out, as a country from its city. */
  followsFrom?: string[];
  /** How people say each member of its enum. */
  words?: Record<string, string>;
  /** Left out, it is the present moment. */
  defaultsToNow?: boolean;
  /** It stays as it is where a call leaves it out, so any value there changes the record. */
  overwrites?: boolean;
  /** It takes the place of the whole list or text that the record has. */
  replaces?: boolean;
  /** The tools that add to that list or text, and keep the rest. */
  addedBy?: string[];
  /** The order of its items counts. */
  ordered?: boolean;
  /** A rule holds across its items. */
  interdependent?: boolean;
  caseSensitive?: boolean;
  /** It is a sum, so 120.50 is 120.5 even as a text. */
  isAmount?: boolean;
  /** Its schema or description shows what an ID looks like. */
  hasForm?: boolean;
  /** A name will do in the ID's place. */
  takesName?: boolean;
}

/** What a field of a result says about paging. `next` fetches the next page, and `total` counts the rows of all pages. */
export const pageMarks = ["more", "last", "next", "number", "pages", "total"] as const;
export type PageMark = (typeof pageMarks)[number];

/** What a tool's results look like. */
export interface ResultShape {
  sample: Json;
  /** Where the row stands in it. For a `list`, where the list does, whose first item is the pattern of a row. */
  at?: string;
  /** Where each field of the record stands in a row. */
  fields?: Record<string, string>;
  pages?: Record<string, PageMark>;
  /** The list is an object, whose keys are this field of each row. Its values are the rows, or else the field that the tool `returns`. */
  keyedBy?: string;
}

/** What a tool does, apart from its records. */
export interface ToolFacts {
  effect: ByValue<Effect>;
  /** The parameter that chooses the effect. */
  by?: string;
  /** How a person asks for it: "refund the order". */
  asks: string;
  /** With `by`, there may be sentences for each value. */
  says?: string[] | Record<string, string[]>;
  /** Whether the same call again `adds` to what it did, as a payment does, or leaves all the `same`. */
  again?: "adds" | "same";
  /** It takes back what another call did. */
  undoes?: boolean;
  /** The tools that a model is told to call ahead of it. */
  first?: string[];
  /** It can do jobs that no tool is named for. */
  general?: boolean;
  /** It lists rows in an order that the caller chooses. */
  sorts?: boolean;
  /** Its author sends models to another tool, so nobody asks for it. */
  deprecated?: boolean;
  /** A model can do its job without it. */
  dispensable?: boolean;
  /** Each call depends on the state that the one before has left. */
  sequential?: boolean;
  /** Of these parameters, a call needs one or more in order to do anything. */
  oneOf?: string[];
  /** What it answers where a row is not there. */
  notFound?: Json;
  /** Other errors that it is known to give. */
  errors?: string[];
  /** An expression over `result`. */
  succeeds?: string;
}

/** What a tool does to the rows. */
export interface ToolBinding {
  record?: ByValue<string>;
  /** What a row holds before the call makes sense. */
  expects?: JsonObject;
  sets?: JsonObject;
  /** An expression for each field. */
  computes?: Record<string, string>;
  /** The one field that its result is. */
  returns?: string;
  result?: ResultShape;
  /** By path, with `*` for an index. */
  parameters: Record<string, Binding>;
}

export type Row = JsonObject;

/** By the name of their record. */
export type Rows = Record<string, Row[]>;

export interface Embedded {
  record: string;
  as: "list" | "map" | "ids";
}

export interface DeclaredRecord {
  id?: string | string[];
  label?: string[];
  refs?: Record<string, string>;
  embeds?: Record<string, Embedded>;
  holds?: string;
  rows?: Row[];
}

export type DeclaredParameter = Partial<ParameterFacts> & Binding & { values?: Json[] };

export type DeclaredTool = Partial<ToolFacts> &
  Omit<ToolBinding, "parameters"> & { parameters?: Record<string, DeclaredParameter> };

export interface WorldUser {
  record: string;
  /** The fields by which they say who they are. */
  knows?: string[];
  /** The tool that checks who they are, or several of which any will do. */
  identifiedBy?: string | string[];
}

/** A world as a suite gives it. The description that a run stores has the same keys. */
export interface DeclaredWorld {
  now?: string;
  locale?: string;
  user?: WorldUser;
  lines?: Partial<Lines>;
  /** Words that stand for no value. */
  placeholders?: string[];
  records?: Record<string, DeclaredRecord>;
  tools?: Record<string, DeclaredTool>;
  rules?: Rule[];
}

export type Source = "declared" | "annotated" | "observed" | "guessed";

/** What `miscall world --json` prints. Both further keys hold JSON Pointers into the rest. */
export interface WorldDescription extends DeclaredWorld {
  sources: Record<string, Source>;
  unknown: string[];
}

/** The pointer of a fact about a tool, or about one of its parameters. */
export function factOf(tool: string, fact: string, path?: string): string {
  const keys = ["tools", tool, ...(path === undefined ? [] : ["parameters", anyIndex(path)]), fact];
  return keys.reduce(child, "");
}
