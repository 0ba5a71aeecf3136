import { facets, type TrialFilter } from "../../blocks.js";
import type { ShownMessage } from "../../conversation/shown.js";
import { commandFor, type Entry, type Shared } from "./data.js";

/** White space in a search matches any, or none, since a search field drops the line breaks of what is pasted. */
export function patternOf(search: string | undefined): RegExp | undefined {
  if (!search?.trim()) return undefined;
  const words = search.trim().split(/\s+/);
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s*"), "i");
}

export function isInMessage({ role, pieces, faults = [], note }: ShownMessage, pattern: RegExp): boolean {
  return [`${role} ${pieces.map(([text]) => text).join("")}`, ...faults, note?.text ?? ""].some((text) =>
    pattern.test(text),
  );
}

/** Whether the pattern is in anything that the page shows of the entry, but for the run's system prompt. */
export function isFoundIn(entry: Entry, pattern: RegExp, { commands }: Shared): boolean {
  const { id, asides, title, prompt, about, right = "", tags, conversation } = entry;
  const has = (text: string): boolean => pattern.test(text);

  return (
    [...asides, `${title}: ${tags.map(([text]) => text).join(", ")}`, prompt, about, right].some(has) ||
    conversation.some((message) => isInMessage(message, pattern)) ||
    (pattern.source.startsWith("miscall") && commands.some((own) => has(commandFor(own, id))))
  );
}

/** Returns the test of whether an entry has each facet that the filter asks for. */
function facetTest(filter: TrialFilter, { servedBy }: Shared): (entry: Entry) => boolean {
  // A comparison names an entry of the suite, and a trial the model that served it.
  const isServed = servedBy.some(([, served]) => served === filter.model);
  const models = servedBy.filter(([entry]) => entry === filter.model).map(([, served]) => served);
  const asked = facets
    .filter((facet) => filter[facet])
    .map((facet) => ({ facet, values: facet === "model" && !isServed ? models : [filter[facet]] }));
  return (entry) => asked.every(({ facet, values }) => entry.facets[facet]?.some((own) => values.includes(own)));
}

export interface Matches {
  listed: Entry[];
  /** How many more match, and are left out for having no fault. */
  unlisted: number;
}

/** A search only ever narrows the list. */
export function matching(entries: Entry[], filter: TrialFilter, shared: Shared): Matches {
  const { search, run, clean, since, constraint, rule, pair } = filter;
  if (run && run !== shared.history?.runId) return { listed: [], unlisted: 0 };
  const pattern = patternOf(search);
  const selected = entries.filter(facetTest(filter, shared));
  const withText = pattern ? selected.filter((entry) => isFoundIn(entry, pattern, shared)) : selected;
  // Every trial has the system prompt, so it counts only where nothing else matches.
  const isOnlyInSystem =
    pattern && withText.length === 0 && shared.system.some((message) => isInMessage(message, pattern));
  const found = isOnlyInSystem ? selected : withText;
  const [faulty, others] = [found.filter(({ isClean }) => !isClean), found.filter(({ isClean }) => isClean)];
  // These ask about trials that went well as much as about the others.
  const takesClean = [clean, since, constraint, rule, pair].some(Boolean);
  return takesClean ? { listed: [...faulty, ...others], unlisted: 0 } : { listed: faulty, unlisted: others.length };
}
