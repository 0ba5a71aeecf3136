import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../../core/base/secrets.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { AgentPool } from "../../io/agent/pool.js";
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
  env: Environment;
  giveUp(cause: string): void;
}

export async function runAgent(file: string, { timeout }: ModelEntry, setting: AgentSetting): Promise<RunningAgent> {
  const { openAgentPool } = await import("../../io/agent/pool.js");
  const watch = healthWatch();
  return {
    pool: await openAgentPool(resolve(setting.folder, file), timeout, setting.env),
    admit: () => sleep(setting.pace()).then(setting.admit),
    note(failure) {
      const cause = watch({ severity: failure === undefined ? undefined : "request", text: failure ?? "" });
      if (cause) setting.giveUp(cause);
    },
  };
}
