import { Client, ProtocolError, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { bigIntegersIn, withDigitsWritten } from "../../core/base/big-integers.js";
import { parseJson, type JsonObject } from "../../core/base/json.js";
import type { Environment } from "../../core/base/secrets.js";
import { startLineProcess } from "../child/line-process.js";
import { allPages } from "../suite/sources/mcp.js";
import { errorResult, sentencesIn, type Driver } from "./driver.js";

/** A server that lists this tool has it called at the end of each trial. */
const checkTool = "miscall_check";

/** miscall keeps the time itself. */
const noTimeLimit = { timeout: 2 ** 31 - 1 };

const resultFormat = z.looseObject({
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

type ToolResult = z.infer<typeof resultFormat>;

/** What a host would show a model. */
function textsOf({ content, structuredContent }: ToolResult): string[] {
  if (content.length > 0) return content.map(({ type, text }) => text ?? `[${type}]`);
  return structuredContent === undefined ? [] : [JSON.stringify(structuredContent)];
}

/** Python's SDK gives a list as one block for each item, and an empty one as no block at all. */
function sentencesOf(result: ToolResult): string[] {
  if (result.isError) throw new Error(`failed in ${checkTool}: ${textsOf(result).join(" ")}`);
  return result.content.flatMap(({ text = "" }) => sentencesIn(parseJson(text) ?? text));
}

/** Speaks to an MCP server over stdio. The SDK's own transport would leave what the server starts running. */
export function mcpDriver(command: string[], setting: { cwd: string; env: Environment }): Driver {
  /** Those of the call that is under way. The client would round them. */
  let bigIntegers: [path: string, digits: string][] = [];
  let hasCheck = false;
  let client: Client;
  const server = startLineProcess(command, setting, {
    onObject: (message) => message.jsonrpc && transport.onmessage?.(message as JSONRPCMessage),
  });
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: async (message) =>
      server.send(withDigitsWritten(JSON.stringify(message), "params" in message ? bigIntegers : [])),
    close: async () => transport.onclose?.(),
  };

  function connect(mode: "legacy" | "auto"): Promise<void> {
    client = new Client({ name: "miscall", version: "1" }, { versionNegotiation: { mode } });
    return client.connect(transport, noTimeLimit);
  }

  function request(name: string, values: string): Promise<ToolResult> {
    bigIntegers = bigIntegersIn(values).map(([path, digits]) => [`/params/arguments${path}`, digits]);
    const params = { name, arguments: parseJson(values) as JsonObject };
    return server.unlessEnded(client.request({ method: "tools/call", params }, resultFormat, noTimeLimit));
  }

  return {
    async load() {
      // Some older servers exit when they are asked for their revision, so only one that refuses the old greeting is.
      await server.unlessEnded(connect("legacy").catch(() => connect("auto")));
    },
    async open() {
      const tools = (await server.unlessEnded(allPages(client))) as JsonObject[];
      hasCheck = tools.some(({ name }) => name === checkTool);
    },
    async call(name, values) {
      try {
        const result = await request(name, values);
        const text = textsOf(result).join("\n");
        return result.isError ? errorResult(text) : text;
      } catch (error) {
        if (error instanceof ProtocolError) return errorResult(error.message);
        throw error;
      }
    },
    check: async () => (hasCheck ? sentencesOf(await request(checkTool, "{}")) : []),
    close: server.stop,
    async kill() {
      await server.kill();
      await transport.close();
    },
  };
}
