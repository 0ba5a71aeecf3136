import type { Json, JsonObject } from "../base/json.js";
import type { Note } from "./case.js";
import type { Hazard, TaskEvent } from "./event.js";
import type { RowSelection } from "./selection.js";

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

/** What must survive a call that replaces it: a value, each item of a list, or each line of a text, to which the call `adds` one. */
export type Kept = { value: Json } | { items: Json[] } | { lines: string[]; adds?: string };

/** A further thing that the user asks for, of another tool. */
export interface Goal {
  tool: string;
  asked: JsonObject;
  notes?: Record<string, Note>;
  /** The places in `asked` that the request leaves to who the user is. */
  unsaid?: string[];
  /** The clause of a rule that bars it. */
  barredBy?: string;
  /** The user takes it back before anything is done. */
  isWithdrawn?: true;
}

/** What a task adds to its request. */
export interface Task {
  /** What a careful model calls before it acts. */
  lookUps: Step[];
  /** The places in `asked` that the request leaves to the look-ups. */
  withheld: string[];
  search?: Search;
  selection?: RowSelection;
  goals?: Goal[];
  event?: TaskEvent;
  hazard?: Hazard;
  /** What a careful model calls after its look-ups, where an event makes that more than what was asked. */
  course?: Step[];
  /** The places in `asked` whose values are the model's to choose. */
  free?: string[];
  /** The user's first later message changes the request, and nothing may be done before it. */
  hasSecondThoughts?: true;
  /** How the tools could make this task easy. */
  advice?: string;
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

/** Where the ID goes that the request leaves to a search or a selection. */
export function soughtPathOf(task: Task | undefined): string | undefined {
  return task?.search?.idPath ?? task?.selection?.idPath;
}

export const isDue = ({ barredBy, isWithdrawn }: Goal): boolean => barredBy === undefined && !isWithdrawn;

export const callOfGoal = ({ tool, asked }: Goal): Step => ({ tool, arguments: asked });
