import { oneLine, printable } from "../../core/base/text.js";
import { cellOf, type Block, type Card, type Cell, type TrialFilter } from "../blocks.js";
import { hashOf } from "./page/address.js";

/** HTML that is safe as it stands. Anything else that goes into a template is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Part = Markup | string | number | false | undefined | Part[];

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

/** A name that may break only between its words, where its column is narrow. */
export function breakable(name: string): Part {
  return name.split(/(?<=[_/])(?=\w)/).map((word, index) => markup`${index > 0 && markup`<wbr>`}${word}`);
}

export function folded(label: string, body: Part): Markup {
  return markup`<details class="fold"><summary>${label}</summary>${body}</details>`;
}

function copyMarkup({ toCopy, isCopyFolded, trials }: Cell): Part {
  // The link takes the place of the command that prints the trial.
  if (!toCopy || trials?.trial) return false;
  const copyable = markup` <span class="copyable"><code>${toCopy}</code><button class="copy">Copy</button></span>`;
  return isCopyFolded ? folded("the line to paste", copyable) : copyable;
}

/** Of a list within a cell, so many are in view at first. */
const mostItems = 3;

function itemsMarkup(items: Cell[]): Markup {
  const lines = items.map((item) => markup`<div>${cellMarkup(item)}</div>`);
  if (lines.length <= mostItems + 1) return markup`${lines}`;
  return markup`${lines.slice(0, mostItems)}${folded(`the other ${lines.length - mostItems}`, lines.slice(mostItems))}`;
}

export function cellMarkup(given: string | Cell, isName = false): Markup {
  const cell = cellOf(given);
  const { text, aside, tone, trials, items } = cell;
  if (items) return itemsMarkup(items);
  const words = isName ? breakable(text) : trials?.trial ? text.replace(/:$/, "") : text;
  const toned = tone ? markup`<span class="${tone}">${words}</span>` : words;
  const said = trials ? markup`<a href="${linkTo(trials)}">${text ? toned : "open the conversation"}</a>` : toned;
  return markup`${said}${aside && markup` <small>${aside}</small>`}${copyMarkup(cell)}`;
}

function cardMarkup({ title, aside, fields }: Card, isOpen = false): Markup {
  const rows = fields.map(([label, value]) => markup`<dt>${label}<dd>${cellMarkup(value)}`);
  return markup`<details class="card"${isOpen && " open"}><summary><b>${title}</b><small>${aside}</small></summary><dl>${rows}</dl></details>`;
}

/** The first few are open. */
export function cardsMarkup(cards: Card[], open = 3): Markup[] {
  return cards.map((card, index) => cardMarkup(card, index < open));
}

/** It scrolls sideways where it is too wide, by keyboard too, and its frame then says so. */
export function scrolling(body: Part, kind = ""): Markup {
  return markup`<div class="frame"><div class="scroll ${kind}" tabindex="0">${body}</div></div>`;
}

export function table(head: Part[], rows: Markup[], kind = ""): Markup {
  const titles = head.map((title) => markup`<th scope="col">${title}</th>`);
  return scrolling(markup`<table><thead><tr>${titles}</tr></thead><tbody>${rows}</tbody></table>`, kind);
}

function blockMarkup(block: Block): Markup {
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
            markup`<tr><th scope="row">${cellMarkup(label, true)}</th>${cells.map((cell) => markup`<td>${cellMarkup(cell)}</td>`)}</tr>`,
        ),
      );
    case "card":
      return cardMarkup(block);
  }
}

export function blocks(...parts: Block[][]): Markup[] {
  return parts.flat().map(blockMarkup);
}
