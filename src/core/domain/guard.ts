import type { Violation } from "./violation.js";

export interface OfferedCall {
  name: string;
  /** JSON text, as a model sends it. */
  arguments: string;
}

/** How the user's guard did, beyond the verdicts that are kept with each trial. */
export interface GuardState {
  /** It hung, died or gave an answer that could not be read. */
  error?: string;
  /** Invalid calls that were made without a model and offered to it. */
  generated: number;
  /** Those that it accepted, each shrunk. One for each constraint. */
  leaks: (OfferedCall & { violation: Violation })[];
  /** Generated valid calls that it refused, one for each tool. */
  refused: OfferedCall[];
  /** Whether it accepted any generated valid call. */
  acceptedValid: boolean;
}
