// What the page of a run and that of an audit have in common.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import script from "#page-script";
import type { Block } from "../blocks.js";
import { blocks, markup, Markup, type Part } from "./markup.js";
import type { Entry, Shared } from "./page/data.js";
import { style } from "./style.js";

const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;

/** A part of the page that the navigation leads to. */
export interface Chapter {
  id: string;
  label: string;
  body: Part;
}

export function chapter(id: string, title: string, explanation: string, body: Part): Chapter[] {
  return [
    { id, label: title.toLowerCase(), body: markup`<h2>${title}</h2><p class="quiet">${explanation}</p>${body}` },
  ];
}

/** Of blocks that start with their own heading. Where there are none, there is no chapter. */
export function chapterOf(id: string, own: Block[], label = id): Chapter[] {
  return own.length > 0 ? [{ id, label, body: blocks(own) }] : [];
}

/** A field that narrows the list. Without `choices`, it offers the values that the entries have. */
export function selectOf(id: string, label = id, choices: Record<string, string> = {}, none = "all"): Markup {
  const options = Object.entries(choices).map(([value, text]) => markup`<option value="${value}">${text}</option>`);
  return markup`<label>${label}<select id="${id}"><option value="">${none}</option>${options}</select></label>`;
}

/** The list that the script fills. */
export function explorerChapter(title: string, explanation: string, selects: Part[]): Chapter[] {
  const body = markup`<div class="filters">${selects}
<button id="clear">Clear</button><label>search<input id="search" type="search"></label></div><p id="scope"></p>
<p class="quiet"><span id="count" role="status"></span> <span id="unlisted"></span></p>
<div id="entries" aria-busy="true"></div><button id="more" hidden>Show more</button>`;
  return chapter("trials", title, explanation, body);
}

export interface Page {
  title: string;
  heading: string;
  byline: string;
  firstScreen: Markup;
  chapters: Chapter[];
  shared: Shared;
  entries: Iterable<Entry>;
}

/** In characters of JSON. */
const packSize = 4_000_000;

/** Gzipped JSON in base64, which keeps the file small and leaves nothing in it that could be markup. */
const packed = (json: string): string => gzipSync(json).toString("base64");

function* packsOf(entries: Iterable<Entry>): Generator<string> {
  let [pack, size]: [string[], number] = [[], 0];
  for (const entry of entries) {
    const json = JSON.stringify(entry);
    pack.push(json);
    if ((size += json.length) < packSize) continue;
    yield packed(`[${pack.join()}]`);
    [pack, size] = [[], 0];
  }
  if (pack.length > 0) yield packed(`[${pack.join()}]`);
}

/** One file that needs no network. Its policy lets no script run but its own. */
export function* documentOf({
  title,
  heading,
  byline,
  firstScreen,
  chapters,
  shared,
  entries,
}: Page): Generator<string> {
  yield markup`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${policy}"><title>${title}</title>
<style>${new Markup(style)}</style></head><body><header><h1>${heading}</h1><p class="quiet">${byline}</p></header>
<nav>${chapters.map(({ id, label }) => markup`<a href="#${id}">${label}</a>`)}</nav><main>${firstScreen}
${chapters.map(({ id, body }) => markup`<section id="${id}" class="chapter" tabindex="-1">${body}</section>\n`)}</main>`
    .text;
  yield `\n<script id="shared" type="text/plain">${packed(JSON.stringify(shared))}</script>`;
  for (const pack of packsOf(entries)) yield `\n<script class="pack" type="text/plain">${pack}</script>`;
  yield `\n<script>${script}</script></body></html>\n`;
}
