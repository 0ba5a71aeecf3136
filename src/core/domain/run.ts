import type { JsonObject } from "../base/json.js";
import type { Rehearsal } from "./backend.js";
import type { Baseline } from "./baseline.js";
import type { Case } from "./case.js";
import type { Coverage, UntestedTool } from "./constraint.js";
import type { GuardState } from "./guard.js";
import type { Rejudged } from "./results/rejudged.js";
import type { RuleCoverage } from "./rule.js";
import type { MetricName, Suite } from "./suite.js";
import type { WorldDescription } from "./world.js";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** What goes to one model with every case. It is stored once a run, and not with each trial. */
export interface RequestTemplate {
  /** The request's body, without the case's messages. */
  body: JsonObject;
  /** For each tool that could not be sent in strict mode, why not. */
  notStrict: Record<string, string>;
}

/** Providers cache no start of under 1,024 tokens, and JSON takes about four characters for a token. */
export function isWorthCaching({ body }: RequestTemplate): boolean {
  return JSON.stringify(body).length >= 4 * 1024;
}

/** How a run ended. */
export interface RunState {
  /** Why it stopped before its end. */
  stopped?: string;
  /** The cause, by the name of the suite's entry. */
  givenUp: Record<string, string>;
  /** The names of the entries whose server says how much it read from its cache. */
  reportCache?: string[];
  guard?: GuardState;
  untested?: UntestedTool[];
  clauses?: RuleCoverage[];
  rehearsal?: Rehearsal;
  /** Its trials ended with their first reply, so they show neither later faults nor most slips. */
  firstRepliesOnly?: true;
  rejudged?: Rejudged;
}

export interface Run {
  id: string;
  /** Only the trials of a `run` enter rates and history. */
  kind: "run" | "hunt" | "fix";
  startedAt: string;
  /** The version of miscall that judged its trials. Before 0.2.0, none was stored. */
  release: string | null;
  suite: Suite;
  shard?: Shard;
  /** One for each of the suite's models. */
  requests: RequestTemplate[];
  coverage: Coverage[];
  /** What miscall believed of the tools. Before 0.2.0, none was stored. */
  world?: WorldDescription;
  baseline?: Baseline;
  state: RunState;
}

/** Whether `--changed` left cases out. The rates of such a run say nothing of the whole suite. */
export function isPartial({ baseline }: Pick<Run, "baseline">): boolean {
  return (baseline?.changed?.leftOut.length ?? 0) > 0;
}

export function slotsPerCase(suite: Suite): number {
  return suite.repeats * suite.models.length;
}

/** Cases are dealt out in turn, and each deal starts one shard later, so that every shard gets controls. */
function isInShard(position: number, shard: Shard | undefined): boolean {
  return !shard || (position + Math.floor(position / shard.count)) % shard.count === shard.index - 1;
}

export interface Slot {
  slot: number;
  entry: number;
}

/** The trials that a case gets in a run. A saved failure goes to the model that it was found on, if that is there. */
export function slotsOf({ suite, shard }: Pick<Run, "suite" | "shard">, position: number, testCase: Case): Slot[] {
  if (!isInShard(position, shard)) return [];
  const first = position * slotsPerCase(suite);
  const all = Array.from({ length: slotsPerCase(suite) }, (_, index) => ({
    slot: first + index,
    entry: index % suite.models.length,
  }));
  const own = testCase.saved ? all.filter(({ entry }) => suite.models[entry]?.name === testCase.saved?.model) : [];
  return own.length ? own : all;
}

export type Verdict = "pass" | "fail" | "inconclusive";

/** `low` and `high` are the 95% Wilson interval. The three are `null` where `of` is 0. */
export interface Metric {
  count: number;
  of: number;
  rate: number | null;
  low: number | null;
  high: number | null;
}

/** What the history of later runs needs of a run, kept so that its trials need not be read again. */
export interface Digest {
  verdict: Verdict;
  /** A hash of the tools. */
  schema: string;
  /** For each entry, a hash of what else decides its rates. A run of an earlier release has none. */
  settings?: Record<string, string>;
  /** It has the trials of another run, judged again. */
  isRejudged?: true;
  /** `--changed` left cases out of it. */
  isPartial?: true;
  models: { model: string; entries: string[]; metrics: Record<MetricName, Metric> }[];
}

/** A line in the list of runs. One that was killed has no digest. */
export interface RunEntry extends Pick<Run, "id" | "kind" | "startedAt" | "release" | "shard"> {
  name: string;
  digest?: Digest;
}

/** A model that answered for one of the suite's entries. */
export interface ServedModel {
  entry: number;
  provider: string | null;
  /** The name that its trials are counted under. */
  model: string;
}
