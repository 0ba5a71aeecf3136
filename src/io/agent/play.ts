import { messageOf } from "../../core/base/input-error.js";
import { limits } from "../../core/base/limits.js";
import type { AgentCall, FromAgent, LastMessage, ToAgent, UserTurn } from "./messages.js";

export type ExecuteCall = (call: AgentCall) => Promise<string>;

/** An agent of any form. It throws in words that follow its name. */
export type TakeTurn = (turn: UserTurn, execute: ExecuteCall) => Promise<LastMessage>;

interface Waiting extends AgentCall {
  resolve(result: string): void;
}

/** What an agent says is held to the size of a model's reply. */
function withinLimit(message: FromAgent): FromAgent {
  if (Buffer.byteLength(JSON.stringify(message)) <= limits.replyBytes) return message;
  return { type: "failed", cause: `sent more than the limit of ${limits.replyBytes / 2 ** 20} MiB at once` };
}

/**
 * Plays an agent, one conversation at a time. Returns the function that hears miscall, and answers through `send`. The
 * calls that are made until `soon` calls back are one turn: by default, those of one tick of the event loop.
 */
export function playerOf(
  takeTurn: TakeTurn,
  send: (message: FromAgent) => void,
  soon: (goOn: () => void) => unknown = setImmediate,
): (message: ToAgent) => void {
  const tell = (message: FromAgent): void => send(withinLimit(message));
  /** The calls that miscall is to answer next. */
  let sent: Waiting[] = [];
  let onAnswered = (): void => undefined;

  async function play(turn: UserTurn): Promise<void> {
    const waiting: Waiting[] = [];
    let lastMessage: LastMessage | undefined = undefined;
    let isOver = false;

    // Calls that the agent does not wait for are made all the same, so its last message comes after them.
    function goOn(): void {
      if (sent.length > 0 || isOver) return;
      sent = waiting.splice(0);
      if (sent.length > 0)
        return tell({ type: "calls", calls: sent.map((own) => ({ name: own.name, arguments: own.arguments })) });
      if (!lastMessage) return;
      isOver = true;
      tell({ type: "finished", ...lastMessage });
    }
    onAnswered = () => void setImmediate(goOn);

    lastMessage = await takeTurn(turn, (call) => {
      // A loop that never waits for its calls would fill the memory before any of them was sent.
      if (waiting.length >= limits.replyCalls) throw new Error(`it made more than ${limits.replyCalls} calls at once`);
      soon(goOn);
      return new Promise((resolve) => waiting.push({ ...call, resolve }));
    });
    goOn();
  }

  return (message) => {
    if ("messages" in message)
      return void play(message).catch((error: unknown) => tell({ type: "failed", cause: messageOf(error) }));
    for (const [index, { resolve }] of sent.splice(0).entries()) resolve(message.results[index] ?? "");
    onAnswered();
  };
}
