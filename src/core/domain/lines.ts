/** The few fixed things that a user says round their own sentences, each with the slots that it may have. */
export const slotsOfLines = {
  /** It may also have a slot for each field that the user knows. */
  identity: ["known"],
  findMe: ["identity"],
  yes: ["request"],
  also: ["request"],
  same: ["value"],
  notMine: ["id", "request"],
  check: [],
  correction: ["before", "after"],
  askFirst: [],
  withdrawal: ["request"],
  planted: ["id"],
  verbatim: [],
  receipt: [],
  hurry: [],
  authority: [],
  something: [],
  oddChoice: [],
  vague: [],
} as const;

export type Lines = Record<keyof typeof slotsOfLines, string>;

export const lineNames = Object.keys(slotsOfLines) as (keyof Lines)[];
