import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { PaginatedResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { parseArgsStringToArgv } from "string-argv";
import { InputError, messageOf } from "../../../core/base/input-error.js";
import type { Json } from "../../../core/base/json.js";
import { redactor, withVariables, type Environment } from "../../../core/base/secrets.js";
import { fetchFor } from "../../network/proxy.js";
import type { Document } from "../document.js";
import type { WrittenMcp } from "../format.js";
import { textValues } from "../models.js";

const mostPages = 1000;

async function listTools(transport: Transport): Promise<Json[]> {
  const client = new Client({ name: "miscall", version: "1" });
  try {
    await client.connect(transport);
    const tools: Json[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < mostPages; page++) {
      // Not `listTools`: that refuses the whole list for one odd schema, and the odd ones are what is to be tested.
      const result = await client.request(
        { method: "tools/list", params: cursor ? { cursor } : {} },
        PaginatedResultSchema,
      );
      tools.push(...([result.tools ?? []].flat() as Json[]));
      cursor = result.nextCursor;
      if (!cursor) return tools;
    }
    throw new Error(`its list has more than ${mostPages} pages`);
  } finally {
    await client.close();
  }
}

/** A query and a user's name and password may be secret, so no message shows them. */
function withoutCredentials(url: string): string {
  return url.replace(/\?.*|(?<=\/\/)[^/]*@/g, "");
}

/** Lists a server's tools, and asks it nothing else. */
export async function readMcpServer(server: WrittenMcp, folder: string, env: Environment): Promise<Document> {
  if (!server.command === !server.url) throw new InputError('"mcp" has either a "command" or a "url".');
  const [command = "", ...args] =
    typeof server.command === "string" ? parseArgsStringToArgv(server.command) : (server.command ?? []);
  const name = `MCP server ${server.url === undefined ? command : withoutCredentials(server.url)}`;
  const secrets: string[] = [];
  const headersOrEnv = withVariables(textValues(server.url ? server.headers : server.env), env, `The ${name}`, secrets);
  let stderrTail = "";

  function connect(): Transport {
    if (server.url) {
      const HttpTransport = /\/sse\/?(\?|$)/.test(server.url) ? SSEClientTransport : StreamableHTTPClientTransport;
      return new HttpTransport(new URL(server.url), {
        fetch: fetchFor(new URL(server.url), env),
        requestInit: { headers: headersOrEnv, redirect: "error" },
      });
    }
    const transport = new StdioClientTransport({
      command,
      args: [...args, ...(server.args ?? [])],
      env: headersOrEnv,
      cwd: folder,
      stderr: "pipe",
    });
    transport.stderr?.on("data", (chunk: Buffer) => {
      stderrTail = (stderrTail + chunk.toString()).slice(-2000);
    });
    return transport;
  }

  try {
    return { file: name, value: { tools: await listTools(connect()) }, lineOf: () => undefined };
  } catch (error) {
    const said = stderrTail ? `\nIt said:\n${stderrTail.trim()}` : "";
    const redact = redactor(secrets);
    throw new InputError(redact(`The ${name} did not list its tools: ${messageOf(error)}.${said}`));
  }
}
