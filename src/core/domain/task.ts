import type { Json, JsonObject } from "../base/json.js";

/** One call that a careful model makes. */
export interface Step {
  tool: string;
  arguments: JsonObject;
}

export type RecordId = string | number;

export interface Row {
  id: RecordId;
  /** What tells it from its twins. */
  fields: JsonObject;
  /** The person whom it is about. Whatever else a record says of them agrees with this name. */
  person?: string;
  /** The row of the table before that it belongs to. */
  parent?: RecordId;
}

/** All the records of one kind that there are in a task. */
export interface Table {
  /** As the request calls one: "pull request". */
  noun: string;
  /** The field of a result that holds a row's ID. */
  idName: string;
  rows: Row[];
  /** What the user says of the row that they mean, by field. */
  sought: Record<string, string>;
  /** The look-ups that list the rows, each with the arguments that choose this kind of record. */
  listedBy: Step[];
  /** The tools that give one row. */
  readBy: string[];
  /** How many rows the first page holds, where there is a second. */
  firstPage?: number;
}

/** The user names a record without its ID. */
export interface Search {
  /** Where the ID goes in the call. */
  idPath: string;
  /** The record is in the last one. In a chain, its parent is in the one before. */
  tables: Table[];
  /** How many rows fit what the user says. It is right to act only where one does. */
  matches: number;
}

/** The user asks for one change to a record, through a tool that replaces it. */
export interface Rewrite {
  /** The tools that show the record. */
  readBy: string[];
  /** What it holds before the change. */
  fields: JsonObject;
  /** What must survive, by its path in the call. Of a list that is each item, and of a text each line. */
  kept: Record<string, { value: Json } | { items: Json[] } | { lines: string[] }>;
}

/** What a task adds to its request. With it, a stored case has all that its stand-ins and its verdict need. */
export interface Task {
  /** What a careful model calls before it acts. */
  lookUps: Step[];
  /** The places in `asked` that the request leaves to the look-ups. */
  withheld: string[];
  search?: Search;
  rewrite?: Rewrite;
  /** Every call to the case's tool fails: for good, or with an error that says to try again. */
  failure?: "refused" | "unavailable";
}

/** Whether the right course includes a call to the case's tool. */
export function callsForAction(task: Task | undefined): boolean {
  return (task?.search?.matches ?? 1) === 1;
}
