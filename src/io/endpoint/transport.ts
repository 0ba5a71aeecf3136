import * as http from "node:http";
import * as https from "node:https";
import OpenAI, { APIConnectionTimeoutError } from "openai";
import { messageOf } from "../../core/base/input-error.js";
import { limits } from "../../core/base/limits.js";
import { errorReply, type Exchange, type Reply } from "./reply.js";

export interface Destination {
  baseUrl: string;
  headers: Record<string, string>;
  timeout: number;
}

export interface Transport {
  /** A request that got no whole response ends in an error reply. */
  post(body: string): Promise<Exchange | Reply>;
  /** Ends every open request. */
  abort(): void;
}

class TooLarge extends Error {}

const decoder = new TextDecoder();
const noHeaders = new Headers();

function exchange(request: http.ClientRequest, body: string): Promise<Exchange> {
  return new Promise((resolve, reject) => {
    request.on("error", reject).on("response", (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on("error", reject).on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        if ((size += chunk.length) > limits.replyBytes) request.destroy(new TooLarge());
      });
      response.on("end", () =>
        resolve({
          status: response.statusCode ?? 0,
          headers: response.headers,
          body: decoder.decode(Buffer.concat(chunks)),
        }),
      );
    });
    request.end(body);
  });
}

/**
 * The SDK builds each request and times it. Its `fetch` is ours, on `node:http`: that halves the work for a request,
 * follows no redirect with a key, and reads the body to its end, so that the time-out covers the body.
 */
export function createTransport({ baseUrl, headers, timeout }: Destination): Transport {
  const { origin, pathname, searchParams, protocol, hostname } = new URL(baseUrl);
  const own = { accept: "application/json", "content-type": "application/json", "user-agent": "miscall", ...headers };
  // The SDK adds headers from the environment, such as OPENAI_ORG_ID. They are meant for OpenAI alone.
  const takesSdkHeaders = hostname === "api.openai.com";
  const open = new Set<http.ClientRequest>();

  async function fetch(url: string, init: { headers: Headers; body: string; signal: AbortSignal }): Promise<object> {
    const sent = takesSdkHeaders ? Object.fromEntries(init.headers) : own;
    const request = (protocol === "https:" ? https : http).request(url, { method: "POST", headers: sent });
    init.signal.onabort = () => request.destroy(new DOMException("timed out", "AbortError"));
    open.add(request);
    try {
      // Every status is passed as `ok`, because the SDK would drop the bodies of some errors.
      return { ok: true, headers: noHeaders, exchange: await exchange(request, init.body) };
    } finally {
      open.delete(request);
    }
  }

  const client = new OpenAI({
    baseURL: origin + pathname,
    apiKey: "unused",
    defaultHeaders: takesSdkHeaders ? { authorization: null, ...own } : undefined,
    defaultQuery: Object.fromEntries(searchParams),
    timeout: Math.ceil(timeout * 1000),
    maxRetries: 0,
    logLevel: "off",
    fetch: fetch as unknown as typeof globalThis.fetch,
  });

  function failureOf(error: unknown): Reply {
    if (error instanceof APIConnectionTimeoutError)
      return errorReply("retryable", `no whole reply came within ${timeout} s`);
    const cause = (error as Error).cause ?? error;
    if (cause instanceof TooLarge) return errorReply("request", `the reply is larger than ${limits.replyBytes} bytes`);
    const { code = messageOf(cause) } = cause as NodeJS.ErrnoException;
    return errorReply(
      /CERT|TLS|EPROTO/.test(code) ? "access" : "retryable",
      `the connection to ${origin} failed (${code})`,
    );
  }

  return {
    post: (body) =>
      client
        .post("/chat/completions", { body, headers: { "content-type": "application/json" } })
        .asResponse()
        .then((response) => (response as unknown as { exchange: Exchange }).exchange, failureOf),
    abort: () => open.forEach((request) => request.destroy()),
  };
}
