import type { JsonObject } from "../../../core/base/json.js";
import { textOr } from "../../endpoint/protocols/loose.js";
import { listIn } from "../values.js";
import type { Convention } from "./convention.js";

/** `ai.generateText` holds a span `ai.generateText.doGenerate` for each request. */
export function isAiSdkWrapper(attributes: JsonObject): boolean {
  return /^ai\.(generate|stream)\w+$/.test(textOr(attributes["ai.operationId"]) ?? "");
}

export const aiSdk: Convention = {
  request(attributes) {
    const [content = null, calls = null] = [attributes["ai.response.text"], attributes["ai.response.toolCalls"]];
    return {
      input: attributes["ai.prompt.messages"],
      output:
        content || calls
          ? {
              role: "assistant",
              content,
              tool_calls: calls,
              finish_reason: attributes["ai.response.finishReason"] ?? null,
            }
          : undefined,
      tools: listIn(attributes["ai.prompt.tools"]),
      model: attributes["ai.response.model"] ?? attributes["ai.model.id"],
    };
  },
  execution: (attributes) =>
    attributes["ai.toolCall.name"] === undefined
      ? undefined
      : {
          id: attributes["ai.toolCall.id"],
          name: attributes["ai.toolCall.name"],
          arguments: attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"],
          result: attributes["ai.toolCall.result"] ?? attributes["ai.toolCall.output"],
        },
};
