import { withoutUndefined } from "../base/json.js";
import { nameAt, valueAt, withValueAt } from "../base/pointer.js";
import { asStated, type Note, type Plan, type Wording } from "../domain/case.js";
import { scriptedCallId, type Message } from "../domain/message.js";
import type { Goal } from "../domain/task.js";
import { linesIn, withSlots } from "../world/voice.js";
import { toolNamed, type World } from "../world/world.js";
import { appendicesOf } from "./appendices.js";
import { detailOf, type Detail } from "./details.js";
import { exchangesBefore, historyOf, inboxWith, messagesOfExchange } from "./history.js";
import { correctionOf, ownWordsOf } from "./people/sentences.js";
import { yesTo } from "./script.js";
import { plainTask } from "./tasks/strategy.js";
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
  /** The user's second thoughts. */
  change?: string;
  /** The task's further goals, with how their values were said. */
  goals?: Goal[];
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

/** A plan as a sentence or two, with no greeting or the like round it. */
function inShort(plan: Plan, world: World): Pick<Worded, "request" | "notes"> {
  const [said, { facts }] = [withUnitsSaid(asStated(plan), world), toolNamed(world, plan.tool)];
  const asList = [fill("{Task}[[ with {details}]].", said, facts.asks), ...appendicesOf(said, [])].join(" ");
  return ownWordsOf(plan, world) ?? { request: asList, notes: withUnitsSaid(plan, world).notes };
}

/** The further goals follow the first. A yes restates those that the user has not taken back. */
function withGoalsSaid(first: Worded, plan: Plan, goals: Goal[], world: World): Worded {
  const lines = linesIn(world);
  const said = goals.map((goal) => {
    const task = withoutUndefined({ ...plainTask, barredBy: goal.barredBy, hidden: plan.task?.hidden });
    const { request, notes = {} } = inShort(
      { ...goal, strategy: "", target: null, user: plan.user, cast: plan.cast, task },
      world,
    );
    return { goal: Object.keys(notes).length > 0 ? { ...goal, notes } : goal, request };
  });
  const further = (own: typeof said): string[] => own.map(({ request }) => withSlots(lines.also, { request }));
  const standing = further(said.filter(({ goal }) => !goal.isWithdrawn));
  const withdrawn = said.find(({ goal }) => goal.isWithdrawn);
  return {
    ...first,
    request: [first.request, ...further(said)].join(world.voice ? " " : "\n\n"),
    yes: withSlots(lines.yes, { request: [inShort(plan, world).request, ...standing].join(" ") }),
    change: withdrawn && withSlots(lines.withdrawal, { request: withdrawn.request }),
    goals: said.map(({ goal }) => goal),
  };
}

/** `task` is how a person asks for the plan's tool. */
export function worded(plan: Plan, task: string, wording: Wording, world: World): Worded {
  const asList = { ...wording, text: wording.text.replace("{request}", "Please {task}[[ with {details}]].") };
  const inWords = (own: Plan): Worded => inOwnWords(own, wording, world) ?? inDetails(own, task, asList, world);
  const [said, mistaken, { goals, hasSecondThoughts } = plainTask] = [inWords(plan), asFirstSaid(plan), plan.task];
  if (goals) return withGoalsSaid(said, plan, goals, world);
  if (!hasSecondThoughts || !mistaken) return said;
  // The correction is no part of the opening, but comes when the model stops.
  const { earlier, request, frame } = inWords({ ...mistaken, firstSaid: undefined });
  return { ...said, earlier, request, frame, change: said.request };
}
