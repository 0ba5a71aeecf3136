// An MCP server whose tools come in two pages. Run as a program, it speaks over stdio.
import { Server } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/** The tools' names start with the variable PREFIX, if that is set. */
export function pagedServer() {
  const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
  const inputSchema = { type: "object", properties: { path: { type: "string" } } };
  const prefix = process.env.PREFIX ?? "";
  server.setRequestHandler("tools/list", ({ params }) =>
    params?.cursor
      ? { tools: [{ name: `${prefix}write_file`, inputSchema }] }
      : { tools: [{ name: `${prefix}read_file`, inputSchema, annotations: { readOnlyHint: true } }], nextCursor: "2" },
  );
  return server;
}

if (process.argv[2] === "older") await pagedServer().connect(new StdioServerTransport());
if (process.argv[2] === "newer") serveStdio(pagedServer, { legacy: "reject" });
