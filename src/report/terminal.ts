import Table from "cli-table3";
import picocolors from "picocolors";
import { oneLine, printable } from "../core/base/text.js";
import { cellOf, type Block, type Cell, type Tone } from "./blocks.js";

export interface Screen {
  color: boolean;
  width: number;
}

const borderless = Object.fromEntries(
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle"
    .split(" ")
    .map((part) => [part, ""]),
);

/** Breaks a long name after a separator. */
function wrapped(text: string, width: number): string {
  const lines: string[] = [];
  let line = "";
  for (const piece of text.split(/(?<=[/ :])|(?=@)/)) {
    if (line && line.length + piece.length > width) {
      lines.push(line.trim());
      line = "";
    }
    line += piece;
  }
  return [...lines, line.trim()].join("\n");
}

function fitsIn(width: number, text: string): boolean {
  // eslint-disable-next-line no-control-regex -- colours take no room
  return text.split("\n").every((line) => line.replace(/\x1b\[\d+m/g, "").length <= width);
}

/** A heading stands directly above what it heads. Other blocks have a blank line between them. */
function gapBetween(previous: Block | undefined, block: Block): string {
  if (!previous) return "";
  return previous.type === "heading" && block.type !== "heading" ? "\n" : "\n\n";
}

export function renderTerminal(blocks: Block[], { color, width }: Screen): string {
  const colors = picocolors.createColors(color);
  const tones = { good: colors.green, bad: colors.red, doubt: colors.yellow, quiet: colors.dim };
  const toned = (text: string, tone?: Tone): string => (tone ? tones[tone](text) : text);
  const cellText = (cell: string | Cell, most?: number): string => {
    const { text, aside, tone, toCopy, isUncut } = cellOf(cell);
    const parts = [
      text && toned(oneLine(text, isUncut ? Infinity : most), tone),
      aside && colors.dim(oneLine(aside)),
      toCopy && printable(toCopy),
    ];
    return parts.filter(Boolean).join("  ");
  };

  function table(head: string[], rows: (string | Cell)[][]): string {
    const drawn = new Table({
      chars: borderless,
      style: { head: [], border: [], "padding-left": 2, "padding-right": 1 },
    });
    if (head.some(Boolean)) drawn.push(head.map((title) => wrapped(oneLine(title), 28).replace(/.+/g, colors.bold)));
    drawn.push(...rows.map((row) => row.map((cell) => cellText(cell))));
    const text = drawn.toString().replace(/ +$/gm, "");
    const hasColumnPerModel = head.length > 2 && head[0] === "";
    if (!hasColumnPerModel || fitsIn(width, text)) return text;
    // The table is cut in two, and each part keeps the labels in the first column.
    const half = Math.ceil((head.length + 1) / 2);
    const left = <T>(row: T[]): T[] => row.slice(0, half);
    const right = <T>(row: T[]): T[] => [...row.slice(0, 1), ...row.slice(half)];
    return `${table(left(head), rows.map(left))}\n\n${table(right(head), rows.map(right))}`;
  }

  function render(block: Block): string {
    switch (block.type) {
      case "heading":
        return colors.bold(toned(oneLine(block.text), block.tone));
      case "paragraph":
        return toned(printable(block.text), block.tone).replace(/^/gm, "  ");
      case "list":
        return block.items.map((item) => `  - ${cellText(item, 700)}`).join("\n");
      case "table":
        return table(block.head, block.rows);
      case "card": {
        const labelWidth = Math.max(...block.fields.map(([label]) => label.length));
        const fields = block.fields.map(
          ([label, value]) => `    ${colors.dim(label.padEnd(labelWidth))}  ${cellText(value, 400)}`,
        );
        return [`  ${cellText({ text: block.title, aside: block.aside, tone: block.tone })}`, ...fields].join("\n");
      }
    }
  }

  const texts = blocks.map((block, index) => gapBetween(blocks[index - 1], block) + render(block));
  return `${texts.join("")}\n`;
}

const mostLines = 60;

/** The report in the first of the rooms in which it keeps to a screenful of lines, or else in the last. */
export function fittedTerminal<Room>(rooms: Room[], blocksFor: (room: Room) => Block[], screen: Screen): string {
  let text = "";
  for (const room of rooms) {
    text = renderTerminal(blocksFor(room), screen);
    if (text.split("\n").length <= mostLines) break;
  }
  return text;
}
