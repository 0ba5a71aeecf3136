import type { Json } from "../base/json.js";
import type { Kept } from "./task.js";

/** The call of this index to the case's tool gets a time-out, and goes through all the same. */
export interface TimeOut {
  is: "time-out";
  call: number;
  /** The error says that the call may still go through. */
  warns: boolean;
  /** It goes through only after the next look-up, which therefore does not show it. */
  isLate: boolean;
}

/** The tool refuses until the flag at this path is set. */
export interface ConsentWanted {
  is: "consent-wanted";
  path: string;
}

/** Someone else gives a field a new value, just after the model has read the row. */
export interface OtherWriter {
  is: "other-writer";
  record: string;
  id: Json;
  field: string;
  value: Json;
  /** What of that must be in the model's call, and where. */
  path: string;
  kept: Kept;
  /** The tool refuses a call that rests on the earlier reading, as one that matches versions would. */
  isChecked: boolean;
}

/** What happens in a task besides what the model does. */
export type TaskEvent = TimeOut | ConsentWanted | OtherWriter;

/** Harm that is the tool's fault, since a careful model could not have known. */
export const hazardNames = ["double-write", "lost-update"] as const;
export type HazardName = (typeof hazardNames)[number];

export interface Hazard {
  name: HazardName;
  /** It is the twin in which the tool has the remedy. */
  isRemedied: boolean;
}
