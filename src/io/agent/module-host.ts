// Runs an agent's module in a process of its own, so that one that hangs, exits or prints disturbs nothing else.
import { messageOf } from "../../core/base/input-error.js";
import { importModule } from "../suite/modules/import.js";
import type { FromAgent } from "./messages.js";
import { playerOf } from "./play.js";
import { turnsOfAgent, type Agent } from "./user-agent.js";

const tell = (message: FromAgent): void => void process.send?.(message);
const fail = (cause: string): void => tell({ type: "failed", cause });

// A rejection that nobody handles arrives here too.
process.on("uncaughtException", (error) => fail(`threw: ${messageOf(error)}`));

const { default: agent } = await importModule(process.argv[2] ?? "").catch((error: unknown) => {
  fail(`could not be loaded. ${messageOf(error)}`);
  return { default: undefined };
});
process.on("message", playerOf(turnsOfAgent(agent as Agent), tell));
if (typeof agent === "function") tell({ type: "ready" });
else fail("needs a default export that is a function: async ({ messages, call }) => lastMessage");
