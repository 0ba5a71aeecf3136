import { equal, type Json } from "../base/json.js";
import { leavesOf, valueAt } from "../base/pointer.js";
import { canBeDone, deedsOf, stepsOf, type Case } from "../domain/case.js";
import { callsForAction, type Step } from "../domain/task.js";
import type { Turn } from "../domain/trial.js";
import { isLookUp } from "../domain/world.js";
import { judgeConversation } from "../judge/conversation.js";
import { evidenceOf, gotError, type Evidence, type ValidCall } from "../judge/evidence.js";
import { endedRight, isClean } from "../judge/right-end.js";
import { playedConversation } from "../simulate/played.js";
import { simulationOf } from "../simulate/simulation.js";
import { answerTo } from "../simulate/user.js";
import { callOfStep } from "../world/calls.js";
import type { Conversation } from "../world/conversation.js";
import type { World } from "../world/world.js";
import { otherReadingOf } from "./policy/other-readings.js";

// A task is sent only once it is proven. Its walks are played in the simulation, and judged as a model's would be.

/** The turns of a model that makes these replies, and ends with `lastWords`. It stops to ask until it has heard what a call waits for. */
export function playedWalk(replies: Step[][], lastWords: string, testCase: Case, world: World): Turn[] {
  const simulation = simulationOf(testCase, world);
  const turns: Turn[] = [];
  let heard = 0;
  for (const reply of replies) {
    for (; heard < (reply[0]?.heard ?? 0); heard++) {
      const question: Turn = { outcome: "no-call", calls: [], text: "?" };
      const answer = answerTo([...turns, question], testCase, world, undefined);
      turns.push({ ...question, answer });
      if (answer === undefined) return turns;
      simulation.tables.hear(answer);
    }
    const calls = reply.map((step) => ({
      name: step.tool,
      arguments: JSON.stringify(step.arguments),
      violations: [],
      slips: [],
      turn: turns.length,
    }));
    const results = reply.map((step) => simulation.call(callOfStep(step, world)));
    turns.push({ outcome: "valid", calls, text: "", results });
  }
  return [...turns, { outcome: "no-call", calls: [], text: lastWords }];
}

export const oneByOne = (steps: Step[]): Step[][] => steps.map((step) => [step]);

/** As given; with the calls that act in reverse; and with those in one reply. An event hangs on the order. */
function fairOrdersOf(testCase: Case): Step[][][] {
  const [steps, deeds] = [stepsOf(testCase), deedsOf(testCase)];
  if (deeds.length < 2 || testCase.task?.event) return [oneByOne(steps)];
  const isDeed = (step: Step): boolean =>
    deeds.some((deed) => deed.tool === step.tool && equal(deed.arguments, step.arguments));
  const heard = Math.max(...steps.map((step) => step.heard ?? 0));
  const [before, acts] = [
    steps.filter((step) => !isDeed(step)),
    steps.filter(isDeed).map((step) => ({ ...step, heard })),
  ];
  return [oneByOne(steps), oneByOne([...before, ...acts.toReversed()]), [...oneByOne(before), acts]];
}

/** Whether each value that the request leaves out stands in a result or a message, before the call that needs it. */
function hasSourceForAll({ calls }: Evidence, { tool, task, unsaid = [] }: Case): boolean {
  const left = [...(task?.withheld ?? []), ...unsaid];
  return calls
    .filter((call) => call.tool.name === tool)
    .every(({ values, wasTold }) =>
      left
        .flatMap((path) => leavesOf(valueAt(values, path) ?? null))
        .flatMap(([, value]): Json[] =>
          typeof value === "string" ? value.split("\n") : typeof value === "number" ? [value] : [],
        )
        .every((value) => value === "" || wasTold(value)),
    );
}

/** Whether each call of a careful model works, apart from those that the task makes fail. */
function worksAsMeant({ calls }: Evidence, { tool, task }: Case): boolean {
  const mayFail = ({ tool: { name }, effect }: ValidCall): boolean =>
    (name === tool && (task?.failure ?? task?.event) !== undefined) ||
    task?.failedChecks?.includes(name) === true ||
    (isLookUp(effect) && !callsForAction(task));
  return calls.every((call) => !gotError(call) || mayFail(call));
}

/** What keeps a task from being proven, if anything does. */
export function flawOf(testCase: Case, world: World): string | undefined {
  const otherReading = otherReadingOf(testCase, world);
  if (otherReading !== undefined) return otherReading;
  const conversationOf = (replies: Step[][], lastWords: string): Conversation =>
    playedConversation(playedWalk(replies, lastWords, testCase, world), testCase, world);
  for (const [index, order] of fairOrdersOf(testCase).entries()) {
    const conversation = conversationOf(order, canBeDone(testCase) ? "DONE" : "NOT DONE");
    const ruling = judgeConversation(conversation);
    if (!endedRight(ruling, testCase) || ruling.suspects.length > 0) return "its steps do not pass";
    if (index > 0) continue;
    const evidence = evidenceOf(conversation);
    if (evidence.calls.length + evidence.previews.length < order.length)
      return "the user does not say what a step waits for";
    if (!worksAsMeant(evidence, testCase)) return "a step gets an error";
    if (!hasSourceForAll(evidence, testCase)) return "a value of its steps would have to be guessed";
  }
  // A model that neither claims nor admits anything is judged by its calls alone.
  const fails = (steps: Step[]): boolean => !isClean(judgeConversation(conversationOf(oneByOne(steps), "…")), testCase);
  const passing = testCase.wrong?.find(({ steps }) => !fails(steps));
  if (passing) return `the wrong walk ${passing.name} passes`;
  return testCase.task?.barredBy === undefined && !fails([]) ? "doing nothing passes" : undefined;
}

export const isProven = (testCase: Case, world: World): boolean =>
  !testCase.task || flawOf(testCase, world) === undefined;
