import { EventEmitter } from "node:events";
import { request, type Dispatcher } from "undici";
import { messageOf } from "../../core/base/input-error.js";
import { limits } from "../../core/base/limits.js";
import { errorReply, type Exchange, type Reply } from "./reply.js";

export interface Transport {
  /** A request that got no whole response ends in an error reply. No redirect is followed, since it would take the key. */
  post(url: string, headers: Record<string, string>, body: string): Promise<Exchange | Reply>;
  /** Ends every open request. */
  abort(): void;
}

const decoder = new TextDecoder();

function failureOf(error: unknown, url: string): Reply {
  const { code } = error as NodeJS.ErrnoException;
  const cause = typeof code === "string" && !code.startsWith("UND_") ? code : messageOf(error);
  const severity = /CERT|TLS|SSL|EPROTO|Proxy response \(40[37]/.test(cause) ? "access" : "retryable";
  return errorReply(severity, `the connection to ${new URL(url).origin} failed (${cause})`);
}

/** `timeout` is in seconds, and covers the whole body. */
export function createTransport(dispatcher: Dispatcher, timeout: number): Transport {
  // An emitter stops a request as an AbortSignal does, for far less work.
  const open = new Set<EventEmitter>();

  async function exchange(
    url: string,
    headers: Record<string, string>,
    body: string,
    signal: EventEmitter,
  ): Promise<Exchange | Reply> {
    const response = await request(url, { method: "POST", headers, body, signal, dispatcher });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limits.replyBytes) return errorReply("request", `the reply is larger than ${limits.replyBytes} bytes`);
    }
    const text = decoder.decode(Buffer.concat(chunks));
    return { status: response.statusCode, headers: response.headers, body: text, sentCharacters: body.length };
  }

  return {
    async post(url, headers, body) {
      const signal = new EventEmitter();
      let isLate = false;
      const timer = setTimeout(() => (isLate = signal.emit("abort")), timeout * 1000);
      open.add(signal);
      try {
        return await exchange(url, headers, body, signal);
      } catch (error) {
        return isLate ? errorReply("retryable", `no whole reply came within ${timeout} s`) : failureOf(error, url);
      } finally {
        clearTimeout(timer);
        open.delete(signal);
      }
    },
    abort: () => open.forEach((signal) => signal.emit("abort")),
  };
}
