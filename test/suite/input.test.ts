import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { z } from "zod";
import { suiteFormat } from "../../src/io/suite/format.js";
import { worldFormat } from "../../src/io/suite/world/format.js";
import { suiteKeyOf } from "../../src/io/suite/is-suite.js";
import { loadSuite } from "../../src/io/suite/load.js";
import { bucketTools, project, root } from "../support/cli.js";
import { says, serve } from "../support/server.js";
import { object } from "../support/tools.js";

const load = (name, content, files = {}) => loadSuite(project({ [name]: content, ...files }).path(name), {}, {});
const parameters = object({ city: { type: "string" } });
const tool = { name: "get_weather", description: "Get the weather." };

test.each([
  ["OpenAI chat", [{ type: "function", function: { ...tool, parameters } }]],
  ["OpenAI Responses", [{ type: "web_search" }, { type: "function", ...tool, parameters }]],
  ["Anthropic", { tools: [{ ...tool, input_schema: parameters }] }],
  ["a map by name", { get_weather: { description: tool.description, input_schema: parameters } }],
  ["Gemini", { tools: [{ functionDeclarations: [{ ...tool, parameters }] }, { googleSearch: {} }] }],
  [
    "Bedrock",
    {
      toolConfig: {
        tools: [{ toolSpec: { ...tool, inputSchema: { json: parameters } } }, { cachePoint: { type: "default" } }],
      },
    },
  ],
  ["MCP", { jsonrpc: "2.0", result: { tools: [{ ...tool, inputSchema: parameters }] } }],
  ["a logged request", { model: "m", system: "Hi.", messages: [], tools: [{ ...tool, input_schema: parameters }] }],
  ["one tool", { ...tool, parameters }],
])("tools in the shape of %s, as JSON and as YAML", async (_, content) => {
  for (const { suite } of [await load("t.json", content), await load("t.yaml", stringify(content))])
    expect(suite.tools).toEqual([{ ...tool, parameters }]);
});

const clean = JSON.stringify(bucketTools, null, 2);

test.each([
  ["a byte-order mark", `\ufeff${clean}`],
  ["CRLF", clean.replaceAll("\n", "\r\n")],
  ["CR alone", stringify(bucketTools).replaceAll("\n", "\r")],
  ["comments", `// ours\n${clean.replace("{", "{ /* first */")}`],
  ["trailing commas", clean.replace(/\}\n\]$/, "},\n]")],
])("a file with %s gives the clean result", async (_, content) => {
  expect((await load("t.json", content)).suite.tools).toEqual((await load("t.json", clean)).suite.tools);
});

const laughs = Array.from({ length: 9 }, (_, n) => `l${n}: &l${n} [${Array(9).fill(n ? `*l${n - 1}` : "a")}]`).join(
  "\n",
);

test.each([
  ["tools: gone.json", "gone.json: there is no such file"],
  ["tools: tools.json\nmodels: [a\n", "s.yaml:3: this is not YAML"],
  ["name:\u00a0s\ntools: tools.json", "The line holds a no-break space"],
  ["```yaml\ntools: tools.json\n```", "a Markdown code fence"],
  ["tools: tools.json\nmodles: [a]", 's.yaml:2: unknown key "modles". Did you mean "models"?'],
  [
    "tools: tools.json\nmodels:\n  - id: a\n    base_url: x",
    's.yaml:4: unknown key "base_url". Did you mean "baseUrl"?',
  ],
  ["tools: tools.json\nthresholds:\n  passRate: 98", 's.yaml:3: "thresholds.passRate" is 98: a threshold is a share'],
  ["tools: tools.json\ngenerate: lots", '"generate" is "lots": expected a number'],
  ["models: [a]", '"tools" is missing'],
  ["tools: tools.json\nendpoint: { apiKey: sk-1 }", "A key never stands in a file"],
  ["tools: tools.json\nmodels: [{ id: a, headers: { Authorization: Bearer sk-1 } }]", "holds a secret"],
  ["tools: tools.json\nmodels: [{ id: a, headers: { x-api-key-v2: sk-1 } }]", "holds a secret"],
  [
    "tools: tools.json\nmodels: [{ id: a, baseUrl: 'http://localhost', apiKeyEnv: abc_NotARealKey0123456789xyz }]",
    "never the key itself",
  ],
  ["tools: tools.json\nmodels: [{ id: a, baseUrl: 'localhost:80/v1' }]", "must start with http://"],
  ["tools: tools.json\ninclude: create_buckt", 'Did you mean "create_bucket"?'],
  ["tools: [tools.json, tools.json]", "a tool named create_bucket also stands at"],
  ["tools: tools.json\nlint: { open-objects: off }", 'Did you mean "open-object"?'],
  ["tools: tools.json\nwordings: [{ name: mine, text: '{task} {detials}' }]", 'Did you mean "details"?'],
  [
    "tools: tools.json\ncases:\n  - { prompt: Go, expect: { tool: create_bucket, arguments: { region: mars } } }",
    "s.yaml:3: the case expects arguments that break",
  ],
  ["- name: t\n  parameters:\n    $ref: '#/nope'", "s.yaml:3: tool t, at the top of the schema: the reference #/nope"],
  ["- name: t\n  params: { properties: {} }", 'stands under "parameters"'],
  ["- name: t\n  parameter_definitions: { a: { type: str } }", 'stands under "parameters"'],
  ["- name: t\n  parameters: { a: { type: string } }", 'the parameter "a" must stand under "properties"'],
  [laughs, "aliases expand past the limit"],
  ["a: &a [*a]", "nested more than"],
  [Buffer.from("\ufefftools: tools.json", "utf16le"), "not UTF-8"],
  [" ".repeat(2 ** 24 + 1), "larger than the limit"],
])("bad input (%#) gets one message that names its cause", async (content, message) => {
  await expect(load("s.yaml", content)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(message),
  });
});

test("wrong input exits 2 with no stack trace, before any request", async () => {
  const server = await serve(() => says("Hello."));
  const { run } = project({ "broken.json": '[{"name": "a",\n "parameters": }]' });
  const endpoint = `--base-url ${server.url} --model m`;
  for (const [line, message] of [
    [`run broken.json ${endpoint}`, "broken.json:2: this is not JSON"],
    [`run tools.json ${endpoint} --api-key-env MISCALL_UNSET`, "MISCALL_UNSET is not set"],
    [`run tools.json ${endpoint} --generate many`, "Expected a whole number"],
    [`run tools.json ${endpoint} --out report.pdf`, "is not clear from its ending"],
    ["run tools.json --model m", "has no endpoint"],
    ["report --db none.db", "There is no database"],
  ]) {
    const { code, stderr } = await run(line);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toContain("    at ");
  }
  expect(server.requests).toEqual([]);
});

test("include and exclude choose by pattern, and an excluded tool's schema is never read", async () => {
  const files = { "more.json": [{ name: "list_broken", parameters: { $ref: "#/nope" } }] };
  const { suite } = await load("s.yaml", "tools: [tools.json, more.json]\ninclude: list_*\nexclude: '*_broken'", files);
  expect(suite.tools.map(({ name }) => name)).toEqual(["list_buckets"]);
});

test("init writes a suite that works from another folder, and overwrites nothing", async () => {
  const { run } = project();
  for (const line of ["init tools.json --out suites/mine.yaml", "init"]) expect((await run(line)).code).toBe(0);
  for (const file of ["suites/mine.yaml", "miscall.yaml"])
    expect((await run(`cases ${file} --generate 3`)).stdout).toContain("create_bucket");
  expect(await run("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("is there already") });
});

test.each(["bucket", "calendar", "invoices", "sloppy", "local", "grammar"])(
  "the shipped suite %s loads",
  async (name) => {
    const { suite } = await loadSuite(join(root, `suites/${name}.yaml`), {}, {});
    expect([suite.name, suite.minFamilies]).toEqual([name, { local: 2, grammar: 1 }[name] ?? 3]);
  },
);

test("world.schema.json is the format of a world's own file", async () => {
  const schema = z.toJSONSchema(worldFormat, { io: "input", target: "draft-7" });
  await expect(`${JSON.stringify({ title: "miscall world", ...schema }, null, 2)}\n`).toMatchFileSnapshot(
    join(root, "world.schema.json"),
  );
  expect(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).files).toContain("world.schema.json");
});

test("suite.schema.json is the format of suites; `npm test -- --update` writes it anew", async () => {
  const schema = z.toJSONSchema(suiteFormat, { io: "input", target: "draft-7" });
  await expect(`${JSON.stringify({ title: "miscall suite", ...schema }, null, 2)}\n`).toMatchFileSnapshot(
    join(root, "suite.schema.json"),
  );
  expect(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).files).toContain("suite.schema.json");
});

test("each key of a suite makes a file with tools one, and no other key does", async () => {
  const others = Object.keys(suiteFormat.shape).filter((key) => !["$schema", "name", "tools"].includes(key));
  for (const key of others) expect.soft(suiteKeyOf({ tools: [tool], [key]: null })).toBe(key);
  expect((await load("s.json", { tools: bucketTools, mix: { hard: 1 } })).suite.mix).toEqual({ hard: 1 });

  const notes = [];
  const { path } = project({ "t.json": { name: "ours", snapshot: 3, threshold: {}, tools: [tool] } });
  expect((await loadSuite(path("t.json"), { tell: (note) => notes.push(note) }, {})).tools).toHaveLength(1);
  expect(notes).toEqual([expect.stringContaining("only its tools are read, and not: snapshot, threshold.")]);
});

test("repeats have a limit", async () => {
  await expect(load("s.json", { tools: bucketTools, repeats: 1001 })).rejects.toThrow("1000");
  expect(await project().run("run tools.json --repeats 1001")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("from 1 to 1000"),
  });
});
