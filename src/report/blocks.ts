export type Tone = "good" | "bad" | "doubt" | "quiet";

export interface Cell {
  text: string;
  /** Said after the text, more quietly. */
  aside?: string;
  tone?: Tone;
  /** Said last, and never cut short, since the reader copies it: a command, or a line for the suite. */
  toCopy?: string;
  /** The trials that it is about. Only the page can lead to them. */
  trials?: TrialFilter;
}

/** Which trials the page lists. Its address holds these. `finding` and `constraint` are places in the summary, from 1. */
export type TrialFilter = Partial<
  Record<"model" | "tool" | "fault" | "since" | "search" | "finding" | "constraint" | "run" | "trial", string>
>;

export type Field = [label: string, value: string | Cell];

/**
 * A report as plain data. What it says is decided once, and the terminal and Markdown only lay it out.
 * Every string is raw text, which the format escapes.
 */
export type Block =
  | { type: "heading"; text: string; tone?: Tone }
  | { type: "paragraph"; text: string; tone?: Tone }
  | { type: "list"; items: (string | Cell)[] }
  | { type: "table"; head: string[]; rows: (string | Cell)[][] }
  /** A titled record, such as one failure. */
  | { type: "card"; title: string; aside?: string; tone?: Tone; fields: Field[] };

export function heading(text: string, tone?: Tone): Block {
  return { type: "heading", text, tone };
}

export function paragraph(text: string, tone?: Tone): Block {
  return { type: "paragraph", text, tone };
}

export function list(items: (string | Cell)[]): Block[] {
  return items.length ? [{ type: "list", items }] : [];
}

/** Nothing where there is nothing to put under the heading. */
export function section(title: string, blocks: Block[]): Block[] {
  return blocks.length ? [heading(title), ...blocks] : [];
}

/** The first few, and a line for the rest. */
export function atMost<Item>(most: number, items: Item[]): (Item | string)[] {
  return items.length > most + 1 ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

export function cellOf(cell: string | Cell): Cell {
  return typeof cell === "string" ? { text: cell } : cell;
}
