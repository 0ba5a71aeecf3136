/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />
import type { Facet, Tone } from "../../blocks.js";
import type { Departure, ShownBaseline, ShownMessage } from "../../conversation/shown.js";

/** One row of the list, as the page's script gets it: a trial of a run, or a conversation of an audit. */
export interface Entry {
  id: string;
  /** The values by which a filter finds it. */
  facets: Partial<Record<Facet, string[]>>;
  /** It is listed only where the filter asks for such. */
  isClean: boolean;
  tags: [text: string, tone: Tone][];
  title: string;
  /** Said beside the title. */
  asides: string[];
  prompt: string;
  about: string;
  conversation: ShownMessage[];
  /** Of a task: what a careful model does. */
  right?: string;
  departure?: Departure;
  /** Of a flipped case. */
  baseline?: ShownBaseline;
}

/** What all the entries have in common. */
export interface Shared {
  /** What an entry is called. */
  noun: string;
  /** For a facet whose values are places from 1: what the list is then of. */
  scopes: Partial<Record<Facet, string[]>>;
  system: ShownMessage[];
  /** What can be done with an entry. `ID` stands for its own. The first prints it. */
  commands: string[];
  servedBy: [entry: string, model: string][];
  /** Of a run. `ID` in the command stands for that of an earlier one, whose page it writes. */
  history?: { runId: string; earlierRuns: string[]; command: string };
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
