import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { z } from "zod";
import { InputError, messageOf } from "../../../core/base/input-error.js";
import type { Json } from "../../../core/base/json.js";
import { valueAt } from "../../../core/base/pointer.js";
import { isSecretHeader, redactor, withVariables, type Environment } from "../../../core/base/secrets.js";
import { withTied } from "../../child/tied.js";
import { fetchFor } from "../../network/fetch.js";
import type { Document } from "../document.js";
import type { WrittenMcp } from "../format.js";
import { textValues, wordsOfCommand } from "../own-code.js";

export interface McpServer extends WrittenMcp {
  /** What an mcp.json calls it. */
  name?: string;
  speaksSse?: boolean;
}

const mostPages = 1000;
/** The code with which JSON-RPC refuses a cursor. */
const invalidParams = -32602;

/** An older server may ignore the question for its revision. One that `npx` has yet to fetch needs this long to hear it. */
const probeMs = 20_000;

/** Not the client's own check: that refuses the whole list for one odd schema, and the odd ones are what is to be tested. */
const pageFormat = z.looseObject({ tools: z.unknown(), nextCursor: z.string().nullish() });

/**
 * Only a missing cursor ends the list, and an empty one is followed. But some servers mean the end by it. They then refuse
 * it, or start again.
 */
export async function allPages(client: Client): Promise<Json[]> {
  const tools: Json[] = [];
  const isKnown = (tool: Json): boolean => tools.some((own) => valueAt(own, "/name") === valueAt(tool, "/name"));
  let cursor: string | undefined;
  for (let page = 0; page < mostPages; page++) {
    const result = await client
      .request({ method: "tools/list", params: cursor === undefined ? {} : { cursor } }, pageFormat)
      .catch((error: unknown) => {
        if (cursor === "" && (error as { code?: unknown }).code === invalidParams) return undefined;
        throw error;
      });
    const listed = [result?.tools ?? []].flat() as Json[];
    const leadsOn = listed.length === 0 && Boolean(result?.nextCursor);
    if (cursor === "" && listed.every(isKnown) && !leadsOn) return tools;
    tools.push(...listed);
    cursor = result?.nextCursor ?? undefined;
    if (cursor === undefined) return tools;
  }
  throw new Error(`its list has more than ${mostPages} pages`);
}

async function listTools(transport: Transport): Promise<Json[]> {
  const mode = transport instanceof SSEClientTransport ? "legacy" : "auto";
  const client = new Client(
    { name: "miscall", version: "1" },
    { versionNegotiation: { mode, probe: { timeoutMs: probeMs } } },
  );
  try {
    await client.connect(transport);
    return client.getServerCapabilities()?.tools ? await allPages(client) : [];
  } finally {
    await client.close();
  }
}

/** A query and a user's name and password may be secret, so no message shows them. */
function withoutCredentials(url: string): string {
  return url.replace(/\?.*|(?<=\/\/)[^/]*@/g, "");
}

/** "fetch failed" says nothing. The error that caused it does. */
function causesOf(error: unknown): string {
  const cause =
    error instanceof Error ? (error.cause ?? (error as { data?: { cause?: unknown } }).data?.cause) : undefined;
  const [own, inner] = [messageOf(error), cause === undefined ? "" : causesOf(cause)];
  return own.includes(inner) ? own : `${own} (${inner})`;
}

const aboutEnvironment =
  '\nA server gets only HOME, PATH and the like of the environment. Pass it more with "env", or with --env in init.';

/** Lists a server's tools, and asks it nothing else. */
export async function readMcpServer(server: McpServer, folder: string, env: Environment): Promise<Document> {
  const { url, args = [] } = server;
  if (!server.command === !url) throw new InputError(`${server.name ?? '"mcp"'} has either a "command" or a "url".`);
  const words = wordsOfCommand(server.command ?? []);
  const name = `MCP server ${server.name ?? (url === undefined ? words[0] : withoutCredentials(url))}`;

  const written = textValues(url ? server.headers : server.env);
  // An mcp.json may hold a key as it is.
  const secrets = Object.entries(written).flatMap(([key, value]) =>
    isSecretHeader(key) && value.length >= 8 ? [value] : [],
  );
  const headersOrEnv = withVariables(written, env, `The ${name}`, secrets);
  // In a suite's command, such marks may be meant for a shell that it starts.
  const filled = (text: string): string =>
    server.name ? `${withVariables({ text }, env, `The ${name}`, secrets).text}` : text;
  const [command = "", ...rest] = [...words, ...args].map(filled);
  const address = url && filled(url);
  let stderrTail = "";

  function connect(): Transport {
    if (address) {
      const HttpTransport =
        server.speaksSse || /\/sse\/?(\?|$)/.test(address) ? SSEClientTransport : StreamableHTTPClientTransport;
      // The client follows a redirect only within the origin, so the headers reach no other host.
      return new HttpTransport(new URL(address), {
        fetch: fetchFor(new URL(address), env),
        requestInit: { headers: headersOrEnv },
        redirectPolicy: "same-origin",
      });
    }
    const transport = new StdioClientTransport({ command, args: rest, env: headersOrEnv, cwd: folder, stderr: "pipe" });
    transport.stderr?.on("data", (chunk: Buffer) => {
      stderrTail = (stderrTail + chunk.toString()).slice(-2000);
    });
    return transport;
  }

  try {
    return {
      file: name,
      value: { tools: await withTied(command, () => listTools(connect())) },
      lineOf: () => undefined,
    };
  } catch (error) {
    const said = stderrTail ? `\nIt said:\n${stderrTail.trim()}${aboutEnvironment}` : "";
    throw new InputError(redactor(secrets)(`The ${name} did not list its tools: ${causesOf(error)}.${said}`));
  }
}
