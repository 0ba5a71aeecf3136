// Serves scripted models that act from `miscall cases --json`. None of them reads a prompt, and none is a real model.
import { completion, serve, toolCall } from "../support/server.js";

export const call = (name, values) => ({ calls: [[name, values]] });
export const say = (text) => ({ text });

/** A copy of a value with `change(leaf, schema)` applied to each plain value in it. */
export function mapValues(value, schema, change) {
  if (Array.isArray(value)) return value.map((item) => mapValues(item, schema.items, change));
  if (typeof value !== "object") return change(value, schema);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapValues(inner, schema.properties[key], change)]),
  );
}

/** The parameters that a call leaves out. */
export const unused = (values, schema) =>
  Object.entries<object>(schema.properties).filter(([name]) => !(name in values));

/**
 * Each model is a function from what it sees to `{ text, calls }`. It sees the case, its `step` if that is a control,
 * the `schema` of its tool, the number of the `turn`, the `results` so far, and all that `toolSet` knows.
 */
export function serveZoo(models, cases, toolSet) {
  const byOpening = new Map(cases.map((testCase) => [JSON.stringify(testCase.messages), testCase]));
  const lengths = [...new Set<number>(cases.map(({ messages }) => messages.length))].sort((a, b) => b - a);
  return serve(
    ({ body: { model, messages, tools } }) => {
      const testCase = lengths.map((length) => byOpening.get(JSON.stringify(messages.slice(0, length)))).find(Boolean);
      const later = messages.slice(testCase.messages.length);
      const { text = null, calls = [] } = models[model]({
        ...toolSet,
        testCase,
        step: testCase.steps[0],
        schema: tools.find((tool) => tool.function.name === testCase.tool)?.function.parameters,
        turn: later.filter(({ role }) => role === "assistant").length,
        results: later.filter(({ role }) => role === "tool").map(({ content }) => content),
      });
      const toolCalls = calls.map(([name, values], index) => toolCall(name, values, `call_${later.length}_${index}`));
      return completion({ content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) });
    },
    { keepRequests: false },
  );
}
