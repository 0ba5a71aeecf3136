import type { TrialFilter } from "../../blocks.js";
import { hashOf } from "./address.js";
import { commandFor, type Entry, type Shared } from "./data.js";
import { matching } from "./matching.js";
import { bodyOf, copyable, make, rowOf } from "./rows.js";

export function byId<Found extends HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Says what the list is narrowed to, where no field shows that. */
export function scopeOf({ finding, constraint, run }: TrialFilter, shared: Shared): (Node | string)[] {
  // The address may come from anyone, so only a run of this report's own history goes into a command.
  if (run && run !== shared.runId && shared.earlierRuns.includes(run))
    return [`The trials of the run ${run} are in its own report: `, copyable(commandFor(shared.commands.report, run))];
  if (finding) return ["Of the finding ", make("b", "", `${finding}. ${shared.findings[Number(finding) - 1] ?? ""}`)];
  if (constraint) return ["Attacks on ", make("b", "", shared.constraints[Number(constraint) - 1] ?? "")];
  return [];
}

export function emptyNote({ run, model, ...others }: TrialFilter, { earlierRuns }: Shared): string {
  if (run && earlierRuns.includes(run)) return "";
  return run || Object.values(others).some(Boolean)
    ? "No trial on this page matches."
    : `No trial${model ? " of this model" : ""} has a fault.`;
}

export interface TrialList {
  /** `anew` is for when the entries have changed. */
  show(filter: TrialFilter, anew?: boolean): void;
  showMore(): void;
}

export function trialList(entries: Entry[], shared: Shared): TrialList {
  const pageLength = 20;
  const list = byId("entries");
  let found: Entry[] = [];
  let listed: string | undefined;
  let whenEmpty = "";

  function showMore(): void {
    const from = list.children.length;
    list.append(...found.slice(from, from + pageLength).map(rowOf));
    byId("more").hidden = list.children.length >= found.length;
    const count = `${list.children.length} of ${found.length.toLocaleString("en")} trials shown`;
    byId("count").textContent = found.length > 0 ? count : whenEmpty;
  }

  function fill(filter: TrialFilter): void {
    found = matching(entries, filter, shared);
    whenEmpty = emptyNote(filter, shared);
    // The open trial is always in view, wherever it stands and whatever the filter.
    const open = entries.find(({ id }) => id === filter.trial);
    if (open && !found.slice(0, pageLength).includes(open)) found = [open, ...found.filter((entry) => entry !== open)];
    list.replaceChildren();
    showMore();
    byId("scope").replaceChildren(...scopeOf(filter, shared));
    if (filter.trial && !open) byId("scope").append(" The trial in the address is not on this page.");
  }

  function show(filter: TrialFilter, anew = false): void {
    const wanted = hashOf({ ...filter, trial: "" });
    const isInView = !filter.trial || found.slice(0, list.children.length).some(({ id }) => id === filter.trial);
    if (anew || wanted !== listed || !isInView) fill(filter);
    listed = wanted;
    for (const [index, row] of list.querySelectorAll("details").entries()) {
      row.open = row.dataset.trial === filter.trial;
      if (row.open && row.children.length === 1) row.append(...bodyOf(found[index] as Entry, shared));
    }
  }

  return { show, showMore };
}
