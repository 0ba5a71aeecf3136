import type { Step } from "./task.js";

/** The user's own backend: a module by its path from the suite, or the command of an MCP server. */
export type BackendSetting = ({ module: string } | { command: string[] }) & {
  /** Values may hold `${VARIABLE}`. */
  env?: Record<string, string>;
  /** Seconds for one call. */
  timeout?: number;
  /** How many may be open at once. */
  concurrency?: number;
};

/** How the backend differs from the world, as a task's own steps show. */
export interface BackendDifference {
  /** It has no value that only one task has, so that the tasks with one cause are counted together. */
  cause: string;
  /** The step that shows it, with what the world has it return, and what the backend gave. */
  step?: Step;
  expected?: string;
  got: string;
}

/** What came of playing each task's steps on the backend, before any model. */
export interface Rehearsal {
  tasks: number;
  /** The tools that failed there for some step, and worked for none. */
  neverWorked: string[];
  /** The commonest cause first. The rest of each entry is that of its first case. */
  leftOut: (BackendDifference & { cases: string[] })[];
}

export function tasksLeftOut({ leftOut }: Rehearsal): number {
  return leftOut.flatMap(({ cases }) => cases).length;
}
