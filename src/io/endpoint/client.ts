import { setTimeout as sleep } from "node:timers/promises";
import { redactor } from "../../core/base/secrets.js";
import type { RequestTemplate } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { Usage } from "../../core/domain/trial.js";
import { wireNames } from "./names.js";
import { readReply, type Asked } from "./protocols/chat/read-reply.js";
import { bodyWriter, type Prompt } from "./protocols/chat/request.js";
import { isStream, joinStream } from "./protocols/chat/stream.js";
import type { Exchange, Reply } from "./reply.js";
import { retryDelay } from "./retry.js";
import type { Transport } from "./transport.js";

export interface Answer {
  reply: Reply;
  /** The body as it came, less any secret. */
  raw: string;
  ms: number;
}

/** Asks one model. It gives `undefined` where the run stopped before an answer came. */
export type Ask = (prompt: Prompt) => Promise<Answer | undefined>;

export interface Channel {
  transport: Transport;
  /** Milliseconds to wait before the next request. */
  pace(): number;
  /** Whether one more request may be sent. Asking uses it up. */
  admit(): boolean;
  /** Told of every reply, of those that are retried too. */
  spend(reply: Reply): void;
  stopped: AbortSignal;
}

/** Servers without keys are given a word such as "ollama". Taking that out of a model's reply would change a verdict. */
const shortestKey = 8;

function priced(usage: Usage | undefined, { price, local }: ModelEntry): Usage | undefined {
  if (!usage || usage.cost !== undefined) return usage;
  if (!price) return local ? { ...usage, cost: 0 } : usage;
  const input = (usage.input - usage.cached) * price.input + usage.cached * (price.cachedInput ?? price.input);
  return { ...usage, cost: (input + usage.output * price.output) / 1e6 };
}

export function createAsk(
  entry: ModelEntry,
  template: RequestTemplate,
  names: string[],
  secrets: string[],
  channel: Channel,
): Ask {
  const write = bodyWriter(template, names, entry.family);
  const sentNames = wireNames(names);
  const ownNames = new Map([...sentNames].map(([own, sent]) => [sent, own]));
  const cap = template.body.max_completion_tokens ?? template.body.max_tokens;
  const asked: Asked = {
    names: [...names, ...ownNames.keys()],
    cap: typeof cap === "number" && cap > 0 ? cap : undefined,
  };
  const redactAll = redactor(secrets);
  const redactLong = redactor(secrets.filter((secret) => secret.length >= shortestKey));

  /** A stream that carried a key in pieces is kept as the completion that it adds up to. */
  function withoutKeys(body: string): string {
    const joined = secrets.length && isStream(body) ? JSON.stringify(joinStream(body, asked.names)) : "";
    return redactLong(redactLong(joined) === joined ? body : joined);
  }

  function read(exchange: Exchange): Omit<Answer, "ms"> {
    const raw = withoutKeys(exchange.body);
    let reply = readReply({ ...exchange, body: raw }, asked);
    if (reply.kind === "error")
      return {
        reply: { ...reply, text: redactAll(reply.text), usage: priced(reply.usage, entry) },
        raw: redactAll(raw),
      };
    // A header, or an escape in the JSON, may have carried one too.
    if (secrets.length) reply = JSON.parse(redactLong(JSON.stringify(reply))) as Reply;
    for (const call of reply.calls) call.name = ownNames.get(call.name) ?? call.name;
    return { reply: { ...reply, usage: priced(reply.usage, entry) }, raw };
  }

  const pause = (ms: number): Promise<unknown> =>
    sleep(ms, undefined, { signal: channel.stopped }).catch(() => undefined);

  return async (prompt) => {
    const body = write(prompt);
    for (let attempt = 0; ; attempt++) {
      const wait = channel.pace();
      if (wait > 0) await pause(wait);
      if (!channel.admit()) return undefined;
      const start = performance.now();
      const result = await channel.transport.post(body);
      const ms = Math.round(performance.now() - start);
      const answer = "status" in result ? { ...read(result), ms } : { reply: result, raw: "", ms };
      channel.spend(answer.reply);
      if (answer.reply.severity !== "retryable") return answer;
      if (channel.stopped.aborted) return undefined;
      const delay = retryDelay(attempt, "status" in result ? result.headers : {});
      if (attempt >= entry.retries || delay === undefined) return answer;
      await pause(delay);
    }
  };
}
