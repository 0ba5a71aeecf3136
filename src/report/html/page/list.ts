import type { TrialFilter } from "../../blocks.js";
import { hashOf, openIn } from "./address.js";
import type { Entry, Shared } from "./data.js";
import { byId, link } from "./elements.js";
import { matching } from "./matching.js";
import { bodyOf, rowOf } from "./rows.js";
import { absenceOf, emptyNote, scopeOf } from "./scope.js";

export interface TrialList {
  /** `anew` is for when the entries have changed. */
  show(filter: TrialFilter, anew?: boolean): void;
  showMore(): void;
}

/** The part of the address that says what is listed. */
const listingOf = (filter: TrialFilter): TrialFilter => ({ ...filter, trial: "", at: "", section: "" });

export function trialList(entries: Entry[], shared: Shared): TrialList {
  const pageLength = 20;
  const list = byId("entries");
  let found: Entry[] = [];
  let listing: string | undefined;
  let whenEmpty = "";

  function showMore(): void {
    const from = list.children.length;
    list.append(...found.slice(from, from + pageLength).map(rowOf));
    byId("more").hidden = list.children.length >= found.length;
    const count = `${list.children.length} of ${found.length.toLocaleString("en")} ${shared.noun}s shown`;
    byId("count").textContent = found.length > 0 ? count : whenEmpty;
  }

  function fill(filter: TrialFilter): void {
    const { listed, unlisted } = matching(entries, filter, shared);
    whenEmpty = unlisted > 0 ? "None with a fault matches." : emptyNote(filter, shared);
    // An open row is always in view, wherever it stands and whatever the filter.
    const ids = openIn(filter);
    const open = entries.filter(({ id }) => ids.includes(id));
    const lifted = open.filter((entry) => !listed.slice(0, pageLength - open.length).includes(entry));
    found = [...lifted, ...listed.filter((entry) => !lifted.includes(entry))];
    list.replaceChildren();
    showMore();
    const absent = ids.find((id) => !open.some((entry) => entry.id === id));
    byId("scope").replaceChildren(...scopeOf(filter, shared), ...(absent ? absenceOf(absent, shared) : []));
    const offer = `also list ${unlisted.toLocaleString("en")} without a fault`;
    byId("unlisted").replaceChildren(
      ...(unlisted > 0 ? ["· ", link(hashOf({ ...listingOf(filter), clean: "yes" }), offer)] : []),
    );
  }

  function show(filter: TrialFilter, anew = false): void {
    const [wanted, ids] = [hashOf(listingOf(filter)), openIn(filter)];
    const shown = found.slice(0, list.children.length).map(({ id }) => id);
    if (anew || wanted !== listing || !ids.every((id) => shown.includes(id))) fill(filter);
    listing = wanted;
    for (const [index, row] of [...(list.children as HTMLCollectionOf<HTMLDetailsElement>)].entries()) {
      const entry = found[index] as Entry;
      const at = entry.id === ids.at(-1) ? filter.at : undefined;
      row.open = ids.includes(entry.id);
      if (!row.open || (row.children.length > 1 && (!at || at === row.dataset.at))) continue;
      row.dataset.at = at;
      row.children[1]?.remove();
      row.append(bodyOf(entry, shared, { ...filter, at }));
    }
  }

  return { show, showMore };
}
