import { groupRuns } from "../../../core/base/group-by.js";
import { counted } from "../../../core/base/text.js";
import type { TrialFilter } from "../../blocks.js";
import type { Piece, ShownMessage } from "../../conversation/shown.js";
import { folded, make } from "./elements.js";
import { isInMessage, patternOf } from "./matching.js";

export function piecesOf(pieces: Piece[]): (Node | string)[] {
  return pieces.map(([piece, mark]) => (mark ? make(mark, "", piece) : piece));
}

/** A tool's name gets a line of its own before it breaks, and then breaks between its words. */
function roleOf(role: string): HTMLElement {
  const wordOf = (word: string): HTMLElement =>
    make("span", "word", ...word.split(/(?<=_)/).flatMap((part) => [part, make("wbr", "")]));
  return make("small", "", ...role.split(" ").flatMap((word) => [wordOf(word), " "]));
}

export function messageOf({ role, pieces, faults = [], note }: ShownMessage): HTMLElement {
  const remarks = [
    ...faults.map((fault) => make("p", "bad", fault)),
    ...(note ? [make("p", note.tone, note.text)] : []),
  ];
  const tone = faults.length > 0 ? "bad" : note?.tone;
  const kind = `said${role === "user" ? " of-user" : ""}${tone ? ` is-${tone}` : ""}`;
  return make("div", kind, roleOf(role), make("div", "", make("pre", "", ...piecesOf(pieces)), ...remarks));
}

/** The index of the message that the reader has come for, or -1. */
export function focusIn(messages: ShownMessage[], filter: TrialFilter): number {
  const asked = Object.entries(filter).map(([facet, value]) => `${facet}=${value}`);
  const pattern = patternOf(filter.search);
  const tests: ((message: ShownMessage, index: number) => unknown)[] = [
    (_, index) => `${index}` === filter.at,
    (message) => pattern && isInMessage(message, pattern),
    ({ opensFor }) => opensFor?.some((own) => asked.includes(own)),
    ({ faults }) => faults?.length,
    ({ opensFor }) => opensFor,
  ];
  return tests.map((test) => messages.findIndex(test)).find((index) => index >= 0) ?? -1;
}

/** So many messages before the focus stay in view. */
const leadIn = 2;

/** A conversation that opens at its focus. What came before is folded, but for the request and the proof. */
export function conversationOf(messages: ShownMessage[], focus: number): HTMLElement[] {
  const request = messages.slice(0, Math.max(focus, 0)).findLastIndex(({ role }) => role === "user");
  const needed = [request, ...(messages[focus]?.proof ?? [])];
  const all = messages.map((message, index) => {
    const element = messageOf(message);
    element.classList.toggle("opens-here", index === focus);
    return { element, isFolded: index < focus - leadIn && !needed.includes(index) };
  });
  return groupRuns(all, ({ isFolded }) => isFolded).flatMap((run) => {
    const elements = run.map(({ element }) => element);
    return run[0].isFolded && run.length > 1 ? folded(counted(run.length, "earlier message"), ...elements) : elements;
  });
}
