import type { Facet, TrialFilter } from "../../blocks.js";
import { filterIn, hashOf, openIn } from "./address.js";
import { unpack, type Entry, type Shared } from "./data.js";
import { byId, copy } from "./elements.js";
import { trialList, type TrialList } from "./list.js";

/** Each has the ID of its part of the filter. */
function fields(): (HTMLInputElement | HTMLSelectElement)[] {
  return [...document.querySelectorAll<HTMLInputElement | HTMLSelectElement>(".filters select, .filters input")];
}

/** A field that comes with no choices gets the values that the entries have. */
function addOptions(entries: Entry[], { servedBy }: Shared): void {
  for (const field of fields()) {
    if (!(field instanceof HTMLSelectElement) || field.length > 1) continue;
    const values =
      field.id === "model"
        ? servedBy.map(([, model]) => model)
        : entries.flatMap(({ facets }) => facets[field.id as Facet] ?? []);
    for (const value of [...new Set(values)].filter(Boolean).sort()) field.add(new Option(value, value));
  }
}

/** The address is all the state that there is. This makes the page agree with it. */
function followAddress(list: TrialList, anew = false): void {
  const filter = filterIn(location.hash);
  for (const field of fields()) {
    const value = filter[field.id as keyof TrialFilter] ?? "";
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
      field.add(new Option(value, value));
    if (field.value !== value) field.value = value;
  }
  list.show(filter, anew);
}

function moveTo(element: HTMLElement): void {
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

/** Takes the reader to what the address names: a section, the turn of the row that was opened last, or else the list. */
function reveal(): void {
  const filter = filterIn(location.hash);
  const section = document.getElementById(filter.section ?? "");
  const row = document.querySelector(`#entries > [data-trial="${CSS.escape(openIn(filter).at(-1) ?? "")}"]`);
  moveTo(section ?? row?.querySelector("summary") ?? byId("trials"));
  if (!section) row?.querySelector(".opens-here")?.scrollIntoView({ block: "nearest" });
}

/** The address with one row opened or closed. The others stay as they are, so that nothing above it moves. */
function toggled({ dataset: { trial: id = "" }, open }: HTMLDetailsElement): TrialFilter {
  const filter = filterIn(location.hash);
  const others = openIn(filter).filter((own) => own !== id);
  return { ...filter, trial: (open ? others : [...others, id]).join(), at: "", section: "" };
}

/** The state of each step in the history that this page has been at. The browser knows where that was scrolled to. */
const visited = "visited";

function listen(list: TrialList): void {
  function go(filter: TrialFilter, how: "pushState" | "replaceState" = "pushState"): void {
    if (hashOf(filter) !== location.hash) history[how](visited, "", hashOf(filter));
    followAddress(list);
  }

  for (const field of fields())
    field.addEventListener("input", () => {
      const filter = filterIn(location.hash);
      // A search is one step back, however many keys it took.
      const how = field.id === "search" && filter.search ? "replaceState" : "pushState";
      go({ ...filter, [field.id]: field.value, trial: "", at: "", run: "", section: "" }, how);
    });

  document.addEventListener("click", (event) => {
    const target = event.target as Element;
    const hash = target.closest("a")?.getAttribute("href");
    const row = target.closest("#entries > details > summary")?.parentElement as HTMLDetailsElement | undefined;
    if (target.matches("button.copy")) void copy(target);
    if (event.ctrlKey || event.metaKey || !(hash || row)) return;
    event.preventDefault();
    if (row) go(toggled(row));
    else if (hash) {
      // A link to a section leaves the filters in the address.
      go(hash.includes("=") ? filterIn(hash) : { ...filterIn(location.hash), section: hash.slice(1) });
      reveal();
    }
  });

  byId("clear").addEventListener("click", () => go({}));
  byId("more").addEventListener("click", () => {
    const firstNew = byId("entries").children.length;
    list.showMore();
    byId("entries").children[firstNew]?.querySelector("summary")?.focus();
  });
  history.replaceState(visited, "");
  addEventListener("popstate", ({ state }) => {
    followAddress(list);
    if (state !== visited && location.hash.includes("=")) reveal();
    history.replaceState(visited, "");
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
  if (location.hash.includes("=")) reveal();
  byId("entries").removeAttribute("aria-busy");
}
