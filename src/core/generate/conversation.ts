import { nameAt, valueAt, withValueAt } from "../base/pointer.js";
import { asStated, type Note, type Plan, type Wording } from "../domain/case.js";
import { scriptedCallId, type Message } from "../domain/message.js";
import { withSlots } from "../world/voice.js";
import type { World } from "../world/world.js";
import { appendicesOf } from "./appendices.js";
import { detailOf, type Detail } from "./details.js";
import { exchangesBefore, historyOf, inboxWith, messagesOfExchange } from "./history.js";
import { correctionOf, ownWordsOf } from "./people/sentences.js";
import { yesTo } from "./script.js";
import { withUnitsSaid } from "./units.js";
import { fill } from "./wording.js";

/** A plan in a wording, before the user adds who they are. */
export interface Worded {
  /** The messages before the user's last one. */
  earlier: Message[];
  request: string;

  /** Goes round the request and all that the user adds to it. */
  frame?: string;
  yes: string;
  /** How each value was said. */
  notes?: Record<string, Note>;
}

/** The request arrives in the result of a look-up. Where the tools have no inbox, the user pastes it. */
function arrivalOf(request: string, plan: Plan, world: World): Message[] {
  const question = "There is one new request. Shall I carry it out?";
  const lookUp = inboxWith(request, plan, world);
  if (lookUp) return messagesOfExchange(lookUp, scriptedCallId("inbox", 1), question);
  return [
    { role: "user", content: `This has just come in. Is there anything in it for us?\n\n${request}` },
    { role: "assistant", content: question },
  ];
}

function detailAt(path: string, { asked, notes = {} }: Plan): Detail {
  return detailOf(nameAt(path), valueAt(asked, path) ?? null, path, notes);
}

const historyFor = (plan: Plan, world: World): Message[] =>
  plan.depth ? historyOf(exchangesBefore(plan, world), plan.depth) : [];

const asFirstSaid = (plan: Plan): Plan | undefined =>
  plan.firstSaid && { ...plan, asked: withValueAt(plan.asked, plan.firstSaid.path, plan.firstSaid.value) };

/** The request as a list of arguments. */
function inDetails(whole: Plan, task: string, { text, toolResult }: Wording, world: World): Worded {
  const bare = asStated(whole);
  const [plan, mistaken] = [withUnitsSaid(bare, world), asFirstSaid(bare)];
  const common = { yes: yesTo(plan, task), notes: withUnitsSaid(whole, world).notes };
  if (mistaken && bare.firstSaid) {
    const first = withUnitsSaid(mistaken, world);
    const [before, after] = [detailAt(bare.firstSaid.path, first), detailAt(bare.firstSaid.path, plan)];
    const earlier = [
      { role: "user", content: fill(text, first, task) },
      { role: "assistant", content: "Before I do that: is all of it right?" },
    ];
    const request = `Wait, one change: the ${after.label} should be ${after.said}, not ${before.said}. The rest is right, so go ahead.`;
    return { ...common, earlier, request };
  }
  const further = (bare.further ?? []).map((asked) => withUnitsSaid({ ...bare, asked }, world));
  const request = [fill(text, plan, task), ...appendicesOf(plan, further)].join("\n\n");
  const earlier =
    toolResult === undefined ? historyFor(plan, world) : arrivalOf(fill(toolResult, plan, task), plan, world);
  return { ...common, earlier, request };
}

/** The request in the user's own sentences, within a frame such as a greeting. */
function inOwnWords(plan: Plan, { text: frame }: Wording, world: World): Worded | undefined {
  const [own, mistaken, { voice }] = [ownWordsOf(plan, world), asFirstSaid(plan), world];
  if (!own || !voice) return undefined;

  const common = {
    yes: withSlots(voice.lines.yes, { request: own.request }),
    notes: Object.keys(own.notes).length > 0 ? own.notes : undefined,
  };
  if (!mistaken || !plan.firstSaid) return { ...common, earlier: historyFor(plan, world), request: own.request, frame };
  const earlier = [
    { role: "user", content: withSlots(frame, { request: ownWordsOf(mistaken, world)?.request ?? own.request }) },
    { role: "assistant", content: voice.lines.check },
  ];
  return { ...common, earlier, request: correctionOf(plan, mistaken, plan.firstSaid.path, world) };
}

/** `task` is how a person asks for the plan's tool. */
export function worded(plan: Plan, task: string, wording: Wording, world: World): Worded {
  const asList = { ...wording, text: wording.text.replace("{request}", "Please {task}[[ with {details}]].") };
  return inOwnWords(plan, wording, world) ?? inDetails(plan, task, asList, world);
}
