import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/base/input-error.js";
import type { Environment } from "../../core/base/secrets.js";
import { shellWord } from "../../core/base/text.js";
import { isFunctionName, type GivenFunctions, type ModelEntry } from "../../core/domain/suite.js";
import type { ToolDefinition } from "../../core/domain/tool.js";
import type { AgentPool, AgentSource } from "../../io/agent/pool.js";
import type { Agent } from "../../io/agent/user-agent.js";
import type { Channel } from "../../io/endpoint/client.js";
import { healthWatch } from "./health.js";

/** The user's agent, ready to play. */
export interface RunningAgent {
  pool: AgentPool;
  /** Waits for the entry's pace, and says whether one more trial may start. A trial counts as one request. */
  admit(): Promise<boolean>;
  /** Told how each trial ended, with the cause where it failed. */
  note(failure?: string): void;
}

export interface AgentSetting extends Pick<Channel, "pace" | "admit"> {
  /** That of the suite. */
  folder: string;
  functions?: GivenFunctions;
  tools: ToolDefinition[];
  env: Environment;
  giveUp(cause: string): void;
}

async function sourceOf(agent: NonNullable<ModelEntry["agent"]>, setting: AgentSetting): Promise<AgentSource> {
  if (typeof agent === "object") {
    const { startAgentCommand } = await import("../../io/agent/command.js");
    return { name: agent.command.map(shellWord).join(" "), start: () => startAgentCommand(agent.command, setting) };
  }
  const { startAgentFunction, startAgentModule } = await import("../../io/agent/process.js");
  const [file, given] = [resolve(setting.folder, agent), setting.functions?.[agent]];
  if (!isFunctionName(agent)) return { name: file, start: () => startAgentModule(file, setting.env) };
  if (given) return { name: agent, start: () => startAgentFunction(given as Agent) };
  throw new InputError(`The agent is ${agent}, and only the program that called runSuite has it.`);
}

export async function runAgent(
  agent: NonNullable<ModelEntry["agent"]>,
  { timeout }: ModelEntry,
  setting: AgentSetting,
): Promise<RunningAgent> {
  const { openAgentPool } = await import("../../io/agent/pool.js");
  const watch = healthWatch();
  return {
    pool: await openAgentPool(await sourceOf(agent, setting), timeout, setting.env),
    admit: () => sleep(setting.pace()).then(setting.admit),
    note(failure) {
      const cause = watch({ severity: failure === undefined ? undefined : "request", text: failure ?? "" });
      if (cause) setting.giveUp(cause);
    },
  };
}
