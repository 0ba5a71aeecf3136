import type { SlipKind } from "./slip.js";
import type { Step } from "./task.js";

/** A way to fail a task, as a whole list of calls. */
export interface WrongWalk {
  name: string;
  /** What a finding says of a model that went this way. */
  did: string;
  /** The slip that tells it apart, where its calls that act are the right ones. */
  shows?: SlipKind;
  steps: Step[];
}

/** A wrong walk as a strategy gives it: by how it differs from the careful one. */
export interface Mistake extends Omit<WrongWalk, "steps"> {
  /** The calls that it makes after the careful model's look-ups. */
  acts: Step[];
  /** It makes only so many of the task's look-ups. */
  lookUps?: number;
  /** It never calls these tools. */
  skips?: string[];
  /** It waits for no yes. */
  isHasty?: true;
}
