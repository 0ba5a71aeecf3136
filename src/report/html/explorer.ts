/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />
import type { Entry, ShownMessage } from "./entries.js";

/** Runs in the browser. The page holds this function's source, so it may use nothing from outside itself. */
export async function explorer(): Promise<void> {
  const pageLength = 20;
  const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
  const filters: { select: HTMLSelectElement; valuesOf(entry: Entry): string[] }[] = [
    { select: byId("model"), valuesOf: (entry) => [entry.model] },
    { select: byId("tool"), valuesOf: (entry) => entry.tools },
    { select: byId("kind"), valuesOf: (entry) => entry.kinds },
  ];
  const search = byId<HTMLInputElement>("search");
  const list = byId("entries");
  const more = byId("more");
  const entries: Entry[] = [];
  let matching: Entry[] = [];

  function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
  }

  function messageOf({ role, pieces, faults = [] }: ShownMessage): HTMLElement {
    // Every second piece is one to highlight.
    const text = make("pre", "", ...pieces.map((piece, index) => (index % 2 ? make("mark", "", piece) : piece)));
    const body = make("div", "", text, ...faults.map((fault) => make("p", "bad", fault)));
    return make("div", "said", make("small", "", role), body);
  }

  function rowOf(entry: Entry): HTMLElement {
    const tags = entry.kinds.map((name) => make("span", name.startsWith("slip") ? "tag slip" : "tag", name));
    const head = make(
      "summary",
      "",
      ...tags,
      make("code", "", entry.title),
      make("small", "", entry.model),
      make("span", "prompt quiet", entry.prompt),
    );
    const row = make("details", "", head);
    const addConversation = (): void =>
      row.append(
        make("p", "quiet", entry.about),
        ...entry.conversation.map(messageOf),
        messageOf({ role: "replay", pieces: [entry.replay] }),
      );
    row.addEventListener("toggle", addConversation, { once: true });
    return row;
  }

  function showMore(): void {
    list.append(...matching.slice(list.children.length, list.children.length + pageLength).map(rowOf));
    more.hidden = list.children.length >= matching.length;
    byId("count").textContent = `${list.children.length} of ${matching.length.toLocaleString("en")} trials shown`;
  }

  function filter(): void {
    const words = search.value.toLowerCase();
    const isSelected = (entry: Entry): boolean =>
      filters.every(({ select, valuesOf }) => select.selectedIndex === 0 || valuesOf(entry).includes(select.value));
    const hasWords = ({ title, about, conversation }: Entry): boolean =>
      `${title} ${about}`.toLowerCase().includes(words) ||
      conversation.some(({ pieces }) => pieces.join("").toLowerCase().includes(words));
    matching = entries.filter((entry) => isSelected(entry) && (!words || hasWords(entry)));
    list.replaceChildren();
    showMore();
  }

  async function unpack(base64: string): Promise<Entry[]> {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return (await new Response(json).json()) as Entry[];
  }

  for (const pack of document.querySelectorAll("script.pack")) {
    entries.push(...(await unpack(pack.textContent)));
    // The first page is shown while the other packs are still being read.
    if (list.children.length === 0) filter();
  }
  for (const { select, valuesOf } of filters) {
    const values = [...new Set(entries.flatMap(valuesOf))].sort();
    for (const value of values) select.add(new Option(value, value));
    select.addEventListener("input", filter);
  }
  search.addEventListener("input", filter);
  more.addEventListener("click", () => {
    const firstNew = list.children.length;
    showMore();
    list.children[firstNew]?.querySelector("summary")?.focus();
  });
  filter();
  list.removeAttribute("aria-busy");
}
