import { shellWord } from "../core/base/text.js";
import type { Cell } from "./blocks.js";

/** How a report refers to the command line. */
export interface Commands {
  /** The database, where it is not the default one. */
  db?: string;
}

export function command(words: string, { db }: Commands): string {
  return `miscall ${words}${db === undefined ? "" : ` --db ${shellWord(db)}`}`;
}

/** Leads to one trial: by a link on the page, and elsewhere by the command that prints it. */
export function pointerTo(trial: string, commands: Commands, text = ""): Cell {
  return { text, toCopy: command(`show ${trial}`, commands), trials: { trial } };
}
