import { shellWord } from "../core/base/text.js";

/** How a report refers to the command line. */
export interface Commands {
  /** The database, where it is not the default one. */
  db?: string;
}

export function command(words: string, { db }: Commands): string {
  return `miscall ${words}${db === undefined ? "" : ` --db ${shellWord(db)}`}`;
}
