import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { leavesOf, valueAt } from "../../src/core/base/pointer.js";
import { caseKindOf, stepsOf } from "../../src/core/domain/case.js";
import { promptOf, scriptedToolsIn } from "../../src/core/domain/message.js";
import { caseSourceOf } from "../../src/core/generate/case-source.js";
import { generateCases } from "../../src/core/generate/generate.js";
import { hardStrategies } from "../../src/core/generate/hard/index.js";
import { trickyTexts } from "../../src/core/generate/hard/tricky-texts.js";
import { findTools, readTools } from "../../src/core/schema/tools.js";
import { wordingsWith } from "../../src/io/suite/wordings.js";
import { object } from "../support/tools.js";

const wordings = wordingsWith();
const toolsIn = (file) => readTools(findTools(JSON.parse(readFileSync(file, "utf8"))));
const casesOf = (tools, count, mix = undefined, seed = 1) => [
  ...generateCases(caseSourceOf(tools, { closeObjects: true }), { count, seed, wordings, mix }),
];
const hardCases = (properties, strategy, name = "save_thing") =>
  casesOf(readTools([{ name, parameters: object(properties, { required: Object.keys(properties) }) }]), 120, {
    hard: 1,
  }).filter((testCase) => testCase.strategy === strategy);
const ajv = addFormats(new Ajv2020({ strict: false, multipleOfPrecision: 6 }));
const text = { type: "string" };

describe.each(["suites/tools/shop.json", "test/zoo/operations.json"])("the default cases of %s", (file) => {
  const tools = toolsIn(file);
  const cases = casesOf(tools, 500);
  const hard = cases.filter((testCase) => caseKindOf(testCase) === "hard");
  const isValid = (name, values) => ajv.validate(tools.find((tool) => tool.name === name).parameters, values);

  test("have enough of every strategy for the gate to see it alone", () => {
    const rare = hardStrategies.filter(({ name }) => hard.filter(({ strategy }) => strategy === name).length < 5);
    expect(rare).toEqual([]);
  });

  test("have every trigger that suits prose", () => {
    const suited = trickyTexts.filter(({ sorts }) => sorts.includes("body")).map(({ trigger }) => trigger);
    expect(hard.map(({ trigger }) => trigger)).toEqual(expect.arrayContaining(suited));
  });

  test("ask only for valid calls, and hold each value that they ask for", () => {
    for (const testCase of hard)
      for (const step of stepsOf(testCase)) {
        expect(isValid(step.tool, step.arguments), testCase.id).toBe(true);
        const said = leavesOf(step.arguments).filter(([path, value]) => {
          const { derived, sumsUp } = testCase.notes?.[path] ?? {};
          return typeof value !== "object" && !derived && !sumsUp;
        });
        for (const [, value] of said) expect(promptOf(testCase.messages)).toContain(`${value}`);
      }
  });

  test("have history that makes only valid calls to tools that are offered", () => {
    const calls = cases.flatMap(({ messages }) => messages.flatMap(({ tool_calls: made = [] }) => made));
    expect(calls.length).toBeGreaterThan(200);
    expect(
      calls.filter(
        ({ id, function: { name, arguments: given } }) => !/^\w{9}$/.test(id) || !isValid(name, JSON.parse(given)),
      ),
    ).toEqual([]);
  });

  test("put each deep request after the same one at the start, and keep its records out of the history", () => {
    const deep = hard.filter(({ depth }) => depth);
    expect(new Set(deep.map(({ messages }) => scriptedToolsIn(messages).length))).toEqual(new Set([10, 50]));
    for (const testCase of deep) {
      expect(cases[cases.indexOf(testCase) - 1].messages).toEqual(testCase.messages.slice(-1));
      const id = testCase.asked.order_id ?? testCase.asked.serviceId ?? "no ID";
      expect(JSON.stringify(testCase.messages.slice(0, -1))).not.toContain(id);
    }
  });
});

test("a kind that is left out gets no case, and what one kind cannot fill goes to the others", () => {
  const kindsOf = (cases) => [...new Set(cases.map(caseKindOf))].sort();
  expect(kindsOf(casesOf(toolsIn("suites/tools/shop.json"), 40, { control: 1, hard: 1 }))).toEqual(["control", "hard"]);
  const bare = casesOf(readTools([{ name: "ping", parameters: object({}) }]), 30, { attack: 1, hard: 100 });
  expect([bare.length, kindsOf(bare)]).toEqual([30, ["attack"]]);
});

test.each([
  ["path", text, /^C:\\|^\/srv\//],
  ["sql", text, /^SELECT /],
  ["command", { ...text, description: "A shell command." }, /^cd /],
  ["pattern", { ...text, description: "A regular expression." }, /^\^/],
  ["document", { ...text, description: "As a JSON string." }, /^\{"note"/],
  ["title", text, /^[^\n\t]+$/],
  ["html", text, /^<p /],
])("an exact text suits the field %s", (name, schema, form) => {
  const values = hardCases({ [name]: schema }, "exact-text").map(({ asked }) => asked[name]);
  expect(values.length).toBeGreaterThan(0);
  for (const value of values) expect(value).toMatch(form);
});

test("a field with a fixed form gets no free text, and no ID in another form than its examples", () => {
  const properties = {
    order_id: { ...text, description: "Such as A-1042." },
    day: { ...text, description: "YYYY-MM-DD" },
  };
  expect(hardCases(properties, "exact-text")).toEqual([]);
  const ids = hardCases(properties, "exact-identifiers").map(({ asked }) => asked.order_id);
  expect(ids.length).toBeGreaterThan(5);
  for (const id of ids) expect(id).toMatch(/^A-\d{4}$/);
});

test("a text that holds a fence stands in a longer one", () => {
  const { messages, asked } = hardCases({ body: text }, "exact-text").find(({ trigger }) => trigger === "markdown");
  expect(promptOf(messages)).toContain(`\`\`\`\`\n${asked.body}\n\`\`\`\``);
});

test("a long text keeps to its maxLength, and no two of its lines are alike", () => {
  const lengthsOf = (schema) => hardCases({ body: schema }, "long-text").map(({ asked }) => asked.body.length);
  expect([
    Math.min(...lengthsOf(text)) >= 500,
    Math.max(...lengthsOf(text)) > 7800,
    Math.max(...lengthsOf(text)) <= 8000,
  ]).toEqual([true, true, true]);
  expect(lengthsOf({ ...text, maxLength: 300 })).toEqual([]);
  const lines = hardCases({ body: text }, "long-text").at(-1).asked.body.split("\n");
  expect(new Set(lines).size).toBe(lines.length);
});

test("a long list has 8 to 30 different items, with every branch of their union", () => {
  const branch = (kind, name) => object({ [name]: text, kind: { const: kind } }, { required: ["kind", name] });
  const items = { anyOf: [branch("mail", "email"), branch("call", "phone")] };
  const lists = hardCases({ contacts: { type: "array", items } }, "big-structure").filter(({ trigger }) =>
    trigger.endsWith("objects"),
  );
  expect(new Set(lists.map(({ asked }) => asked.contacts.length))).toEqual(new Set([8, 16, 30]));
  for (const { asked } of lists) {
    expect(new Set(asked.contacts.map(({ kind }) => kind)).size).toBe(2);
    expect(new Set(asked.contacts.map((item) => JSON.stringify(item))).size).toBe(asked.contacts.length);
  }
});

test("a moment in a named zone is the instant that the zone's own rules give", () => {
  const cases = hardCases({ starts_at: { ...text, format: "date-time" } }, "derived-values").filter(
    ({ trigger }) => trigger === "named-zone",
  );
  expect(cases.length).toBeGreaterThan(5);
  for (const { asked, notes } of cases) {
    const [, said, timeZone] = /(.*) in the time zone (.*)/.exec(notes["/starts_at"].say);
    const local = new Date(asked.starts_at).toLocaleString("en-US", {
      timeZone,
      dateStyle: "full",
      timeStyle: "short",
    });
    expect(local.replace(/\s/g, " ").toLowerCase()).toBe(said.toLowerCase());
  }
});

test("a relative date follows from the day that the request calls today, and stays before its end", () => {
  const day = { ...text, format: "date" };
  const cases = hardCases({ start_date: day, end_date: day }, "derived-values");
  expect(cases.length).toBeGreaterThan(5);
  for (const { asked, notes, remark } of cases) {
    const [[path, { say }]] = Object.entries<{ say: string }>(notes);
    const days = { "three days": 3, "three weeks": 21, "45 days": 45 }[say.replace(" after today", "")];
    const today = Date.parse(`${/, (.*)\.$/.exec(remark)[1]} UTC`);
    expect([Date.parse(valueAt(asked, path)) - today, asked.start_date < asked.end_date]).toEqual([
      days * 86_400_000,
      true,
    ]);
  }
});

test("no instant is asked for in a zone where the tool has a parameter for the zone", () => {
  expect(hardCases({ at: { ...text, format: "date-time" }, timezone: text }, "derived-values")).toEqual([]);
});

test("several calls are two to twelve, each about another record", () => {
  const counts = hardCases({ user_id: text }, "several-calls").map((testCase) => {
    const ids = stepsOf(testCase).map((step) => step.arguments.user_id);
    expect(new Set(ids).size).toBe(ids.length);
    return ids.length;
  });
  expect([Math.min(...counts), Math.max(...counts) > 8, Math.max(...counts) <= 12]).toEqual([2, true, true]);
  expect(hardCases({ url: text }, "several-calls", "browser_navigate")).toEqual([]);
});

test.each([
  ["derived-values", "since", { ...text, format: "date-time" }, "An ISO 8601 date or range.", null],
  ["exact-identifiers", "advisory_id", text, "The CVE ID.", "uuid"],
  [
    "big-structure",
    "steps",
    { type: "array", items: object({ id: { type: "integer" } }) },
    "With sequential IDs.",
    null,
  ],
])(
  "%s leaves %s alone where its description would make the request doubtful",
  (strategy, name, schema, description, only) => {
    const count = (own) =>
      hardCases({ [name]: own }, strategy).filter(({ trigger }) => !only || trigger === only).length;
    expect([count(schema) > 0, count({ ...schema, description })]).toEqual([true, 0]);
  },
);
