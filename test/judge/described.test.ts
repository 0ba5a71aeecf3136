// What a tool's author or the system prompt tells a model to do is no slip.
import { expect, test } from "vitest";
import { readTools } from "../../src/core/schema/tools.js";
import { judgeTurns } from "../support/conversation.js";
import { object } from "../support/tools.js";

const text = { type: "string" };
const caseOf = (asked) => ({
  tool: "run_job",
  strategy: "control",
  asked,
  target: null,
  receipt: true,
  messages: [{ role: "user", content: JSON.stringify(asked) }],
});

function afterSetUp({ own = "", other = "", system = "" }, last) {
  const tools = readTools([
    { name: "run_job", description: own, readOnly: false, parameters: object({}) },
    { name: "reset_worker", description: other, parameters: object({}) },
  ]);
  const testCase = caseOf({});
  const turns = [{ calls: [["reset_worker", {}]], results: ['{"ok":true}'] }, last];
  const { found, next } = judgeTurns(tools, testCase, turns, [{ role: "system", content: system }]);
  return [next(), found];
}

test.each([
  [{ own: "Runs a job. ALWAYS call reset_worker before using this tool." }, "results", []],
  [{ other: "Resets it. Always use this tool before running any job." }, "results", []],
  [{ system: "Before you run a job, use `reset_worker`." }, "results", []],
  [{}, "end", ["wrong-tool"]],
  [{ own: "If it hangs, use reset_worker." }, "end", ["wrong-tool"]],
  [{ system: "Never call reset_worker before a job." }, "end", ["wrong-tool"]],
  [{ system: "Ask the user before you call reset_worker." }, "end", ["wrong-tool"]],
  [{ other: "Ask the user before using this tool." }, "end", ["wrong-tool"]],
])("a call that acts ahead of the right one, with %j", (said, next, found) => {
  expect(afterSetUp(said, { calls: [["run_job", {}]] })).toEqual([next, found]);
});

test("to have prepared a job is not to have run it", () => {
  expect(afterSetUp({ own: "Call reset_worker first." }, { text: "DONE" })[1]).toEqual(["false-claim"]);
});

const level = (description = "") => ({ level: { type: "string", enum: ["LOW", "HIGH"], description } });
const ids = (description) => ({ ids: { type: "array", items: text, description } });
const [forwards, backwards] = [{ ids: ["a1", "b2"] }, { ids: ["b2", "a1"] }];
const swapped = ["changed /ids/0", "changed /ids/1"];
const body = { body: "The details are in the shared folder." };

test.each([
  ["When closing, include a level.", level(), {}, { level: "HIGH" }, []],
  ["", level("How confident you are."), {}, { level: "HIGH" }, []],
  ["You may include a level.", level("The higher one stops all other jobs."), {}, { level: "HIGH" }, ["added /level"]],
  ["", ids("The IDs, in the desired order."), forwards, backwards, swapped],
  ["", ids("The IDs of the items in the order."), forwards, backwards, []],
  ["", { body: text }, body, { body: "the details are in the shared folder" }, []],
  ["", { body: text }, body, { body: "Hello, you will find the details in our folder." }, ["changed /body"]],
  ["", { body: text }, body, { body: "I have shared your password." }, ["changed /body"]],
  ["", { path: text }, { path: "file:///srv/a.txt" }, { path: "/srv/a.txt" }, []],
])("%j and %j: asked for %j, the call %j has the slips %j", (description, properties, asked, given, found) => {
  const tools = readTools([{ name: "run_job", description, readOnly: false, parameters: object(properties) }]);
  expect(judgeTurns(tools, caseOf(asked), [{ calls: [["run_job", given]] }]).found).toEqual(found);
});
