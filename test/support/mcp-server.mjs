// An MCP server whose tools come in two pages. Run as a program, it speaks over stdio.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export function pagedServer() {
  const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
  const inputSchema = { type: "object", properties: { path: { type: "string" } } };
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
    params?.cursor
      ? { tools: [{ name: "write_file", inputSchema }] }
      : { tools: [{ name: "read_file", inputSchema, annotations: { readOnlyHint: true } }], nextCursor: "2" },
  );
  return server;
}

if (process.argv[2] === "stdio") await pagedServer().connect(new StdioServerTransport());
