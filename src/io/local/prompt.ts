import { Template } from "@huggingface/jinja";
import { isObject, parseJson, type Json } from "../../core/base/json.js";
import type { LoadedModel } from "./engine.js";

export interface ChatRequest {
  messages: {
    role: string;
    content?: string | null;
    tool_calls?: { function: { name: string; arguments: string } }[];
  }[];
  tools?: Json[];
}

/** Renders requests with the model's own chat template. */
export function promptRenderer({ source, bos, eos }: LoadedModel["template"]): (request: ChatRequest) => string {
  const template = new Template(source);
  // Only calls written as JSON in <tool_call> tags are read back, so a template that asks for another form gets no tools.
  const takesTools = /\btools\b/.test(source) && source.includes("<tool_call>") && !/<function=|<arg_key>/.test(source);
  return (request) =>
    template.render({
      ...(takesTools ? withParsedArguments(request) : asPlainChat(request)),
      bos_token: bos,
      eos_token: eos,
      add_generation_prompt: true,
    });
}

function parsed(call: { name: string; arguments: string }): { name: string; arguments: Json } {
  const value = parseJson(call.arguments);
  return { name: call.name, arguments: isObject(value) ? value : call.arguments };
}

function withParsedArguments({ messages, tools }: ChatRequest): object {
  return {
    tools,
    messages: messages.map(({ role, content, tool_calls }) => ({
      role,
      content: content ?? "",
      ...(tool_calls && {
        tool_calls: tool_calls.map((call) => ({ type: "function", function: parsed(call.function) })),
      }),
    })),
  };
}

function toolInstructions(tools: Json[]): string {
  return [
    "You carry out requests by calling functions. These are the functions that you have:",
    `<tools>${JSON.stringify(tools)}</tools>`,
    "",
    "If no function fits, or the request lacks a parameter that the function needs, say so.",
    "Otherwise your whole reply must be in this format, with no other text:",
    '<tool_call>[\n{"name": "function_name", "arguments": {"parameter1": "value1", "parameter2": "value2"}}\n]</tool_call>',
  ].join("\n");
}

/** For a template that takes no tools: they go into the system message, and calls and results become text. */
function asPlainChat({ messages, tools }: ChatRequest): object {
  const system = messages.filter(({ role }) => role === "system").map(({ content }) => content);
  if (tools?.length) system.push(toolInstructions(tools));
  const turns = messages
    .filter(({ role }) => role !== "system")
    .map(({ role, content, tool_calls }) => {
      if (role === "tool") return { role: "user", content: `<tool_response>\n${content}\n</tool_response>` };
      const calls = tool_calls?.map((call) => parsed(call.function));
      const callsText = calls ? `<tool_call>${JSON.stringify(calls)}</tool_call>` : "";
      return { role, content: `${content ?? ""}${callsText}` };
    });
  return { messages: [...(system.length ? [{ role: "system", content: system.join("\n\n") }] : []), ...turns] };
}
