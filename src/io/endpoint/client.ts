import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../../core/base/json.js";
import { valueAt, withValueAt } from "../../core/base/pointer.js";
import { redactor } from "../../core/base/secrets.js";
import { isWorthCaching, type RequestTemplate } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { Credentials } from "./credentials.js";
import { cutPromptIn } from "./cut-prompt.js";
import { wireNames } from "./names.js";
import { protocolOf } from "./protocols/index.js";
import { readReply, type Asked } from "./read-reply.js";
import { errorReply, type Exchange, type Reply } from "./reply.js";
import { requestWriter, type Prompt } from "./request.js";
import { retryDelay } from "./retry.js";
import type { Send } from "./sender.js";
import { storedBody } from "./stored-body.js";
import { costOf } from "./usage.js";

export interface Answer {
  reply: Reply;
  /** The body as it came, less any secret. */
  raw: string;
  ms: number;
}

/** Asks one model. It gives `undefined` where the run stopped before an answer came. */
export type Ask = (prompt: Prompt) => Promise<Answer | undefined>;

export interface Channel {
  send: Send;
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

/** Returns the function that reads a response: with the tools' own names, its cost, and no secret. */
function answerReader(
  entry: ModelEntry,
  template: JsonObject,
  names: string[],
  secrets: string[],
): (exchange: Exchange) => Omit<Answer, "ms"> {
  const ownNames = new Map([...wireNames(names)].map(([own, sent]) => [sent, own]));
  const cap = protocolOf(entry)
    .capAt.map((path) => valueAt(template, path))
    .find(Boolean);
  const asked: Asked = {
    protocol: entry.protocol,
    names: [...names, ...ownNames.keys()],
    cap: typeof cap === "number" && cap > 0 ? cap : undefined,
  };
  const redactAll = redactor(secrets);
  const redactLong = redactor(secrets.filter((secret) => secret.length >= shortestKey));

  function withoutSecrets(reply: Reply, body: string): Omit<Answer, "ms"> {
    if (secrets.length === 0) return { reply, raw: body };
    // A header, an escape in the JSON, or the pieces of a stream may have carried one too.
    const clean = JSON.parse(redactLong(JSON.stringify(reply))) as Reply;
    const raw = storedBody(body, clean, redactLong);
    return clean.kind === "error"
      ? { reply: { ...clean, text: redactAll(clean.text) }, raw: redactAll(raw) }
      : { reply: clean, raw };
  }

  return (exchange) => {
    const body = redactLong(exchange.body);
    const read = readReply({ ...exchange, body }, asked);
    for (const call of read.calls) call.name = ownNames.get(call.name) ?? call.name;
    const cut = cutPromptIn(exchange, read, entry.baseUrl);
    const usage = read.usage && { ...read.usage, cost: read.usage.cost ?? costOf(read.usage, entry) };
    return withoutSecrets({ ...(cut ? errorReply("request", cut) : read), usage }, body);
  };
}

/** A provider caches the start of a request only once it has answered one. So the first goes ahead, and the rest wait for it. */
function withFirstAhead(ask: Ask): Ask {
  let first: Promise<unknown> | undefined;
  return (prompt) => {
    if (first) return first.then(() => ask(prompt));
    const answer = ask(prompt);
    first = answer.catch(() => undefined);
    return answer;
  };
}

export function createAsk(
  entry: ModelEntry,
  template: RequestTemplate,
  names: string[],
  { params, secrets }: Omit<Credentials, "headers">,
  channel: Channel,
): Ask {
  const shared = params.reduce((body, [path, value]) => withValueAt(body, path, value), template.body);
  const write = requestWriter(entry, shared, names);
  const read = answerReader(entry, shared, names, secrets);
  const pause = (ms: number): Promise<unknown> =>
    sleep(ms, undefined, { signal: channel.stopped }).catch(() => undefined);

  const ask: Ask = async (prompt) => {
    const body = write(prompt);
    for (let attempt = 0; ; attempt++) {
      const wait = channel.pace();
      if (wait > 0) await pause(wait);
      if (!channel.admit()) return undefined;
      const start = performance.now();
      const result = await channel.send(body);
      const ms = Math.round(performance.now() - start);
      const answer = "status" in result ? { ...read(result), ms } : { reply: result, raw: "", ms };
      channel.spend(answer.reply);
      if (answer.reply.severity !== "retryable") return answer;
      if (channel.stopped.aborted) return undefined;
      const delay = retryDelay(attempt, "status" in result ? result.headers : {}, answer.reply.retryAfterMs);
      if (attempt >= entry.retries || delay === undefined) return answer;
      await pause(delay);
    }
  };
  return isWorthCaching(template) ? withFirstAhead(ask) : ask;
}
