import type { Finding } from "../finding.js";
import type { Level } from "../level.js";
import type { Rows } from "../world.js";

export interface HuntFailure extends Finding {
  model: string;
  prompt: string;
  /** What is still hard about the prompt once it is shrunk, such as "a tab in /body". */
  trigger: string | null;
  /** The only tools that were sent, where the others proved not to matter. */
  offered: string[] | null;
  /** Of a task: the level at which it was found, and the rows that are left once it is shrunk. */
  level: Level | null;
  rows: Rows | null;
  
  /** In how many of `tries` further tries of this prompt it came back. */
  recurred: number;
  tries: number;
  flaky: boolean;
  trial: string;
}

export interface HuntResult {
  runId: string;
  requests: number;
  failures: HuntFailure[];
  problems: string[];
  /** The models whose hunt ended before its budget, since the tools allow no further case. */
  exhausted: string[];
}

