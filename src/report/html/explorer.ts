/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />
import type { Entry, ShownMessage } from "./entries.js";

/** Runs in the browser. The page holds this function's source, so it may use nothing from outside itself. */
export async function explorer(): Promise<void> {
  const pageLength = 20;
  const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
  const [model, tool, kind] = ["model", "tool", "kind"].map(byId) as [
    HTMLSelectElement,
    HTMLSelectElement,
    HTMLSelectElement,
  ];
  const [search, list, more] = [byId<HTMLInputElement>("search"), byId("entries"), byId("more")];
  const entries: Entry[] = [];
  let matching: Entry[] = [];

  function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
  }

  function saidOf({ role, pieces, faults = [] }: ShownMessage): HTMLElement {
    const text = make("pre", "", ...pieces.map((piece, index) => (index % 2 ? make("mark", "", piece) : piece)));
    return make(
      "div",
      "said",
      make("small", "", role),
      make("div", "", text, ...faults.map((fault) => make("p", "bad", fault))),
    );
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
    const open = (): void =>
      row.append(
        make("p", "quiet", entry.about),
        ...entry.conversation.map(saidOf),
        saidOf({ role: "replay", pieces: [entry.replay] }),
      );
    row.addEventListener("toggle", open, { once: true });
    return row;
  }

  function showMore(): void {
    list.append(...matching.slice(list.children.length, list.children.length + pageLength).map(rowOf));
    more.hidden = list.children.length >= matching.length;
    byId("count").textContent = `${list.children.length} of ${matching.length.toLocaleString("en")} trials shown`;
  }

  function filter(): void {
    const words = search.value.toLowerCase();
    const passes = (select: HTMLSelectElement, values: string[]): boolean =>
      select.selectedIndex === 0 || values.includes(select.value);
    const says = ({ title, about, conversation }: Entry): boolean =>
      `${title} ${about}`.toLowerCase().includes(words) ||
      conversation.some(({ pieces }) => pieces.join("").toLowerCase().includes(words));
    matching = entries.filter(
      (entry) =>
        passes(model, [entry.model]) &&
        passes(tool, entry.tools) &&
        passes(kind, entry.kinds) &&
        (!words || says(entry)),
    );
    list.replaceChildren();
    showMore();
  }

  for (const pack of document.querySelectorAll("script.pack")) {
    const bytes = Uint8Array.from(atob(pack.textContent ?? ""), (character) => character.charCodeAt(0));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    entries.push(...((await new Response(unpacked).json()) as Entry[]));
    if (list.children.length === 0) filter();
  }
  const offer = (select: HTMLSelectElement, values: string[]): void =>
    [...new Set(values)].sort().forEach((value) => select.add(new Option(value, value)));
  offer(
    model,
    entries.map((entry) => entry.model),
  );
  offer(
    tool,
    entries.flatMap((entry) => entry.tools),
  );
  offer(
    kind,
    entries.flatMap((entry) => entry.kinds),
  );
  for (const control of [model, tool, kind, search]) control.addEventListener("input", filter);
  more.addEventListener("click", () => {
    const firstNew = list.children.length;
    showMore();
    list.children[firstNew]?.querySelector("summary")?.focus();
  });
  filter();
  list.removeAttribute("aria-busy");
}
