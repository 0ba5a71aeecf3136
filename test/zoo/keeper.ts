// Serves scripted models that act from `miscall cases --json`. None of them is a real model.
import { completion, serve, toolCall } from "../support/server.js";
import { sightOf } from "./sight.js";

/** `models` are by name. Each is a function from what it sees to `{ text, calls }`. */
export function answerer(models, cases, toolSet) {
  // An agent has a system prompt of its own, and may write a message with other keys.
  const keyOf = (messages) => JSON.stringify(messages.map(({ content }) => content || ""));
  const byOpening = new Map(cases.map((testCase) => [keyOf(testCase.messages), testCase]));
  const lengths = [...new Set<number>(cases.map(({ messages }) => messages.length))].sort((a, b) => b - a);
  const byId = new Map(cases.map((testCase) => [testCase.id, testCase]));
  return (model, all, tools, caseId?) => {
    const messages = all.filter(({ role }) => role !== "system");
    const length = lengths.find((own) => own <= messages.length && byOpening.has(keyOf(messages.slice(0, own))));
    return models[model](
      sightOf(byId.get(caseId) ?? byOpening.get(keyOf(messages.slice(0, length))), messages, tools, toolSet),
    );
  };
}

export function serveZoo(models, cases, toolSet) {
  const answer = answerer(models, cases, toolSet);
  return serve(
    ({ body: { model, messages, tools }, headers }) => {
      const { text = null, calls = [] } = answer(
        model,
        messages,
        tools.map((tool) => tool.function),
        headers["x-miscall-case"],
      );
      const toolCalls = calls.map(([name, values], index) =>
        toolCall(name, values, `call_${messages.length}_${index}`),
      );
      return completion({ content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) });
    },
    { keepRequests: false },
  );
}
