import type { TrialFilter } from "../../blocks.js";
import { commandFor, type Entry, type Shared } from "./data.js";

/** White space in a search matches any, or none, since a search field drops the line breaks of what is pasted. */
export function patternOf(search: string): RegExp {
  const words = search.trim().split(/\s+/);
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s*"), "i");
}

/** Whether the pattern is in anything that the page shows of the trial. */
export function isFoundIn(entry: Entry, pattern: RegExp, { system, commands }: Shared): boolean {
  const { id, model, title, prompt, about, faults, conversation } = entry;
  const has = (text: string): boolean => pattern.test(text);
  const isInMessage = (message: Entry["conversation"][number]): boolean =>
    has(`${message.role} ${message.pieces.map(([text]) => text).join("")}`) || (message.faults ?? []).some(has);
  return (
    [id, model, `${title}: ${faults.join(", ")}`, prompt, about].some(has) ||
    conversation.some(isInMessage) ||
    system.some(isInMessage) ||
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
  const found = entries.filter(
    (entry) =>
      (takesFaultless || entry.faults.length > 0) &&
      (!model || models.includes(entry.model)) &&
      (!tool || entry.tools.includes(tool)) &&
      (!fault || entry.faults.includes(fault)) &&
      (!since || entry.since.includes(since)) &&
      (!finding || entry.findings.includes(Number(finding))) &&
      (!constraint || entry.constraint === Number(constraint)) &&
      (!pattern || isFoundIn(entry, pattern, shared)),
  );
  return [...found.filter(({ faults }) => faults.length > 0), ...found.filter(({ faults }) => faults.length === 0)];
}
