import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { loadSuite } from "../../src/io/suite/load.js";
import { project, root } from "../support/cli.js";
import { pagedServer } from "../support/mcp-server.mjs";
import { listen } from "../support/server.js";

const bothPages = [{ name: "read_file", readOnly: true }, { name: "write_file" }];

test("an MCP server over stdio gives all its pages", async () => {
  const command = [process.execPath, join(root, "test/support/mcp-server.mjs"), "stdio"];
  expect((await loadSuite({ tools: { mcp: { command } } }, {}, {})).suite.tools).toMatchObject(bothPages);
});

test("an MCP server over HTTP gets its header, and is never asked to call a tool", async () => {
  const seen = [];
  const url = await listen(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const body = await json(request);
    seen.push(`${body.method} ${request.headers.authorization}`);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await pagedServer().connect(transport);
    await transport.handleRequest(request, response, body);
  });
  const { suite } = await loadSuite(
    { tools: { mcp: { url, headers: { authorization: "Bearer ${TOKEN}" } } } },
    {},
    { TOKEN: "t0ken" },
  );
  expect(suite.tools).toMatchObject(bothPages);
  expect(seen).toEqual(
    ["initialize", "notifications/initialized", "tools/list", "tools/list"].map((method) => `${method} Bearer t0ken`),
  );
});

test("a server that dies is quoted", async () => {
  const command = [process.execPath, "-e", "console.error('No licence.')"];
  await expect(loadSuite({ tools: { mcp: { command } } }, {}, {})).rejects.toThrow(
    /did not list its tools[^]*No licence/,
  );
});

const size = { type: "integer", maximum: 5 };

test.each([
  [
    "plain definitions",
    "t.cjs",
    `module.exports = [{ name: "make", parameters: { properties: { size: ${JSON.stringify(size)} } } }];`,
  ],
  [
    "AI SDK tools",
    "t.ts",
    `import { z } from "zod"; const most: number = 5; export const tools = { make: { inputSchema: z.object({ size: z.int().max(most) }), execute() { throw 1; } } };`,
  ],
  [
    "the AI SDK's jsonSchema()",
    "t.mjs",
    `export const make = { description: "", inputSchema: { jsonSchema: { properties: { size: ${JSON.stringify(size)} } } } };`,
  ],
  [
    "zod 3",
    "t.ts",
    `import { z } from "zod/v3"; export default { make: { parameters: z.object({ size: z.number().int().max(5) }) } };`,
  ],
  [
    "an MCP shape",
    "t.mjs",
    `import { z } from "zod"; export default [{ name: "make", inputSchema: { size: z.int().max(5) } }];`,
  ],
  ["a bare zod schema", "t.mjs", `import { z } from "zod"; export const make = z.object({ size: z.int().max(5) });`],
  [
    "a transformed schema beside a part of one",
    "t.mjs",
    `import { z } from "zod"; export const part = z.int().max(5); export const make = z.object({ size: part }).transform((x) => x);`,
  ],
  [
    "a refined zod 3 schema",
    "t.mjs",
    `import { z } from "zod/v3"; export const make = z.object({ size: z.number().int().max(5) }).refine(Boolean);`,
  ],
])("a module with %s", async (_, name, source) => {
  const { path } = project({ [name]: source });
  symlinkSync(join(root, "node_modules"), path("node_modules"), "junction");
  expect((await loadSuite(path(name), {}, {})).suite.tools).toMatchObject([
    { name: "make", parameters: { properties: { size } } },
  ]);
});
