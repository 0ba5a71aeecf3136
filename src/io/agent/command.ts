import { EventEmitter } from "node:events";
import type { JsonObject } from "../../core/base/json.js";
import type { Environment } from "../../core/base/secrets.js";
import { oneLine } from "../../core/base/text.js";
import type { ToolDefinition } from "../../core/domain/tool.js";
import { startLineProcess } from "../child/line-process.js";
import { playerOf, type ExecuteCall, type TakeTurn } from "./play.js";
import { exchangeWith, failed, type AgentProcess } from "./process.js";
import { serveTools } from "./tool-server.js";
import { lastMessageOf } from "./user-agent.js";

export interface CommandSetting {
  /** That of the suite. */
  folder: string;
  env: Environment;
  tools: ToolDefinition[];
}

/** Calls that an agent makes together come as requests of their own, a moment apart. */
const gatheringMs = 25;

/** A client that goes by these would send the tools' address to the proxy. */
function withoutProxyForLoopback(env: Environment): Environment {
  const exempt = [env.no_proxy ?? env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  return exempt.startsWith("*") ? env : { ...env, no_proxy: exempt, NO_PROXY: exempt };
}

/** An agent in any language. It plays one trial, and calls its tools over MCP. */
export async function startAgentCommand(
  command: string[],
  { folder, env, tools }: CommandSetting,
): Promise<AgentProcess> {
  let current: { execute: ExecuteCall; finish(answer: JsonObject): void } | undefined;
  let offered: string[] | undefined;
  let lastPrinted: string | undefined;

  const server = await serveTools({
    tools: () => tools.filter(({ name }) => offered?.includes(name) ?? true),
    execute: (call) => current?.execute(call) ?? Promise.reject(new Error("The agent has ended its turn.")),
  });
  const child = startLineProcess(
    command,
    { cwd: folder, env: withoutProxyForLoopback(env) },
    {
      onObject: (line) => ("text" in line ? current?.finish(line) : (lastPrinted = JSON.stringify(line))),
      onText: (line) => (lastPrinted = line),
    },
  );

  const takeTurn: TakeTurn = async (turn, execute) => {
    const answered = new Promise<JsonObject>((finish) => (current = { execute, finish }));
    offered = turn.offered;
    child.send(JSON.stringify({ messages: turn.messages, mcp: server.url, caseId: turn.caseId }));
    return lastMessageOf(await child.unlessEnded(answered).finally(() => (current = undefined)));
  };

  const events = new EventEmitter();
  const hear = playerOf(
    takeTurn,
    (message) => events.emit("message", message),
    (goOn) => setTimeout(goOn, gatheringMs),
  );
  const next = exchangeWith(events, hear);
  events.emit("message", (await child.started) ? { type: "ready" } : failed(await child.ended));
  return {
    async next(seconds, message) {
      const event = await next(seconds, message);
      if (event.type !== "failed" || lastPrinted === undefined) return event;
      return failed(
        `${event.cause}. It ends a turn with a line {"text": …}, and last printed: ${oneLine(lastPrinted)}`,
      );
    },
    isReusable: () => false,
    async end(hasFinished) {
      await (hasFinished ? child.stop() : child.kill());
      server.close();
    },
  };
}
