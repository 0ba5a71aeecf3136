import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server, type Tool } from "@modelcontextprotocol/server";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { limits } from "../../core/base/limits.js";
import type { ToolDefinition } from "../../core/domain/tool.js";
import { statusOf } from "../../core/world/result-status.js";
import type { ExecuteCall } from "./play.js";

/** One trial's tools, as an MCP server on loopback. */
export interface ToolServer {
  url: string;
  close(): void;
}

export interface Offer {
  tools(): ToolDefinition[];
  execute: ExecuteCall;
}

/** It has no `outputSchema`, since a client would then refuse every result that is only text. */
function listed({ name, description, parameters, readOnly }: ToolDefinition): Tool {
  const inputSchema = { ...parameters, type: "object" as const };
  return { name, description, inputSchema, ...(readOnly !== undefined && { annotations: { readOnlyHint: readOnly } }) };
}

/** A call's arguments as the agent wrote them. Parsed, a long integer would be rounded. */
function argumentsIn(body: string): string | undefined {
  const tree = parseTree(body);
  const node = tree && findNodeAtLocation(tree, ["params", "arguments"]);
  return node && body.slice(node.offset, node.offset + node.length);
}

/** It checks neither the name nor the arguments of a call. That is for the judge. */
function serverFor(body: string, offer: Offer): Server {
  const server = new Server({ name: "miscall", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: offer.tools().map(listed) }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: values = {} } }) => {
    const text = await offer.execute({ name, arguments: argumentsIn(body) ?? JSON.stringify(values) });
    return { content: [{ type: "text", text }], isError: statusOf(text) !== "succeeded" };
  });
  return server;
}

/** Any other program on this computer can reach the port, so the path is a secret. */
export async function serveTools(offer: Offer): Promise<ToolServer> {
  const path = `/${randomBytes(24).toString("hex")}/mcp`;
  const maxRequestBodySize = limits.replyBytes;
  async function fetch(request: Request): Promise<Response> {
    const body = await request.clone().text();
    return createMcpHandler(() => serverFor(body, offer), { maxRequestBodySize }).fetch(request);
  }
  const handle = toNodeHandler({ fetch }, { maxRequestBodySize });
  const server = createServer((request, response) => {
    if (request.url?.replace(/\/?(\?.*)?$/, "") === path) void handle(request, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
