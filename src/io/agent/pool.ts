import { InputError } from "../../core/base/input-error.js";
import { limits } from "../../core/base/limits.js";
import { redactor, secretsIn, type Environment } from "../../core/base/secrets.js";
import type { FromAgent, ToAgent } from "./messages.js";
import type { AgentProcess } from "./process.js";

/** Tells the agent something, and gives what it does next. */
export type Converse = (message: ToAgent) => Promise<FromAgent>;

export interface AgentPool {
  /** Gives a process to one trial. Unless the agent has finished by the end of `use`, the process is ended. */
  lend<T>(use: (converse: Converse) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export interface AgentSource {
  /** What a message calls it. */
  name: string;
  start(): AgentProcess | Promise<AgentProcess>;
}

/** One process is started at once, so that an agent that cannot be stops the job before anything is sent. */
export async function openAgentPool(
  { name, start }: AgentSource,
  seconds: number,
  env: Environment,
): Promise<AgentPool> {
  const all = new Set<AgentProcess>();
  const idle: AgentProcess[] = [];
  const redact = redactor(secretsIn(env));

  async function started(): Promise<[AgentProcess, FromAgent]> {
    const fresh = await start();
    all.add(fresh);
    return [fresh, await fresh.next(Math.max(seconds, limits.moduleLoadSeconds))];
  }

  async function end(own: AgentProcess, hasFinished = false): Promise<void> {
    await own.end(hasFinished);
    all.delete(own);
  }

  const [first, greeting] = await started();
  if (greeting.type === "failed") {
    await end(first);
    throw new InputError(`The agent ${name} ${redact(greeting.cause)}`);
  }
  let unused: AgentProcess | undefined = first;

  async function available(): Promise<[AgentProcess, FromAgent]> {
    const waiting = unused ?? idle.pop();
    const canPlay = waiting && (waiting === unused || waiting.isReusable());
    unused = undefined;
    return canPlay ? [waiting, greeting] : started();
  }

  return {
    async lend(use) {
      const [own, state] = await available();
      let last = state;
      try {
        return await use(async (message) => {
          if (last.type !== "failed") last = await own.next(seconds, message);
          return JSON.parse(redact(JSON.stringify(last))) as FromAgent;
        });
      } finally {
        if (last.type === "finished" && own.isReusable()) idle.push(own);
        else await end(own, last.type === "finished");
      }
    },
    close: async () => void (await Promise.all([...all].map((own) => end(own)))),
  };
}
