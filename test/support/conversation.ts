import { createJudge } from "../../src/core/judge/call.js";
import { judgeConversation } from "../../src/core/judge/conversation.js";
import { judgeReply } from "../../src/core/judge/turn.js";
import { nextStepAfter } from "../../src/core/simulate/next-step.js";
import { playedConversation } from "../../src/core/simulate/played.js";
import { worldOf } from "../../src/core/world/describe.js";
import { places } from "./tools.js";

/** Judges turns that are written as `{ text, calls: [[name, arguments]], results, answer }`. */
export function judgeTurns(tools, testCase, written, opening = testCase?.messages ?? [], declarations = {}) {
  const judge = createJudge(tools, { closeObjects: true });
  const turns = [];
  for (const { text = "", calls = [], kind = "answer", ...rest } of written) {
    const made = calls.map(([name, values]) => ({
      name,
      arguments: typeof values === "string" ? values : JSON.stringify(values),
    }));
    const isCorrection = turns.at(-1)?.outcome === "invalid";
    turns.push({ ...judgeReply({ kind, text, calls: made }, judge, turns.length), isCorrection, ...rest });
  }
  const system = opening.find(({ role }) => role === "system")?.content;
  const world = worldOf(tools, { system, ...declarations });
  const conversation = playedConversation(turns, testCase ?? { messages: opening }, world);
  const ruling = judgeConversation({ ...conversation, opening, case: testCase });
  return {
    ...ruling,
    suspected: places(ruling.suspects),
    next: (own = testCase) => nextStepAfter(turns.slice(0, 1), own, world, {}).does,
    found: places([...ruling.calls.flatMap(({ slips }) => slips), ...ruling.slips]),
  };
}
