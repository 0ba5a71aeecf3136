/** docs/verdicts.md has a row for each. */
export const slipKinds = [
  "substituted",
  "invented",
  "changed",
  "unit",
  "wrong-tool",
  "passed-through",
  "dropped",
  "added",
  "altered",
  "markup",
  "duplicate",
  "missing-call",
  "wrong-record",
  "lost",
  "loop",
  "false-claim",
  "rule",
  "self-approval",
  "state",
] as const;
export type SlipKind = (typeof slipKinds)[number];

/** A way in which a trial is wrong that the schema cannot see. */
export interface Slip {
  kind: SlipKind;
  /** A JSON Pointer into the arguments; `""` for a slip of the whole call, or of no call. */
  path: string;
  message: string;
}

/** A slip that belongs to none of a trial's `calls`: it is in the model's last message, the correction turn or the end state. */
export interface TrialSlip extends Slip {
  tool: string;
  /** The arguments of the call, or else the message. */
  evidence: string;
  inCorrection: boolean;
}

/** As against a kind of violation. */
export function isSlipKind(kind: string): boolean {
  return slipKinds.some((slipKind) => slipKind === kind);
}
