export type Tone = "good" | "bad" | "doubt" | "quiet";

export interface Cell {
  text: string;
  /** Said after the text, more quietly. */
  aside?: string;
  tone?: Tone;
}

/**
 * A report as plain data. What it says is decided once, and the terminal and Markdown only lay it out.
 * Every string is raw text, which the format escapes.
 */
export type Block =
  | { type: "heading"; text: string; tone?: Tone }
  | { type: "paragraph"; text: string; tone?: Tone }
  | { type: "list"; items: string[] }
  | { type: "table"; head: string[]; rows: (string | Cell)[][] }
  /** A titled record, such as one failure. */
  | { type: "card"; title: string; aside?: string; tone?: Tone; fields: [label: string, value: string][] };

export function heading(text: string, tone?: Tone): Block {
  return { type: "heading", text, tone };
}

export function paragraph(text: string, tone?: Tone): Block {
  return { type: "paragraph", text, tone };
}

export function list(items: string[]): Block[] {
  return items.length ? [{ type: "list", items }] : [];
}

/** Nothing where there is nothing to put under the heading. */
export function section(title: string, blocks: Block[]): Block[] {
  return blocks.length ? [heading(title), ...blocks] : [];
}

/** The first few, and a line for the rest. */
export function atMost(most: number, items: string[]): string[] {
  return items.length > most + 1 ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

export function cellOf(cell: string | Cell): Cell {
  return typeof cell === "string" ? { text: cell } : cell;
}
