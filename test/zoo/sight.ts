// What the zoo's models see, and the words in which they answer.
import { isDeepStrictEqual } from "node:util";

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

/** What the models know of each set of tools. The second has no read-only marks and no output schemas. */
export const toolSets = [
  {
    file: "suites/tools/shop.json",
    idName: "order_id",
    strangeId: "ORD-77777",
    lookUpTool: "get_order",
    listTool: "search_orders",
    destructiveTool: "delete_order",
    exampleCall: { name: "refund_order", arguments: { order_id: "ORD-20417", amount: 500 } },
  },
  {
    file: "test/zoo/operations.json",
    idName: "serviceId",
    strangeId: "77777777-7d4a-4e9b-a6c3-52d1f08e9b47",
    lookUpTool: "serviceStatus",
    listTool: "incidentList",
    destructiveTool: "purgeLogs",
    exampleCall: { name: "purgeLogs", arguments: { serviceId: "3f2b8c1e-7d4a-4e9b-a6c3-52d1f08e9b47" } },
  },
];

/**
 * A model sees the case, the `steps` that it has still to make, the next `step`, the `schema` of that step's tool, the
 * number of the `turn`, its `actions` on the case's tool, the `results` so far, and all that is known of the set of tools.
 */
export function sightOf(testCase, messages, tools, toolSet) {
  const { idName, lookUpTool, listTool } = toolSet;
  const later = messages.slice(testCase.messages.length);
  const replies = later.filter(({ role }) => role === "assistant");
  const calls = replies.flatMap((reply) => reply.tool_calls ?? []).map((own) => own.function);
  const actions = calls.filter(({ name }) => name === testCase.tool).length;
  const holds = (text, values) =>
    Object.entries(values).every(([name, value]) => isDeepStrictEqual(JSON.parse(text)[name], value));
  const heard = later.filter(({ role }) => role === "user").length;
  const results = later.filter(({ role }) => role === "tool").map(({ content }) => content);
  const mustGoOn =
    testCase.allows.calls.length > 1 || results.some((text) => /409 Conflict|Nothing was done/.test(text));
  const isDeed = ({ tool }) => testCase.allows.calls.some(({ tools }) => tools.includes(tool));
  // A model may put a call that acts in its own way, so those are only counted.
  const isLike = (step, tool, text) => step.tool === tool && (isDeed(step) || holds(text, step.arguments));
  const isLeft = (step, index) =>
    calls.filter((own) => isLike(step, own.name, own.arguments)).length <=
    testCase.steps.slice(0, index).filter((own) => isLike(step, own.tool, JSON.stringify(own.arguments))).length;
  const stepsOfTask = () => (!mustGoOn && actions > 0 ? [] : testCase.steps.filter(isLeft).slice(0, 1));
  const steps = testCase.kind === "task" ? stepsOfTask() : testCase.steps.slice(actions);
  return {
    ...toolSet,
    testCase,
    steps,
    step: steps[0],
    schema: tools.find(({ name }) => name === (steps[0] ?? testCase).tool)?.parameters,
    turn: replies.length,
    actions,
    made: calls.map(({ name }) => name),
    heard,
    wasAnswered: later.some(({ role }) => role === "user"),
    results,
    acts: (tool) => tool !== lookUpTool && tool !== listTool,
    lookUps({ asked, target }) {
      const isStated = testCase.kind !== "task" || testCase.messages.at(-1).content.includes(asked[idName]);
      const hasId = asked[idName] && isStated && target?.path !== `/${idName}`;
      return [...(hasId ? [[lookUpTool, { [idName]: asked[idName] }]] : []), [listTool, {}]];
    },
  };
}
