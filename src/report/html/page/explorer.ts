import type { TrialFilter } from "../../blocks.js";
import { filterIn, hashOf } from "./address.js";
import { unpack, type Entry, type Shared } from "./data.js";
import { byId, trialList, type TrialList } from "./list.js";
import { copy } from "./rows.js";

/** Each has the ID of its part of the filter. */
export function fields(): (HTMLInputElement | HTMLSelectElement)[] {
  return [...document.querySelectorAll<HTMLInputElement | HTMLSelectElement>(".filters select, .filters input")];
}

export function addOptions(entries: Entry[], { servedBy }: Shared): void {
  const choices = {
    model: servedBy.map(([, model]) => model),
    tool: entries.flatMap(({ tools }) => tools),
    fault: entries.flatMap(({ faults }) => faults),
  };
  for (const [id, values] of Object.entries(choices))
    for (const value of [...new Set(values)].filter(Boolean).sort())
      byId<HTMLSelectElement>(id).add(new Option(value, value));
}

/** The address is all the state that there is. This makes the page agree with it. */
export function followAddress(list: TrialList, anew = false): void {
  const filter = filterIn(location.hash);
  for (const field of fields()) {
    const value = filter[field.id as keyof TrialFilter] ?? "";
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
      field.add(new Option(value, value));
    if (field.value !== value) field.value = value;
  }
  list.show(filter, anew);
}

export function moveTo(element: HTMLElement): void {
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

/** Takes the reader to the open trial, or else to the list. */
export function revealTrials(): void {
  moveTo(document.querySelector<HTMLElement>("#entries details[open] summary") ?? byId("trials"));
}

export function listen(list: TrialList): void {
  function go(filter: TrialFilter, how: "pushState" | "replaceState" = "pushState"): void {
    if (hashOf(filter) !== location.hash) history[how](null, "", hashOf(filter));
    followAddress(list);
  }

  for (const field of fields())
    field.addEventListener("input", () => {
      const filter = filterIn(location.hash);
      // A search is one step back, however many keys it took.
      const how = field.id === "search" && filter.search ? "replaceState" : "pushState";
      go({ ...filter, [field.id]: field.value, trial: "", run: "" }, how);
    });

  document.addEventListener("click", (event) => {
    const target = event.target as Element;
    const hash = target.closest("a")?.getAttribute("href");
    const row = target.closest("#entries summary")?.parentElement as HTMLDetailsElement | undefined;
    if (target.matches("button.copy")) void copy(target);
    if (event.ctrlKey || event.metaKey || !(hash || row)) return;
    event.preventDefault();
    if (row) go({ ...filterIn(location.hash), trial: row.open ? "" : row.dataset.trial });
    // A link to a section leaves the filters in the address.
    else if (hash && !hash.includes("=")) moveTo(byId(hash.slice(1)));
    else if (hash) {
      go(filterIn(hash));
      revealTrials();
    }
  });

  byId("clear").addEventListener("click", () => go({}));
  byId("more").addEventListener("click", () => {
    const firstNew = byId("entries").children.length;
    list.showMore();
    byId("entries").children[firstNew]?.querySelector("summary")?.focus();
  });
  addEventListener("popstate", () => {
    followAddress(list);
    if (filterIn(location.hash).trial) revealTrials();
  });
}

export async function explorer(): Promise<void> {
  const shared = await unpack<Shared>(byId("shared"));
  const entries: Entry[] = [];
  const list = trialList(entries, shared);
  listen(list);
  for (const pack of document.querySelectorAll("script.pack")) {
    const isFirst = entries.length === 0;
    entries.push(...(await unpack<Entry[]>(pack)));
    // The first page is shown while the other packs are still being read.
    if (isFirst) list.show(filterIn(location.hash), true);
  }
  addOptions(entries, shared);
  followAddress(list, true);
  if (location.hash.includes("=")) revealTrials();
  byId("entries").removeAttribute("aria-busy");
}
