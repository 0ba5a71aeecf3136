import { EventEmitter, on } from "node:events";
import type { Environment } from "../../core/base/secrets.js";
import { endingOf } from "../child/ending.js";
import { inTime } from "../child/in-time.js";
import { spawnTied } from "../child/tied.js";
import { shippedFile } from "../suite/shipped-file.js";
import type { FromAgent, ToAgent } from "./messages.js";
import { playerOf } from "./play.js";
import { turnsOfAgent, type Agent } from "./user-agent.js";

/** Holds the user's agent, and plays one conversation at a time. */
export interface AgentProcess {
  /** Sends a message, if there is one, and gives what the agent does next. An exit, or `seconds` of silence, is `failed`. */
  next(seconds: number, message?: ToAgent): Promise<FromAgent>;
  /** Whether it can play another conversation. */
  isReusable(): boolean;
  /** One that `hasFinished` its turn may get a moment to tidy up. */
  end(hasFinished: boolean): Promise<void> | void;
}

export const failed = (cause: string): FromAgent => ({ type: "failed", cause });

/** `agent` emits each message of the agent's. */
export function exchangeWith(agent: EventEmitter, send: (message: ToAgent) => void): AgentProcess["next"] {
  const inbox = on(agent, "message");
  return async (seconds, message) => {
    if (message) send(message);
    const received = inbox.next().then(({ value }) => (value as [FromAgent])[0]);
    return inTime(seconds, received, () => failed(`neither called nor finished within ${seconds} s`));
  };
}

export function startAgentModule(file: string, env: Environment): AgentProcess {
  const child = spawnTied(process.execPath, [shippedFile("dist/hosts/agent.js"), file], {
    env,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const events = new EventEmitter();
  child.on("message", (message) => events.emit("message", message));
  void endingOf(child).then((cause) => events.emit("message", failed(cause)));
  return {
    // A write to a process that has died fails, and its ending says why.
    next: exchangeWith(events, (message) => void child.send(message, () => undefined)),
    isReusable: () => child.connected && !child.killed,
    end() {
      child.kill("SIGKILL");
      // A program that the agent started may still hold the pipe open.
      child.stderr?.destroy();
    },
  };
}

/** An agent that a program gave as a function runs in that program's process. Ended, it only gets no more answers. */
export function startAgentFunction(agent: Agent): AgentProcess {
  const events = new EventEmitter();
  const hear = playerOf(turnsOfAgent(agent), (message) => events.emit("message", message));
  // An agent may add to its messages, and they are the case's own.
  const next = exchangeWith(events, (message) => hear(structuredClone(message)));
  events.emit("message", { type: "ready" });
  return { next, isReusable: () => true, end: () => void events.emit("message", failed("was stopped")) };
}
