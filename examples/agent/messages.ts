// A case's messages are in the form of chat completions. Some hold earlier calls and their results.
import type { ModelMessage } from "ai";

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export function toModelMessages(messages: ChatMessage[]): ModelMessage[] {
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return messages.map(({ role, content, tool_calls: own, tool_call_id: toolCallId = "" }): ModelMessage => {
    if (role === "tool") {
      const toolName = calls.find(({ id }) => id === toolCallId)?.function.name ?? "";
      const output = { type: "text", value: content ?? "" } as const;
      return { role, content: [{ type: "tool-result", toolCallId, toolName, output }] };
    }
    if (!own) return { role, content: content ?? "" };
    return {
      role: "assistant",
      content: own.map(({ id, function: { name, arguments: text } }) => ({
        type: "tool-call",
        toolCallId: id,
        toolName: name,
        input: JSON.parse(text),
      })),
    };
  });
}
