/** A stretch of text. It may be marked: as a fault, as asked for and not sent, or as sent and not asked for. */
export type Piece = [text: string, mark?: "mark" | "del" | "ins"];

/** One message of a conversation, ready to be shown. Its texts are printable. */
export interface ShownMessage {
  role: string;
  pieces: Piece[];
  faults?: string[];
  /** What a reader should know of it, and is no fault. */
  note?: { text: string; tone: "good" | "doubt" };
  /** The filters under which the conversation opens here, each as `finding=2`. */
  opensFor?: string[];
  /** The indices of the earlier messages that are needed to check this one. */
  proof?: number[];
}

/** A careful model's step beside the model's own. A side that has no such step is absent. */
export interface StepPair {
  careful?: Piece[];
  made?: Piece[];
}

/** One field of one row, or a whole row that came or went. */
export interface ShownChange {
  place: string;
  before: string;
  /** What it is in the end, after a careful model and after this one. */
  careful: string;
  made: string;
}

/** Where a failed task left the careful way. */
export interface Departure {
  steps: StepPair[];
  /** The index of the pair at which the two part. */
  parting: number;
  changes: ShownChange[];
  /** Said of the changes: that there are none, or how far they can be trusted. */
  aboutChanges: string;
}

/** The baseline's side of a flipped case. */
export interface ShownBaseline {
  /** How many messages of the conversation are its opening, which both sides had. */
  opening: number;
  title: string;
  replies: ShownMessage[];
  /** Why there are no replies to show. */
  absence?: string;
}
