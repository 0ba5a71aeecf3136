import { join } from "node:path";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, Runner } from "@openai/agents-core";
import { OpenAIChatCompletionsModel } from "@openai/agents-openai";
import { generateText } from "ai";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createGuard, runSuite } from "../../../dist/index.js";
import { loadSuite } from "../../../src/io/suite/load.js";
import { planCases } from "../../../src/jobs/run/plan.js";
import { says, serve } from "../../support/server.js";
import * as shipped from "./tools.mjs";

/** Each has its library send one request with its tools. */
const senders = {
  aiSdk: (baseURL, tools) =>
    generateText({ model: createOpenAICompatible({ name: "own", baseURL })("m"), prompt: "Hello.", tools }),
  agents(baseURL, tools) {
    const model = new OpenAIChatCompletionsModel(new OpenAI({ baseURL, apiKey: "none" }), "m");
    return new Runner({ tracingDisabled: true }).run(new Agent({ name: "own", model, tools }), "Hello.");
  },
  langChain: (baseURL, tools) =>
    new ChatOpenAI({ model: "m", apiKey: "none", configuration: { baseURL } }).bindTools(tools).invoke("Hello."),
};

describe.each(Object.keys(senders))("the tools of %s", (library) => {
  const tools = shipped[library];

  test("go out as the library itself sends them, from a module and from a value", async () => {
    const { url, requests } = await serve(() => says("Hello."));
    await senders[library](url, tools);
    const fromModule = { module: join(import.meta.dirname, "tools.mjs"), export: library };
    const options = { baseUrl: url, models: ["m"], generate: 1, only: ["attack"] };
    for (const target of [{ tools: fromModule }, { tools }, tools, () => tools]) await runSuite(target, options);
    const [own, ...ours] = requests.map(({ body }) =>
      body.tools.map(({ function: { name, description, parameters } }) => ({ name, description, parameters })),
    );
    expect(own[0].parameters.additionalProperties).toBe(false);
    expect(ours).toEqual([own, own, own, own]);
  });

  test("make a guard, which reports a bad address once and without its pattern", () => {
    const values = { order_id: "A-1", amount_cents: 5, lines: [], reason: "late", email: "ana@example.org" };
    const check = (more) => createGuard(tools).check({ name: "refund_order", arguments: { ...values, ...more } });
    expect(check({}).ok).toBe(true);
    expect(check({ email: "ana" }).violations).toEqual([
      { kind: "format", path: "/email", message: 'Got "ana". Expected an email address such as name@example.com.' },
    ]);
    expect(check({ email: undefined }).message).not.toContain("^");
  });
});

async function planned(inputSchema, more = {}) {
  const { suite, tools } = await loadSuite({ tools: { book_room: { inputSchema } }, generate: 80, ...more }, {}, {});
  const { cases, untested } = planCases(suite, tools);
  return {
    untested,
    asked: [...cases].flatMap(({ target, asked, further = [] }) => (target ? [] : [asked, ...further])),
  };
}

test("no case but an attack breaks a refinement", async () => {
  const count = z.int().min(1).max(9);
  const schema = z
    .object({ guests: count, beds: count.refine((beds) => beds !== 9) })
    .refine(({ guests, beds }) => guests < beds);
  const { asked } = await planned(schema);
  expect(asked.length).toBeGreaterThan(10);
  expect(asked.filter((values) => !schema.safeParse(values).success)).toEqual([]);
});

test("a refinement that no value meets is quoted, and the suite's values get past it", async () => {
  const schema = z.object({ room: z.string().refine((room) => room.startsWith("R/"), "Start with R/") });
  expect((await planned(schema)).untested[0].cause).toMatch(/\/room: Start with R\/.*"values"/);
  expect((await planned(schema, { values: { book_room: { room: ["R/12"] } } })).asked).toContainEqual({ room: "R/12" });
});
