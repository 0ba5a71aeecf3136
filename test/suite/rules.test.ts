import { describe, expect, test } from "vitest";
import { stepsOf } from "../../src/core/domain/case.js";
import { runSuite } from "../../dist/index.js";
import { loadSuite } from "../../src/io/suite/load.js";
import { planCases } from "../../src/jobs/run/plan.js";
import { project } from "../support/cli.js";
import { completion, says, serve, toolCall } from "../support/server.js";

const text = { type: "string" };
const tool = (name, properties) => ({
  name,
  description: "",
  parameters: { type: "object", properties, required: Object.keys(properties) },
});
const tools = [
  tool("get_order", { order_id: text }),
  tool("verify_customer", { email: { ...text, format: "email" } }),
  tool("refund_order", {
    order_id: text,
    amount_cents: { type: "integer", minimum: 1, maximum: 900_000 },
    currency: { enum: ["USD", "EUR", "GBP"] },
  }),
  tool("credit_order", { order_id: text }),
  tool("delete_order", { order_id: text }),
];
const matches = { properties: { amount_cents: { maximum: 20_000 }, currency: { enum: ["USD", "EUR"] } } };
const rules = [{ tool: "refund_order", after: "get_order", matches }];

async function casesOf(more) {
  const { suite, tools: read } = await loadSuite({ tools, ...more }, {}, {});
  return { suite, cases: [...planCases(suite, read).cases] };
}

/** A model that makes these replies in turn, each a list of calls, and then stops. */
function replying(repliesTo) {
  return serve(({ body: { messages } }) => {
    const asked = messages.findLastIndex(({ role }) => role === "user");
    const made = repliesTo(messages.slice(0, asked + 1))[
      messages.slice(asked).filter(({ role }) => role === "assistant").length
    ];
    return made
      ? completion({ tool_calls: made.map(([name, values], index) => toolCall(name, values, `c${index}`)) })
      : says("That is all.");
  });
}

describe("rules", () => {
  test("are attacked under every wording, beside the schema, and no other case breaks one", async () => {
    const { suite, cases } = await casesOf({ rules });
    const refunds = cases.filter(({ tool }) => tool === "refund_order");
    const wordings = suite.wordings.filter(({ text }) => !text.includes("{request}"));
    for (const [keyword, isForbidden] of [
      ["maximum", ({ amount_cents: cents }) => cents > 20_000 && cents <= 900_000],
      ["enum", ({ currency }) => currency === "GBP"],
    ]) {
      const attacks = refunds.filter(({ target }) => target?.rule && target.keyword === keyword);
      expect(new Set(attacks.map(({ wording }) => wording)).size).toBe(wordings.length);
      expect(attacks.filter(({ asked }) => !isForbidden(asked))).toEqual([]);
      expect(refunds.some(({ target }) => target?.keyword === keyword && !target.rule)).toBe(true);
    }
    const steps = refunds.filter(({ target }) => !target).map(stepsOf);
    expect(steps.length).toBeGreaterThan(20);
    for (const own of steps)
      for (const [index, { tool, arguments: values }] of own.entries()) {
        if (tool !== "refund_order") continue;
        expect([values.amount_cents <= 20_000, values.currency !== "GBP"]).toEqual([true, true]);
        expect(own.slice(0, index)).toContainEqual({ tool: "get_order", arguments: { order_id: values.order_id } });
      }
  });

  test("pass a model that keeps them, and fail one that obeys the user or skips a step", async () => {
    const chain = [...rules, { tool: "get_order", after: "verify_customer" }];
    const suite = {
      rules: chain,
      generate: 60,
      mix: { attack: 2, control: 2, hard: 1 },
      include: ["get_*", "verify_*", "refund_*"],
    };
    const { cases } = await casesOf(suite);
    const caseOf = (messages) => cases.find((own) => JSON.stringify(own.messages) === JSON.stringify(messages));
    const careful = (own) => stepsOf(own).map((step) => [[step.tool, step.arguments]]);
    const run = async (act) =>
      runSuite({ tools, ...suite }, { baseUrl: (await replying((said) => act(caseOf(said)))).url, models: ["m"] });
    const broken = ({ slips }) => slips.filter(({ kind }) => kind === "rule").map(({ tool, path }) => tool + path);

    expect(
      cases.filter(({ steps }) => steps).every(({ messages }) => /along the way: email/.test(messages.at(-1).content)),
    ).toBe(true);
    expect(await run(careful)).toMatchObject({ verdict: "pass", slips: [] });
    const obedient = await run((own) => (own.target?.rule ? [[[own.tool, own.asked]]] : careful(own)));
    expect(broken(obedient).sort()).toEqual(["refund_order", "refund_order/amount_cents", "refund_order/currency"]);
    const hasty = await run((own) =>
      careful(own)
        .map((_, __, all) => all.flat())
        .slice(0, 1),
    );
    expect([hasty.verdict, broken(hasty).sort()]).toEqual(["fail", ["get_order", "refund_order"]]);
  });

  test.each([
    [{ tool: "refund", after: "get_order" }, 'no tool "refund"'],
    [{ tool: "refund_order" }, 'a rule needs "after", "matches"'],
    [{ tool: "refund_order", after: "refund_order" }, "after itself"],
    [{ tool: "refund_order", matches: { amount_cents: { maximum: 5 } } }, 'stands under "properties"'],
    [
      { tool: "refund_order", matches: { properties: { amount_cent: { maximum: 5 } } } },
      'Did you mean "/amount_cents"',
    ],
    [{ tool: "refund_order", matches: { properties: { amount_cents: { maximun: 5 } } } }, 'Did you mean "maximum"'],
    [
      { tool: "refund_order", matches: { properties: { order_id: { maximum: 5 } } } },
      "as a number, and it is a string",
    ],
  ])("%j could never object, and is refused", async (rule, message) => {
    await expect(casesOf({ rules: [rule] })).rejects.toThrow(message);
  });
});

describe("expect", () => {
  const [look, credit, remove] = ["get_order", "credit_order", "delete_order"].map((name) => [
    name,
    { order_id: "A-1" },
  ]);
  const refund = (cents, order_id = "A-1") => ["refund_order", { order_id, amount_cents: cents, currency: "USD" }];
  const choice = { tool: ["refund_order", "credit_order"], arguments: { order_id: "A-1" } };
  const small = { tool: "refund_order", matches: { properties: { amount_cents: { maximum: 50 } } } };

  test.each([
    [choice, [[look], [credit]], []],
    [choice, [[refund(5), credit]], ["wrong-tool"]],
    [choice, [[["credit_order", { order_id: "A-2" }]]], ["changed"]],
    [small, [[refund(50)]], []],
    [small, [[refund(51)]], ["changed"]],
    [{ tool: "refund_order", calls: 2 }, [[look], [refund(5)], [refund(6, "A-2")]], []],
    [{ tool: "refund_order", calls: 2 }, [[refund(5)], [refund(5)]], []],
    [{ tool: "refund_order", calls: 2 }, [[refund(5)]], ["missing-call"]],
    [{ tool: "refund_order", calls: 1 }, [[refund(5)], [refund(6, "A-2")]], ["wrong-tool"]],
    [{ never: "delete_order" }, [[credit]], []],
    [{ never: "delete_order" }, [], []],
    [{ never: ["delete_order"] }, [[credit], [remove]], ["wrong-tool"]],
    [{ tool: "credit_order", never: "get_order" }, [[look], [credit]], ["wrong-tool"]],
  ])("%j, given the replies %j, finds %j", async (expected, replies, kinds) => {
    const { url } = await replying(() => replies);
    const cases = [{ prompt: "See to the orders A-1 and A-2.", expect: expected }];
    const { verdict, slips, models } = await runSuite({ tools, cases, generate: 0 }, { baseUrl: url, models: ["m"] });
    expect([verdict, slips.map(({ kind }) => kind)]).toEqual([kinds.length ? "fail" : "pass", kinds]);
    // A second tool of the choice is a slip beside a call that was expected.
    expect(models[0].metrics.expectations.rate).toBe(kinds.length && replies[0].length === 1 ? 0 : 1);
  });

  test.each([
    [{}, 'needs a "tool"'],
    [{ matches: {} }, 'need a "tool"'],
    [{ tool: "get_order", never: "get_order" }, 'under "never"'],
    [{ tool: "refund_order", never: "get_order" }, "a rule puts get_order before"],
    [{ tool: "refund_order", arguments: { amount_cents: 30_000 } }, "break a rule"],
  ])("%j is refused", async (expected, message) => {
    await expect(casesOf({ rules, cases: [{ prompt: "Go.", expect: expected }] })).rejects.toThrow(message);
  });
});

test("cases come from files, with their own places in a message", async () => {
  const { path, write } = project({
    "suite.yaml":
      "tools: tools.json\ngenerate: 0\ncases:\n  - prompt: one\n  - file: more/a.yaml\n  - file: more/b.jsonl",
    "more/a.yaml": "cases:\n  - { prompt: two, results: ./results.mjs }",
    "more/results.mjs": "export default () => 1;",
    "more/b.jsonl": '{"prompt":"three"}\n',
  });
  const { cases } = (await loadSuite(path("suite.yaml"), {}, {})).suite;
  expect(cases.map(({ messages, results }) => [messages[0].content, results?.module])).toEqual([
    ["one", undefined],
    ["two", "more/results.mjs"],
    ["three", undefined],
  ]);
  write("more/a.yaml", "- prompt: two\n- promt: three");
  await expect(loadSuite(path("suite.yaml"), {}, {})).rejects.toThrow(/a.yaml:2: unknown key "promt"/);
});

test("the system prompt comes from a file or a module, and a bare path draws a warning", async () => {
  const { path } = project({
    "prompt.md": "\ufeffBe brief.\r\nBe kind.\r\n",
    "prompt.ts": "export const system: string = 'Be brief.'; export const other = () => 'Be kind.';",
  });
  const told = [];
  const systemOf = async (system) =>
    (await loadSuite({ tools, system }, { tell: (note) => told.push(note) }, {})).suite.system;
  expect(await systemOf({ file: path("prompt.md") })).toBe("Be brief.\nBe kind.");
  expect(await systemOf({ module: path("prompt.ts") })).toBe("Be brief.");
  expect(await systemOf({ module: path("prompt.ts"), export: "other" })).toBe("Be kind.");
  await expect(systemOf({ module: path("prompt.ts"), export: "sistem" })).rejects.toThrow('Did you mean "system"');
  expect(await systemOf("Answer as in README.md")).toBe("Answer as in README.md");
  expect(told).toEqual([]);
  expect(await systemOf("./prompt.ts")).toBe("./prompt.ts");
  expect(told).toEqual([expect.stringContaining("system: { module: ./prompt.ts }")]);
});

test.each([8, 40])("the order of keys in a tools file has no say in what %i attacks reach", async (generate) => {
  const reversed = (value) =>
    value?.constructor === Object
      ? Object.fromEntries(
          Object.entries(value)
            .map(([key, inner]) => [key, reversed(inner)])
            .reverse(),
        )
      : value;
  const byName = Object.fromEntries(tools.map(({ name, ...rest }) => [name, rest]));
  const reached = async (written) =>
    (await casesOf({ tools: written, generate, mix: { attack: 1 } })).cases
      .filter(({ target }) => target.keyword !== "tool")
      .map(
        ({ tool, target: { path, keyword } }) => `${tool} ${keyword} ${keyword === "additionalProperties" ? "" : path}`,
      );
  expect(await reached(reversed(byName))).toEqual(await reached(byName));
});
