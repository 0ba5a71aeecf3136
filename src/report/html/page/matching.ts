import type { TrialFilter } from "../../blocks.js";
import type { ShownMessage } from "../../conversation/shown.js";
import { commandFor, type Entry, type Shared } from "./data.js";

/** White space in a search matches any, or none, since a search field drops the line breaks of what is pasted. */
export function patternOf(search: string): RegExp {
  const words = search.trim().split(/\s+/);
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s*"), "i");
}

export function isInMessage({ role, pieces, faults = [] }: ShownMessage, pattern: RegExp): boolean {
  return [`${role} ${pieces.map(([text]) => text).join("")}`, ...faults].some((text) => pattern.test(text));
}

/** Whether the pattern is in anything that the page shows of the trial, but for the system prompt. */
export function isFoundIn(entry: Entry, pattern: RegExp, { commands }: Shared): boolean {
  const { id, model, title, prompt, about, faults, conversation } = entry;
  const has = (text: string): boolean => pattern.test(text);

  return (
    [id, model, `${title}: ${faults.join(", ")}`, prompt, about].some(has) ||
    conversation.some((message) => isInMessage(message, pattern)) ||
    (pattern.source.startsWith("miscall") && [commands.show, commands.replay].some((own) => has(commandFor(own, id))))
  );
}

export function matching(entries: Entry[], filter: TrialFilter, shared: Shared): Entry[] {
  const { model, tool, fault, since, finding, constraint, search, run } = filter;
  if (run && run !== shared.runId) return [];
  const pattern = search?.trim() ? patternOf(search) : undefined;
  // A comparison names an entry of the suite, and a trial the model that served it.
  const isServed = shared.servedBy.some(([, served]) => served === model);
  const models = isServed ? [model] : shared.servedBy.filter(([entry]) => entry === model).map(([, served]) => served);
  const takesFaultless = Boolean(constraint || since || pattern);
  const selected = entries.filter(
    (entry) =>
      (takesFaultless || entry.faults.length > 0) &&
      (!model || models.includes(entry.model)) &&
      (!tool || entry.tools.includes(tool)) &&
      (!fault || entry.faults.includes(fault)) &&
      (!since || entry.since.includes(since)) &&
      (!finding || entry.findings.includes(Number(finding))) &&
      (!constraint || entry.constraint === Number(constraint)),
  );
  const withText = pattern ? selected.filter((entry) => isFoundIn(entry, pattern, shared)) : selected;
  // Every trial has the system prompt, so it counts only where nothing else matches.
  const isOnlyInSystem =
    pattern && withText.length === 0 && shared.system.some((message) => isInMessage(message, pattern));
  const found = isOnlyInSystem ? selected : withText;
  return [...found.filter(({ faults }) => faults.length > 0), ...found.filter(({ faults }) => faults.length === 0)];
}
