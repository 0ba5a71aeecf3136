import { oneLine, printable } from "../core/base/text.js";
import { cellOf, section, type Block, type Cell } from "./blocks.js";
import { furtherFindingsNote, endPart, findingCards, mainPart, restPart, titleOf } from "./outline.js";
import type { Report } from "./report.js";

/** A zero-width space keeps GitHub from making a link or a mention, which no backslash does. */
function escaped(text: string, most = 700): string {
  return oneLine(text, most)
    .replace(/[\\`*[\]|~$]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d+)[.)]/g, "\\$&")
    .replace(/[&<>]/g, (character) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[character]};`)
    .replace(/(?<!&\w*)#|@|:(?=\/\/)|\bwww(?=\.)/g, "$&&#8203;");
}

/** Nothing is escaped in it, so it can be copied. A bar would end a table's cell even there, so such a text is left as prose. */
function codeSpan(text: string): string {
  return /[`|\n]/.test(text) ? escaped(text, Infinity) : `\`${printable(text)}\``;
}

function cellText(cell: string | Cell, most?: number): string {
  const { text, aside, tone, toCopy, isUncut } = cellOf(cell);
  const words = escaped(text, isUncut ? Infinity : most);
  const said = tone === "bad" && text ? `**${words}**` : words;
  return [said, aside && `(${escaped(aside)})`, toCopy && codeSpan(toCopy)].filter(Boolean).join(" ");
}

function render(block: Block): string {
  const row = (cells: (string | Cell)[]): string => `| ${cells.map((cell) => cellText(cell)).join(" | ")} |`;
  switch (block.type) {
    case "heading":
      return `### ${escaped(block.text)}`;
    case "paragraph":
      return escaped(block.text);
    case "list":
      return block.items.map((item) => `- ${cellText(item)}`).join("\n");
    case "table":
      return [row(block.head), `|${" --- |".repeat(block.head.length)}`, ...block.rows.map(row)].join("\n");
    case "card": {
      const fields = block.fields.map(([label, value]) => `- ${label}: ${cellText(value, 400)}`);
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

/** A comment on a pull request holds 65,536 characters. */
const mostFindings = 25;

/** For a job summary or a pull request. */
export function markdown(report: Report): string[] {
  const { summary, commands } = report;
  const room = { models: 30, lines: 10, findings: 5 };
  const further = [
    ...findingCards(summary, commands, {}, room.findings, mostFindings),
    ...furtherFindingsNote(mostFindings, summary),
  ];
  const shown = [...mainPart(report, room), ...endPart(summary, commands, 30)];
  const folded = [...section("Further findings", further), ...restPart(summary, commands)];
  return [markdownOf(`${titleOf(summary)}: ${summary.verdict}`, shown, folded)];
}
