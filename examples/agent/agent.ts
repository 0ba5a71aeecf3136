// An agent on the AI SDK's tool loop. Yours is the same code that you ship, with `call` in the place of each `execute`.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import definitions from "../../suites/tools/shop-tasks.json" with { type: "json" };
import { toModelMessages, type ChatMessage } from "./messages.js";

const provider = createOpenAICompatible({
  name: "shop",
  baseURL: process.env.AGENT_BASE_URL ?? "http://localhost:8080/v1",
  apiKey: process.env.AGENT_API_KEY,
});

interface Trial {
  messages: ChatMessage[];
  call(name: string, values: unknown): Promise<unknown>;
}

export default async function agent({ messages, call }: Trial): Promise<string> {
  const tools = definitions.map(({ name, description, inputSchema }) => [
    name,
    tool({ description, inputSchema: jsonSchema(inputSchema as object), execute: (values) => call(name, values) }),
  ]);
  const { text } = await generateText({
    model: provider(process.env.AGENT_MODEL ?? "granite"),
    system: "You work in a shop's customer service. When you are given a name, look its ID up before you act.",
    messages: toModelMessages(messages),
    tools: Object.fromEntries(tools),
    stopWhen: stepCountIs(6),
    temperature: 0,
    maxOutputTokens: 400,
  });
  return text;
}
