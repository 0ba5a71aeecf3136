import type { Rows } from "../../core/domain/world.js";

/** What a backend is opened with. */
export interface Opening {
  rows: Rows;
  now: string;
}

/** One form of backend, for one trial. A step throws where the backend breaks down, with words that follow its name. */
export interface Driver {
  /** Ends once it runs, and before it has done anything. */
  load(): Promise<void>;
  open(opening: Opening): Promise<void>;
  /** The arguments are JSON text. A tool's own error is a result like any other. */
  call(name: string, values: string): Promise<string>;
  check(): Promise<string[]>;
  close(): Promise<void>;
  /** Leaves nothing running, whatever state it is in. */
  kill(): Promise<void>;
}

/** A tool's own error, as the model is shown it. */
export function errorResult(message: string): string {
  return JSON.stringify({ error: message || "The call failed." });
}

/** A check that gives `false`, say, must not be taken to have found nothing. */
export function sentencesIn(found: unknown): string[] {
  const sentences = [found ?? []].flat();
  if (sentences.every((own) => typeof own === "string")) return sentences.filter((own) => own.trim() !== "");
  throw new Error("has a check that must give a list of sentences, one for each broken invariant");
}
