import { oneLine } from "../core/base/text.js";
import { cellOf, type Block, type Cell } from "./blocks.js";
import { outlineOf, titleOf } from "./outline.js";
import type { Report } from "./report.js";

/** A zero-width space keeps GitHub from making a link or a mention, which no backslash does. */
function escaped(text: string, most = 700): string {
  return oneLine(text, most)
    .replace(/[\\`*[\]|~$]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d+)[.)]/g, "\\$&")
    .replace(/[&<>]/g, (character) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[character]};`)
    .replace(/(?<!&\w*)#|@|:(?=\/\/)|\bwww(?=\.)/g, "$&&#8203;");
}

function cellText(cell: string | Cell): string {
  const { text, aside, tone } = cellOf(cell);
  return `${tone === "bad" && text ? `**${escaped(text)}**` : escaped(text)}${aside ? ` (${escaped(aside)})` : ""}`;
}

function render(block: Block): string {
  const row = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  switch (block.type) {
    case "heading":
      return `### ${escaped(block.text)}`;
    case "paragraph":
      return escaped(block.text);
    case "list":
      return block.items.map((item) => `- ${escaped(item)}`).join("\n");
    case "table":
      return [block.head.map(cellText), block.head.map(() => "---"), ...block.rows.map((cells) => cells.map(cellText))]
        .map(row)
        .join("\n");
    case "card": {
      const fields = block.fields.map(([label, value]) => `- ${label}: ${escaped(value, 400)}`);
      return [cellText({ text: block.title, aside: block.aside, tone: "bad" }), "", ...fields].join("\n");
    }
  }
}

/** `folded` is shown only to a reader who opens it. */
export function markdownOf(title: string, blocks: Block[], folded: Block[]): string {
  const details =
    folded.length > 0
      ? ["<details><summary>All figures and failures</summary>", ...folded.map(render), "</details>"]
      : [];
  return `${[`## ${escaped(title)}`, ...blocks.map(render), ...details].join("\n\n")}\n`;
}

/** For a job summary or a pull request. */
export function markdown({ summary, commands }: Report): string[] {
  const { verdict, numbers, details } = outlineOf(summary, commands);
  return [markdownOf(titleOf(summary), [...verdict, ...numbers], details)];
}
