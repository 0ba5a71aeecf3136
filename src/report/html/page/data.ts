/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />
import type { ShownMessage } from "../../conversation/shown.js";

/** One trial, as the page's script gets it. */
export interface Entry {
  id: string;
  model: string;
  tools: string[];
  /** Their kinds. */
  faults: string[];
  /** Places in the summary, from 1. */
  findings: number[];
  constraint?: number;
  /** `worse` than in the baseline, with each test in which it is, or `better`. A trial can be both. */
  since: string[];
  title: string;
  prompt: string;
  about: string;
  conversation: ShownMessage[];
}

/** What all the entries have in common. */
export interface Shared {
  runId: string;
  system: ShownMessage[];
  /** `ID` stands for that of a trial or a run. */
  commands: Record<"show" | "replay" | "report", string>;
  earlierRuns: string[];
  /** Their titles. */
  findings: string[];
  constraints: string[];
  servedBy: [entry: string, model: string][];
}

export async function unpack<Value>(script: Element): Promise<Value> {
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(json).json()) as Value;
}

/** A database's path may hold "ID" too, and comes last. */
export function commandFor(template: string, id: string): string {
  return template.replace(/ ID( --out ID)?/, (words) => words.replaceAll("ID", id));
}
