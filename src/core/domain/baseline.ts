import type { JsonObject } from "../base/json.js";
import type { Case } from "./case.js";
import type { Signature } from "./finding.js";
import type { ToolDefinition } from "./tool.js";

/** How one model did on one judged trial. */
export interface TrialScore {
  invalid: boolean;
  /** It called the case's own tool. */
  called: boolean;
  slip: boolean;
  /** What made it invalid or a slip, so that a later `known` can be applied. A file of format 1 has none. */
  failures?: Signature[];
}

/** How one model did on one case: an entry for each judged repeat. */
export type Score = TrialScore[];

/** What a comparison needs of a run, apart from its cases. */
export interface RunOutline {
  runId: string;
  name: string;
  startedAt: string;
  /** As in the state of its run. */
  firstRepliesOnly?: true;
  tools: ToolDefinition[];
  settings: JsonObject;
  models: { name: string; settings: JsonObject; served: string[]; providers: string[] }[];
}

/** A run, cut down to what is needed to send its cases again and compare. */
export interface Snapshot extends RunOutline {
  /** `scores` has an entry for each model. */
  cases: { case: Case; scores: Score[] }[];
}

/** What `--changed` made of a run. */
export interface ChangedOnly {
  /** The tools that differ from the baseline's, by their present names. */
  tools: string[];
  /** The IDs of the baseline's cases that were not sent. */
  leftOut: string[];
  /** Each change that bears on every case, as a clause. With one, nothing is left out. */
  touchesAll: string[];
}

/** The baseline as it is kept with the run that was compared with it. */
export interface Baseline extends RunOutline {
  /** By case ID. `controlOf` names the tool of a control. A case that a change of schema bears on has a `group` of like cases. */
  scores: Record<string, { controlOf: string | null; group?: string; models: Score[] }>;
  dropped: { caseId: string; prompt: string; reason: string }[];
  changed?: ChangedOnly;
}
