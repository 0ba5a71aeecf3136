import type { ShownMessage } from "../../conversation/shown.js";
import { commandFor, type Entry, type Shared } from "./data.js";

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function copyable(text: string): HTMLElement {
  return make("span", "copyable", make("code", "", text), make("button", "copy", "Copy"));
}

/** Where the browser keeps the clipboard from a page, the text is left selected for the user to copy. */
export async function copy(button: Element): Promise<void> {
  const code = button.previousElementSibling as Element;
  for (const other of document.querySelectorAll("button.copy")) other.textContent = "Copy";
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    button.textContent = "Selected";
  }
}

export function messageOf({ role, pieces, faults = [] }: ShownMessage): HTMLElement {
  const text = make("pre", "", ...pieces.map(([piece, mark]) => (mark ? make(mark, "", piece) : piece)));
  const body = make("div", "", text, ...faults.map((fault) => make("p", "bad", fault)));
  return make("div", "said", make("small", "", role), body);
}

export function rowOf({ id, faults, since, title, model, prompt }: Entry): HTMLElement {
  const tags = [
    ...faults.map((kind) => make("span", "tag", kind)),
    ...(since.includes("worse") ? [make("span", "tag since", "new")] : []),
    ...(since.includes("better") ? [make("span", "tag since", "better")] : []),
  ];
  const facts = [make("code", "", title), make("small", "", model), make("small", "", id)];
  const row = make("details", "", make("summary", "", ...tags, ...facts, make("span", "prompt quiet", prompt)));
  row.dataset.trial = id;
  return row;
}

export function bodyOf({ id, about, conversation }: Entry, { system, commands }: Shared): HTMLElement[] {
  const ways = [commands.show, commands.replay].map((template) => copyable(commandFor(template, id)));
  return [make("p", "quiet", about), ...[...system, ...conversation].map(messageOf), make("p", "", ...ways)];
}
