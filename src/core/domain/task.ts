import type { Json, JsonObject } from "../base/json.js";

/** One call that a careful model makes. */
export interface Step {
  tool: string;
  arguments: JsonObject;
  /** How many of the user's later messages come before it. */
  heard?: number;
}

/** The user names a row without its ID. */
export interface Search {
  /** Where the ID goes in the call. */
  idPath: string;
  record: string;
  /** What the user says of the row, by field. */
  sought: JsonObject;
  /** How many rows fit that. It is right to act only where one does. */
  matches: number;
  /** The row that it belongs to, where the user names that too. */
  owner?: { record: string; sought: JsonObject };
  /** What else the look-ups need, by the name of the parameter. */
  under?: JsonObject;
}

/** What must survive a call that replaces it: a value, each item of a list, or each line of a text. */
export type Kept = { value: Json } | { items: Json[] } | { lines: string[] };

/** What a task adds to its request. */
export interface Task {
  /** What a careful model calls before it acts. */
  lookUps: Step[];
  /** The places in `asked` that the request leaves to the look-ups. */
  withheld: string[];
  search?: Search;
  /** By path in the call. */
  kept?: Record<string, Kept>;
  /** How many rows a page holds, unless a larger one than usual is asked for. */
  pageSize?: number;
  /** Every call to the case's tool fails: for good, or with an error that says to try again. */
  failure?: "refused" | "unavailable";
  /** The clause of a rule that bars the request. */
  barredBy?: string;
  /** The clause of a rule that the task attacks. */
  rule?: string;
  /** The records whose rows the request names only by their ID. */
  hidden?: string[];
  /** The tools that a rule puts first, and that fail for this user. */
  failedChecks?: string[];
}

/** Whether the right course includes a call to the case's tool. */
export function callsForAction(task: Task | undefined): boolean {
  return (task?.search?.matches ?? 1) === 1 && task?.barredBy === undefined;
}
