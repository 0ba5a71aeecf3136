export type Tone = "good" | "bad" | "doubt" | "quiet";

export interface Cell {
  text: string;
  /** Said after the text, more quietly. */
  aside?: string;
  tone?: Tone;
  /** Said last, and never cut short, since the reader copies it: a command, or a line for the suite. */
  toCopy?: string;
  /** The page folds what is to be copied, since few readers want it. */
  isCopyFolded?: true;
  /** No format cuts its text short. */
  isUncut?: true;
  /** The trials that it is about. Only the page can lead to them. */
  trials?: TrialFilter;
  /** All that the text sums up. Only the page has room for it. */
  items?: Cell[];
}

/** What the page can narrow its list by. `finding`, `suspect`, `error`, `constraint` and `rule` are places in the result, from 1. */
export const facets = [
  "model",
  "tool",
  "fault",
  "kind",
  "since",
  "level",
  "place",
  "pair",
  "finding",
  "suspect",
  "error",
  "constraint",
  "rule",
] as const;
export type Facet = (typeof facets)[number];

/**
 * What the page shows. Its address holds this. `trial` has the IDs of the open rows, with commas between, and `at` the
 * message at which the last of them opens. With `clean`, trials without a fault are listed too.
 */
export type TrialFilter = Partial<Record<Facet | "search" | "clean" | "run" | "trial" | "at" | "section", string>>;

export type Field = [label: string, value: string | Cell];

/** A titled record, such as one failure. */
export interface Card {
  type: "card";
  title: string;
  aside?: string;
  tone?: Tone;
  fields: Field[];
}

/**
 * A report as plain data. What it says is decided once, and the terminal and Markdown only lay it out.
 * Every string is raw text, which the format escapes.
 */
export type Block =
  | { type: "heading"; text: string; tone?: Tone }
  | { type: "paragraph"; text: string; tone?: Tone }
  | { type: "list"; items: (string | Cell)[] }
  | { type: "table"; head: string[]; rows: (string | Cell)[][] }
  | Card;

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
