import { printable } from "../../core/base/text.js";
import { cellOf, type Block, type Cell } from "../blocks.js";

/** HTML that is safe as it stands. Anything else that goes into a template is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(written).join("");
  return part === false || part === undefined
    ? ""
    : printable(String(part)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(template.map((text, index) => text + written(parts[index])).join(""));
}

function cellMarkup(cell: string | Cell): Markup {
  const { text, aside, tone } = cellOf(cell);
  return markup`<span class="${tone}">${text}</span>${aside && markup` <small>${aside}</small>`}`;
}

/** It scrolls sideways where it is too wide, by keyboard too. */
export function table(head: Part[], rows: Markup[], kind = ""): Markup {
  const titles = head.map((title) => markup`<th scope="col">${title}</th>`);
  return markup`<div class="scroll ${kind}" tabindex="0"><table><thead><tr>${titles}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

export function blockMarkup(block: Block): Markup {
  switch (block.type) {
    case "heading":
      return markup`<h2>${block.text}</h2>`;
    case "paragraph":
      return markup`<p class="${block.tone}">${block.text}</p>`;
    case "list":
      return markup`<ul>${block.items.map((item) => markup`<li>${item}</li>`)}</ul>`;
    case "table":
      return table(
        block.head,
        block.rows.map(
          ([label = "", ...cells]) =>
            markup`<tr><th scope="row">${cellMarkup(label)}</th>${cells.map((cell) => markup`<td>${cellMarkup(cell)}</td>`)}</tr>`,
        ),
      );
    case "card": {
      const fields = block.fields.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`);
      return markup`<details><summary>${cellMarkup({ text: block.title, aside: block.aside })}</summary><dl>${fields}</dl></details>`;
    }
  }
}
