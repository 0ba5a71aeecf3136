// Runs an agent's module in a process of its own, so that one that hangs, exits or prints disturbs nothing else.
import { withExactIntegers } from "../../core/base/big-integers.js";
import { messageOf } from "../../core/base/input-error.js";
import { isObject, parseJson } from "../../core/base/json.js";
import type { Message } from "../../core/domain/case.js";
import { importModule } from "../suite/import-module.js";
import type { AgentCall, FromAgent, ToAgent } from "./messages.js";

type Agent = (input: { messages: Message[]; call(name: string, values?: unknown): Promise<unknown> }) => unknown;

interface Waiting extends AgentCall {
  resolve(result: unknown): void;
}

/** A loop that never waits for its calls would fill the memory before any of them was sent. */
const mostWaiting = 200;

const tell = (message: FromAgent): void => void process.send?.(message);
const fail = (cause: string): void => tell({ type: "failed", cause });

/** A message may come as text, in the form of chat completions, or as the AI SDK's result. */
function textOf(last: unknown): string {
  if (last === undefined || last === null) return "";
  const { content, text } = last as { content?: unknown; text?: unknown };
  const found = [last, text, content === null ? "" : content].find((candidate) => typeof candidate === "string");
  if (found === undefined) throw new Error("its last message must be text, or an object with `content` or `text`");
  return found;
}

function resultOf(text: string): unknown {
  const value = parseJson(text);
  return isObject(value) ? withExactIntegers(value, text) : Array.isArray(value) ? value : text;
}

/** The calls that miscall is to answer next. */
let sent: Waiting[] = [];
let onAnswered = (): void => undefined;

async function play(agent: Agent, messages: Message[]): Promise<void> {
  const waiting: Waiting[] = [];
  let state: "running" | "returned" | "over" = "running";
  let lastMessage = "";

  // Calls that the agent does not wait for are made all the same, so its last message comes after them.
  function goOn(): void {
    if (sent.length > 0 || state === "over") return;
    sent = waiting.splice(0);
    if (sent.length > 0) return tell({ type: "calls", calls: sent });
    if (state === "running") return;
    state = "over";
    tell({ type: "finished", text: lastMessage });
  }
  onAnswered = () => void setImmediate(goOn);

  function call(name: string, values: unknown = {}): Promise<unknown> {
    if (waiting.length >= mostWaiting) throw new Error(`it made more than ${mostWaiting} calls at once`);
    const text = typeof values === "string" ? values : JSON.stringify(values);
    // Calls that are made in one tick of the event loop are one turn.
    setImmediate(goOn);
    return new Promise((resolve) => waiting.push({ name: String(name), arguments: text, resolve }));
  }

  lastMessage = textOf(await agent({ messages, call }));
  state = "returned";
  goOn();
}

process.on("disconnect", () => process.exit());
// A rejection that nobody handles arrives here too, that of the agent itself among them.
process.on("uncaughtException", (error) => fail(`threw: ${messageOf(error)}`));

const { default: agent } = await importModule(process.argv[2] ?? "").catch((error: unknown) => {
  fail(`could not be loaded. ${messageOf(error)}`);
  return { default: undefined };
});
process.on("message", (message: ToAgent) => {
  if ("messages" in message) return void play(agent as Agent, message.messages);
  for (const [index, { resolve }] of sent.splice(0).entries()) resolve(resultOf(message.results[index] ?? ""));
  onAnswered();
});
if (typeof agent === "function") tell({ type: "ready" });
else fail("needs a default export that is a function: async ({ messages, call }) => lastMessage");
