import type { Json } from "../base/json.js";
import type { Step } from "./task.js";

/** `>=` and `<=` are for a span that a look-up needs. With `in`, the value is a list. */
export interface Condition {
  field: string;
  op: "==" | "in" | "<" | ">" | ">=" | "<=";
  value: Json;
}

/** Which rows the user means: all that fit, or the best few of those. */
export interface Criteria {
  where: Condition[];
  /** IDs. */
  except?: Json[];
  best?: { field: string; end: "lowest" | "highest"; count: number };
}

/** The user describes rows, and the model has to work out which they are. */
export interface RowSelection extends Criteria {
  record: string;
  /** Where a row's ID goes in its call. There is none where the rows are only added up. */
  idPath?: string;
  /** How the user puts it. */
  said: string;
  /** The first page of each list that holds some of the rows. */
  lists: Step[];
}
