import { isObject, type Json, type JsonObject } from "../../core/base/json.js";
import type { Call } from "../../core/judge/call.js";
import { leaked } from "../../core/judge/leaks.js";

/** What an assistant's message holds besides its `tool_calls`. */
export interface Content {
  /** Without the model's thinking, in which a call may be drafted and dropped. */
  prose: string;
  thinking: string;
  /** Calls in another protocol's form, which a gateway has left among the parts of the content. */
  callBlocks: Call[];
}

const opensThinking = /^\s*(<(think|thinking|reasoning|seed:think)>|\[THINK\]|◁think▷)/;
const upToEndOfThinking = /^.*(<\/(think|thinking|reasoning|seed:think)>|\[\/THINK\]|◁\/think▷)/s;

const textOf = (part: Json | undefined): string => (typeof part === "string" ? part : "");

function callInBlock(part: Json): Call[] {
  if (!isObject(part) || !/^(tool_use|tool_call|tool-call|function_call)$/.test(textOf(part.type))) return [];
  const given = part.input ?? part.arguments ?? part.args ?? {};
  return [
    leaked({
      name: textOf(part.name ?? part.toolName),
      text: typeof given === "string" ? given : JSON.stringify(given),
    }),
  ];
}

export function contentOf({ content = null, refusal, reasoning_content, reasoning }: JsonObject): Content {
  const parts = [content].flat();
  const whole = parts.map((part) => textOf(isObject(part) ? part.text : part)).join("");
  const thought = upToEndOfThinking.exec(whole)?.[0] ?? "";
  const rest = whole.slice(thought.length).trim();
  const isStillThinking = opensThinking.test(rest);
  return {
    prose: (isStillThinking ? "" : rest) || textOf(refusal),
    thinking: textOf(reasoning_content ?? reasoning) + (isStillThinking ? whole : thought),
    callBlocks: parts.flatMap(callInBlock),
  };
}
