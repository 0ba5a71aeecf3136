import { createJudge } from "../../src/core/judge/call.js";
import { judgeConversation } from "../../src/core/judge/conversation.js";
import { judgeReply } from "../../src/core/judge/turn.js";
import { places } from "./tools.js";

/** Judges turns that are written as `{ text, calls: [[name, arguments]], results, answer }`. */
export function judgeTurns(tools, testCase, written, opening = testCase?.messages ?? []) {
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
  const ruling = judgeConversation({
    tools: new Map(tools.map((tool) => [tool.name, tool])),
    opening,
    turns,
    case: testCase,
  });
  return { ...ruling, found: places([...ruling.calls.flatMap(({ slips }) => slips), ...ruling.slips]) };
}
