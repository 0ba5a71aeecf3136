import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { loadSuite } from "../../src/io/suite/load.js";
import { bucketTools, jsonLines, project, root, writtenSuite } from "../support/cli.js";
import { serveProtocols } from "../support/protocols.js";
import { goodBucket } from "../support/server.js";
import { plain } from "../zoo/careful.js";
import { answerer } from "../zoo/keeper.js";
import { taskToolSets } from "../zoo/tasks.js";

const protocols = ["responses", "messages", "gemini"];
const creating = (values = goodBucket) => ({ calls: [["create_bucket", values]] });
const env = { KEY: "k-0123456789" };

async function firstRequest(model, more = {}) {
  const server = await serveProtocols(() => creating());
  const suite = writtenSuite(server.url, 1, {
    models: [{ id: "m", apiKeyEnv: "KEY", ...model }],
    system: "Be brief.",
    ...more,
  });
  const own = project({ "suite.json": suite }, env);
  const summary = await own.json("run suite.json");
  return { ...server.requests[0], summary, own, server };
}

describe.each(protocols)("on %s", (protocol) => {
  test("a careful model passes the default mix, streamed and not, and gets its reasoning back in every turn", async () => {
    const [toolSet] = taskToolSets;
    const suite = { tools: join(root, toolSet.file), generate: 100 };
    const own = project({ "suite.json": suite });
    const cases = jsonLines((await own.run("cases suite.json --json")).stdout);
    const taskOpenings = cases.filter(({ kind }) => kind === "task").map(({ messages }) => messages[0].content);
    const answer = answerer({ plain }, cases, toolSet);
    const server = await serveProtocols(({ messages, tools }) => answer("plain", messages, tools));
    const models = [{ id: "m" }, { id: "m", label: "streamed", stream: true }];
    own.write("suite.json", { ...suite, endpoint: { baseUrl: server.url, protocol }, models });

    const summary = await own.json("run suite.json");
    expect(summary.reasons).toEqual([]);
    expect(summary.models.map(({ model, metrics }) => [model, metrics.taskSuccess.rate])).toEqual([
      [`served [${protocol}]`, 1],
      ["served [streamed]", 1],
    ]);
    const half = server.requests.length / 2;
    for (const { tokens } of summary.models)
      expect(tokens).toEqual({ input: 100 * half, cached: 60 * half, output: 10 * half });
    const fourthTurns = server.requests.filter(
      ({ messages }) =>
        messages.length === 7 &&
        [2, 4, 6].every((index) => messages[index].role === "tool") &&
        taskOpenings.includes(messages[0].content),
    );
    expect(fourthTurns.length).toBeGreaterThan(2);
    for (const { body } of fourthTurns)
      expect(JSON.stringify(body).match(/seal\d/g)).toEqual(["seal0", "seal1", "seal2"]);
  });

  test("replay --curl sends the very request, with the key as a variable", async () => {
    const { summary, own, server, body, url, headers } = await firstRequest({
      protocol,
      params: { api_key: "${KEY}" },
    });
    const { stdout } = await own.run(`replay ${summary.runId}.0 --curl`);
    expect(stdout).not.toContain(env.KEY);
    await promisify(execFile)("sh", ["-c", stdout], { env: { ...process.env, ...env } });
    const keyOf = (sent) => Object.entries(sent).filter(([, value]) => value.includes(env.KEY));
    const [, again] = server.requests;
    expect([again.url, again.body, keyOf(again.headers)]).toEqual([url, body, keyOf(headers)]);
  });
});

const parameters = expect.objectContaining({ type: "object" });
const ephemeral = { type: "ephemeral" };

test("a request on Responses is not strict unless asked, and asks that nothing be stored", async () => {
  const { url, headers, body } = await firstRequest({ id: "gpt-5.2", protocol: "responses" });
  expect([url, headers.authorization]).toEqual(["/v1/responses", `Bearer ${env.KEY}`]);
  expect(body).toEqual({
    model: "gpt-5.2",
    tools: Array(2).fill({
      type: "function",
      name: expect.any(String),
      description: expect.any(String),
      parameters,
      strict: false,
    }),
    instructions: "Be brief.",
    store: false,
    include: ["reasoning.encrypted_content"],
    input: [{ role: "user", content: "case 0" }],
  });
  const unsaid = await firstRequest({ protocol: "responses", strict: null, cacheControl: true });
  expect(unsaid.body.tools[0]).not.toHaveProperty("strict");
  expect(unsaid.body.prompt_cache_key).toMatch(/^\w{32}$/);
  expect(unsaid.summary.models[0].model).toBe("served [responses, strict unsaid]");
  const [strict] = (await firstRequest({ protocol: "responses", strict: true })).body.tools;
  expect([strict.strict, strict.parameters.required]).toEqual([true, Object.keys(strict.parameters.properties)]);
});

test("a request on Messages marks the tools and the system prompt for the cache", async () => {
  const { url, headers, body } = await firstRequest({ protocol: "messages" });
  expect([url, headers["x-api-key"], headers["anthropic-version"], headers.authorization]).toEqual([
    "/v1/messages",
    env.KEY,
    "2023-06-01",
    undefined,
  ]);
  expect(body.tools.map((tool) => tool.cache_control)).toEqual([undefined, ephemeral]);
  expect(body).toMatchObject({ max_tokens: 8192, system: [{ text: "Be brief.", cache_control: ephemeral }] });
  const other = await firstRequest({
    protocol: "messages",
    cacheControl: false,
    strict: true,
    params: { max_tokens: 99 },
  });
  expect(JSON.stringify(other.body)).not.toMatch(/cache_control|"maximum"/);
  expect([other.body.max_tokens, other.body.tools[0].strict]).toEqual([99, true]);
});

test("a request on Gemini names the model in its path, and sends the schema as it is", async () => {
  const { url, headers, body } = await firstRequest({
    id: "models/g-3",
    protocol: "gemini",
    strict: true,
    stream: true,
  });
  expect([url, headers["x-goog-api-key"]]).toEqual(["/v1/models/g-3:streamGenerateContent?alt=sse", env.KEY]);
  expect(body).toMatchObject({
    toolConfig: { functionCallingConfig: { mode: "VALIDATED" } },
    systemInstruction: { parts: [{ text: "Be brief." }] },
  });
  expect(body.tools[0].functionDeclarations[0].parametersJsonSchema).toEqual(bucketTools[0].function.parameters);
});

test.each([
  [
    "responses",
    ({ input }) => input.slice(-2),
    [{ call_id: "c0_0", output: expect.stringContaining("mars") }, { call_id: "c0_1" }],
  ],
  [
    "messages",
    ({ messages }) => messages[2].content.map((block) => [block.tool_use_id, block.is_error]),
    [
      ["c0_0", true],
      ["c0_1", undefined],
    ],
  ],
  [
    "gemini",
    ({ contents }) =>
      contents[2].parts.map(({ functionResponse: { name, response } }) => [name, ...Object.keys(response)]),
    [
      ["create_bucket", "error"],
      ["list_buckets", "output"],
    ],
  ],
])(
  "on %s, a refusal goes back as a tool error, with one result for each call",
  async (protocol, resultsIn, expected) => {
    const server = await serveProtocols(({ messages }) =>
      messages.length > 1
        ? creating()
        : { calls: [...creating({ ...goodBucket, region: "mars" }).calls, ["list_buckets", {}]] },
    );
    const { models } = await project({ "suite.json": writtenSuite(server.url, 1) }).json(
      `run suite.json --protocol ${protocol}`,
    );
    expect(models[0].corrections.corrected).toBe(1);
    expect(resultsIn(server.requests[1].body)).toMatchObject(expected);
  },
);

test("a written case's own system message goes to the top, where a protocol takes it only there", async () => {
  const cases = [
    {
      messages: [
        { role: "system", content: "Be kind." },
        { role: "user", content: [{ type: "text", text: "Hi" }] },
      ],
    },
  ];
  const claude = await firstRequest({ protocol: "messages" }, { cases });
  const gemini = await firstRequest({ protocol: "gemini" }, { cases });
  for (const texts of [claude.body.system, gemini.body.systemInstruction.parts])
    expect(texts.map(({ text }) => text)).toEqual(["Be brief.", "Be kind."]);
  for (const { messages } of [claude, gemini]) expect(messages).toEqual([{ role: "user", content: "Hi" }]);
});

test("one model on two protocols gives two rows", async () => {
  const models = protocols.slice(0, 2).map((protocol) => ({ id: "m", protocol }));
  const { summary } = await firstRequest({}, { models });
  expect(summary.models.map(({ model }) => model)).toEqual(["served [responses]", "served [messages]"]);
});

test.each([
  [{ protocol: "messages" }, {}, "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"],
  [{ protocol: "gemini" }, {}, "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"],
  [{ protocol: "responses", apiKeyEnv: "OWN" }, {}, "https://api.openai.com/v1", "OWN"],
  [
    { protocol: "messages", baseUrl: "https://gateway.example/anthropic" },
    {},
    "https://gateway.example/anthropic/v1",
    undefined,
  ],
  [
    { protocol: "messages", baseUrl: "https://api.anthropic.com.example/v1/messages" },
    {},
    "https://api.anthropic.com.example/v1",
    undefined,
  ],
  [{}, { protocol: "gemini", apiKeyEnv: "SHARED" }, "https://generativelanguage.googleapis.com/v1beta", "SHARED"],
  [
    { protocol: "messages" },
    { protocol: "gemini", apiKeyEnv: "SHARED" },
    "https://api.anthropic.com/v1",
    "ANTHROPIC_API_KEY",
  ],
])("the entry %j at the endpoint %j is for %s, with the key %s", async (model, endpoint, baseUrl, apiKeyEnv) => {
  const { suite } = await loadSuite({ tools: bucketTools, endpoint, models: [{ id: "m", ...model }] }, {}, {});
  expect([suite.models[0].baseUrl, suite.models[0].apiKeyEnv]).toEqual([baseUrl, apiKeyEnv]);
});

test.each([
  [{ protocol: "messages", apiKeyEnv: "OWN" }, {}, { baseUrl: "http://127.0.0.1:1/v1" }, undefined],
  [{ apiKeyEnv: "OWN" }, { protocol: "messages" }, { protocol: "gemini" }, "GEMINI_API_KEY"],
  [{}, { apiKeyEnv: "GATEWAY" }, { protocol: "responses" }, "OPENAI_API_KEY"],
])("the key of %j or %j does not follow the flags %j to another host", async (model, endpoint, flags, apiKeyEnv) => {
  const { suite } = await loadSuite({ tools: bucketTools, endpoint, models: [{ id: "m", ...model }] }, flags, {});
  expect(suite.models[0].apiKeyEnv).toBe(apiKeyEnv);
});

test.each([
  [{ id: "m", protocol: "mesages" }, /messages/],
  [{ id: "m", protocol: "messages", strict: null }, /only the protocol responses/],
  [{ id: "m", protocol: "responses", params: { instructions: "Hi" } }, /may not set "instructions"/],
  [{ id: "local:a/b", protocol: "gemini" }, /speaks only/],
])("the entry %j is refused", async (model, message) => {
  await expect(loadSuite({ tools: bucketTools, models: [model] }, {}, {})).rejects.toThrow(message);
});

test("init and lint know the protocols", async () => {
  const own = project({ "odd.json": [{ name: "1st_tool", parameters: { anyOf: [{}] } }] });
  await own.run("init tools.json --protocol messages --model claude");
  expect(own.read("miscall.yaml")).toContain("endpoint:\n  protocol: messages\nmodels:\n  - claude");
  const refusals = async (provider) =>
    (await own.json(`lint odd.json --provider ${provider}`)).findings.flatMap(
      ({ message }) => /^Refused by [^:]+: \w+ \w+/.exec(message) ?? [],
    );
  expect(await refusals("gemini")).toEqual(["Refused by gemini: a name"]);
  expect((await own.run("lint odd.json --provider messages --all")).stdout).toContain("Refused by anthropic: anyOf");
});
