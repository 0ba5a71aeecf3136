import { withExactIntegers } from "../../core/base/big-integers.js";
import { messageOf } from "../../core/base/input-error.js";
import { isObject, parseJson } from "../../core/base/json.js";
import type { Message } from "../../core/domain/message.js";
import type { Usage } from "../../core/domain/trial.js";
import type { LastMessage } from "./messages.js";
import type { TakeTurn } from "./play.js";

/** The default export of an agent's module, or a function that is given to `runSuite`. */
export type Agent = (input: {
  messages: Message[];
  caseId: string;
  call(name: string, values?: unknown): Promise<unknown>;
}) => unknown;

/** A library's result may have a `usage` of its own, which need not cover the whole turn. That has other keys. */
function usageOf(reported: unknown): Usage | undefined {
  const [input, output, cached, cost] = ["input", "output", "cached", "cost"].map((key) => {
    const figure = isObject(reported) ? reported[key] : undefined;
    return typeof figure === "number" && figure >= 0 && Number.isFinite(figure) ? figure : undefined;
  });
  if ((input ?? output ?? cost) === undefined) return undefined;
  return { input: Math.round(input ?? 0), output: Math.round(output ?? 0), cached: Math.round(cached ?? 0), cost };
}

/** A message may come as text, in the form of chat completions, or as the AI SDK's result. */
export function lastMessageOf(given: unknown): LastMessage {
  if (given === undefined || given === null) return { text: "" };
  const { content, text, usage } = given as { content?: unknown; text?: unknown; usage?: unknown };
  const found = [given, text, text === null || content === null ? "" : content].find((own) => typeof own === "string");
  if (found === undefined) throw new Error("its last message must be text, or an object with `content` or `text`");
  return { text: found, usage: usageOf(usage) };
}

function resultOf(text: string): unknown {
  const value = parseJson(text);
  return isObject(value) ? withExactIntegers(value, text) : Array.isArray(value) ? value : text;
}

export function turnsOfAgent(agent: Agent): TakeTurn {
  return async ({ messages, caseId }, execute) => {
    function call(name: string, values: unknown = {}): Promise<unknown> {
      const text = typeof values === "string" ? values : JSON.stringify(values);
      return execute({ name: String(name), arguments: text }).then(resultOf);
    }
    try {
      return lastMessageOf(await agent({ messages, caseId, call }));
    } catch (error) {
      throw new Error(`threw: ${messageOf(error)}`, { cause: error });
    }
  };
}
