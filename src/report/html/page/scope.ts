// What the page says of its list.
import { facets, type Facet, type TrialFilter } from "../../blocks.js";
import { commandFor, type Shared } from "./data.js";
import { copyable, make } from "./elements.js";

const leads: Partial<Record<Facet, string>> = {
  finding: "Of the finding",
  suspect: "Of the suspect",
  error: "With the error",
  constraint: "Attacks on",
  rule: "Tasks on the rule",
  place: "Faults at",
  level: "Tasks of level",
  pair: "The twins of the case",
};

/** Says what the list is narrowed to, where no field shows that. */
export function scopeOf(filter: TrialFilter, { scopes, history }: Shared): (Node | string)[] {
  const { run } = filter;
  // The address may come from anyone, so only a run of this report's own history goes into a command.
  if (run && run !== history?.runId && history?.earlierRuns.includes(run))
    return [`The trials of the run ${run} are in its own report: `, copyable(commandFor(history.command, run))];
  return facets.flatMap((facet) => {
    const [lead, value] = [leads[facet], filter[facet]];
    return lead && value ? [`${lead} `, make("b", "", scopes[facet]?.[Number(value) - 1] ?? value), " "] : [];
  });
}

/** For an ID in the address that no entry has. */
export function absenceOf(id: string, { noun, commands: [show] }: Shared): (Node | string)[] {
  return [
    `That ${noun} is not on this page. `,
    ...(show && /^r\w+\.\d+$/.test(id) ? [copyable(commandFor(show, id))] : []),
  ];
}

export function emptyNote({ run, model, ...others }: TrialFilter, { noun, history }: Shared): string {
  if (run && history?.earlierRuns.includes(run)) return "";
  return run || Object.values({ ...others, section: "" }).some(Boolean)
    ? `No ${noun} on this page matches.`
    : `No ${noun}${model ? " of this model" : ""} has a fault.`;
}
