import type { Block } from "../blocks.js";
import { blockMarkup, markup, Markup } from "./markup.js";
import { style } from "./style.js";

/** A page with no script. */
export function staticPage(title: string, blocks: Block[]): string {
  return markup`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"><title>${title}</title>
<style>${new Markup(style)}</style></head><body><h1>${title}</h1><main>${blocks.map(blockMarkup)}</main></body></html>
`.text;
}
