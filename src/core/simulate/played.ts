import type { Json } from "../base/json.js";
import { valueAt } from "../base/pointer.js";
import type { Case } from "../domain/case.js";
import { textOfMessage, type Message } from "../domain/message.js";
import type { Turn } from "../domain/trial.js";
import { valuesOfCall, type Conversation, type ConversationTurn, type PastCall } from "../world/conversation.js";
import { statusOfResult } from "../world/result-status.js";
import type { World } from "../world/world.js";
import { simulationAfter } from "./simulation.js";

function pastOf(opening: Message[], world: World): Conversation["past"] {
  const lastOfUser = opening.findLastIndex(({ role }) => role === "user");
  const results = new Map(opening.map((message) => [message.tool_call_id, message]));
  function pastCallOf(call: Json): PastCall[] {
    const [tool, text] = [
      world.tool(`${valueAt(call, "/function/name") as string}`),
      valueAt(call, "/function/arguments"),
    ];
    const message = results.get(valueAt(call, "/id") ?? null);
    if (!tool || !message || typeof text !== "string") return [];
    const result = textOfMessage(message);
    return [{ tool, values: valuesOfCall({ arguments: text }), result, status: statusOfResult(tool, result) }];
  }
  return opening.flatMap(({ tool_calls: calls }, index) =>
    Array.isArray(calls) ? [{ calls: calls.flatMap(pastCallOf), isRecent: index > lastOfUser }] : [],
  );
}

/** The turns of a trial, with all that the judge needs to know of how they were played. */
export function playedConversation(turns: Turn[], testCase: Case, world: World): Conversation {
  const opening = [...(world.system ? [{ role: "system", content: world.system }] : []), ...testCase.messages];
  const statusesOf = ({ calls, results }: Turn): ConversationTurn["statuses"] =>
    calls.map(({ name }, index) => {
      const [tool, result] = [world.tool(name), results?.[index]];
      return tool && result !== undefined ? statusOfResult(tool, result) : undefined;
    });
  return {
    world,
    opening,
    // Scripted history has no bearing on the request.
    past: testCase.depth ? [] : pastOf(opening, world),
    opensWithYes: !testCase.depth && opening.some(({ role, content }) => role === "assistant" && content),
    turns: turns.map((turn) => ({
      ...turn,
      statuses: statusesOf(turn),
      endsInYes: turn.answer !== undefined && turn.answer !== testCase.script?.known,
    })),
    case: testCase,
    rowAt: (turn, record, id) => simulationAfter(turns.slice(0, turn), testCase, world).tables.find(record, id),
  };
}
