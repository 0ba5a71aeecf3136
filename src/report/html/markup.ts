import { oneLine, printable } from "../../core/base/text.js";
import { cellOf, type Block, type Cell, type TrialFilter } from "../blocks.js";
import { hashOf } from "./page/address.js";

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

/** The address of these trials. The page has names as `oneLine` writes them. */
export function linkTo(filter: TrialFilter): string {
  return hashOf(Object.fromEntries(Object.entries(filter).map(([key, value]) => [key, oneLine(value)])));
}

function cellMarkup(cell: string | Cell): Markup {
  const { text, aside, tone, toCopy, trials } = cellOf(cell);
  const toned = tone ? markup`<span class="${tone}">${text}</span>` : text;
  const said = trials ? markup`<a href="${linkTo(trials)}">${text ? toned : "open"}</a>` : toned;
  const copyable =
    toCopy && markup` <span class="copyable"><code>${toCopy}</code><button class="copy">Copy</button></span>`;
  return markup`${said}${aside && markup` <small>${aside}</small>`}${copyable}`;
}

export function cardMarkup({ title, aside, fields }: Extract<Block, { type: "card" }>, isOpen = false): Markup {
  const rows = fields.map(([label, value]) => markup`<dt>${label}<dd>${cellMarkup(value)}`);
  return markup`<details${isOpen && " open"}><summary><b>${title}</b><small>${aside}</small></summary><dl>${rows}</dl></details>`;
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
      return markup`<ul>${block.items.map((item) => markup`<li>${cellMarkup(item)}</li>`)}</ul>`;
    case "table":
      return table(
        block.head,
        block.rows.map(
          ([label = "", ...cells]) =>
            markup`<tr><th scope="row">${cellMarkup(label)}</th>${cells.map((cell) => markup`<td>${cellMarkup(cell)}</td>`)}</tr>`,
        ),
      );
    case "card":
      return cardMarkup(block);
  }
}
