import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../../core/base/json.js";
import { gapByHeaders } from "./allowance.js";
import type { Answer } from "./answer.js";
import { billOf, type Bill } from "./bill.js";
import type { Pace, Passage } from "./pace.js";
import type { Exchange } from "./reply.js";
import { askedWaitMs, longestWaitMs, retryDelay } from "./retry.js";
import type { Labels, Send } from "./sender.js";

/** The way to one model, with all that limits what is sent along it. */
export interface Channel {
  send: Send;
  /** Milliseconds to wait before the next request, by the user's `requestsPerMinute`. */
  pace(): number;
  /** The pace that the host's own limits allow. */
  hostPace: Pace;
  /** Whether one more request may be sent. Asking uses it up. */
  admit(): boolean;
  /** Only under a cost cap. Waits until the request fits, and gives the function that takes its bill. */
  reserve?(body: JsonObject): Promise<(bill: Bill) => void>;
  /** Told of a wait that the server asked for after a fault. */
  onWait(ms: number): void;
  /** Aborts when the run has stopped. */
  stopped: AbortSignal;
  /** Aborts as soon as `admit` would refuse, for whatever reason. It ends every wait. */
  closed: AbortSignal;
}

/** Sends a request until it has an answer, or no retry is left. It gives `undefined` where the run stopped before that. */
export type Deliver = (body: JsonObject, labels: Labels) => Promise<Answer | undefined>;

interface Attempt {
  answer: Answer;
  headers: Exchange["headers"];
}

function withWaitNamed(answer: Answer, ms: number): Answer {
  const text = `${answer.reply.text} (it asks for a wait of ${Math.ceil(ms / 60_000)} min)`;
  return { ...answer, reply: { ...answer.reply, text } };
}

export function createDeliver(
  channel: Channel,
  read: (exchange: Exchange, ms: number) => Answer,
  retries: number,
): Deliver {
  const pause = (ms: number): Promise<unknown> =>
    sleep(ms, undefined, { signal: channel.closed }).catch(() => undefined);

  async function attempt(body: JsonObject, labels: Labels, passage: Passage): Promise<Attempt | undefined> {
    const pay = channel.reserve && (await channel.reserve(body));
    const wait = channel.pace();
    if (wait > 0) await pause(wait);
    const turn = passage.turn();
    if (turn) await turn;
    if (!channel.admit()) return void pay?.("none");
    const start = performance.now();
    const result = await channel.send(body, labels);
    const ms = Math.round(performance.now() - start);
    const [answer, response] =
      "status" in result ? [read(result, ms), result] : [{ reply: result, raw: "", ms, sentCharacters: 0 }];
    pay?.(billOf(answer.reply, response));
    return { answer, headers: response?.headers ?? {} };
  }

  return async (body, labels) => {
    const passage = channel.hostPace.enter(channel.closed);
    for (let faults = 0; ;) {
      const tried = await attempt(body, labels, passage);
      if (!tried) return undefined;
      const { answer, headers } = tried;
      const { severity, usage } = answer.reply;
      if (!severity) {
        passage.accepted(answer.sentCharacters, gapByHeaders(headers, usage));
        return answer;
      }
      const askedMs = askedWaitMs(headers, answer.reply);
      if (severity !== "throttled" && severity !== "retryable") return answer;
      if (askedMs > longestWaitMs) return withWaitNamed(answer, askedMs);
      if (severity === "throttled") {
        if (passage.refused(askedMs)) continue;
        return answer;
      }
      if (channel.stopped.aborted) return undefined;
      if (faults >= retries) return answer;
      const delay = retryDelay(faults++, askedMs);
      if (askedMs > 0 && !channel.closed.aborted) channel.onWait(delay);
      await pause(delay);
    }
  };
}
