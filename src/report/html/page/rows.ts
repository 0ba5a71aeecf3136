import type { TrialFilter } from "../../blocks.js";
import type { ShownBaseline, ShownMessage } from "../../conversation/shown.js";
import { hashOf } from "./address.js";
import { commandFor, type Entry, type Shared } from "./data.js";
import { departureOf } from "./departure.js";
import { copyable, folded, link, make } from "./elements.js";
import { conversationOf, focusIn, messageOf } from "./messages.js";

export function rowOf({ id, tags, title, asides, prompt }: Entry): HTMLElement {
  const summary = make(
    "summary",
    "",
    ...tags.map(([text, tone]) => make("span", `tag ${tone}`, text)),
    make("code", "", title),
    ...asides.map((aside) => make("small", "", aside)),
    make("span", "prompt quiet", prompt),
  );
  const row = make("details", "", summary);
  row.dataset.trial = id;
  return row;
}

/** The opening, and then the baseline's replies beside this run's. */
function besideBaseline(
  conversation: ShownMessage[],
  { opening, title, replies, absence }: ShownBaseline,
): HTMLElement[] {
  const side = (heading: string, children: Node[]): HTMLElement =>
    make("div", "", make("h3", "", heading), ...children);
  const before = side(title, absence ? [make("p", "quiet", absence)] : replies.map(messageOf));
  return [
    ...conversationOf(conversation.slice(0, opening), opening),
    make("div", "flip", before, side("This run", conversation.slice(opening).map(messageOf))),
  ];
}

function twinLink({ facets: { pair: [pair] = [], model: [model] = [] } }: Entry): (Node | string)[] {
  return pair ? [" · ", link(hashOf({ pair, model }), "list it with its twin")] : [];
}

export function bodyOf(entry: Entry, { system, commands }: Shared, filter: TrialFilter): HTMLElement {
  const { id, about, conversation, right, departure, baseline } = entry;
  // A failed task is read from the top, where it says what was right.
  const focus = departure ? -1 : focusIn(conversation, filter);
  return make(
    "div",
    "body",
    make("p", "quiet", about, ...twinLink(entry)),
    ...(right ? [make("p", "right", make("b", "", "Right: "), right)] : []),
    ...(departure ? departureOf(departure) : []),
    ...system.map((message) => folded("the system prompt", messageOf(message))),
    ...(baseline ? besideBaseline(conversation, baseline) : conversationOf(conversation, focus)),
    make("p", "", ...commands.map((template) => copyable(commandFor(template, id)))),
  );
}
