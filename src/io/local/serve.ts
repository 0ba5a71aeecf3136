import { estimateTokenCount } from "tokenx";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import pLimit from "p-limit";
import { InputError, messageOf } from "../../core/base/input-error.js";
import { openEngine, type LoadedModel } from "./engine.js";
import { splitOutput } from "./output.js";
import { promptRenderer, type ChatRequest } from "./prompt.js";
import { weightsOf, type DownloadHost } from "./weights.js";

interface Body extends ChatRequest {
  model: string;
  max_tokens?: number;
  max_completion_tokens?: number;
  temperature?: number;
  top_p?: number;
  seed?: number;
}

type Answer = (body: Body, signal: AbortSignal) => Promise<object>;

/** A small model may never stop. By default it has room for a short reply, and for all that the user last wrote. */
function defaultMaxTokens({ messages }: Body): number {
  const request = messages.findLast(({ role }) => role === "user");
  return 400 + Math.ceil(1.5 * estimateTokenCount(JSON.stringify(request ?? "")));
}

function finishReasonOf(cutOff: boolean, hasCalls: boolean): string {
  if (cutOff) return "length";
  return hasCalls ? "tool_calls" : "stop";
}

function answerWith(model: LoadedModel, servedId: string): Answer {
  const render = promptRenderer(model.template);
  return async (body, signal) => {
    const { text, cutOff, promptTokens, completionTokens } = await model.complete(render(body), {
      maxTokens: body.max_completion_tokens ?? body.max_tokens ?? defaultMaxTokens(body),
      temperature: body.temperature ?? 0,
      topP: body.top_p,
      seed: body.seed ?? Math.floor(Math.random() * 2 ** 31),
      signal,
    });
    const { content, calls } = splitOutput(text);
    const toolCalls = calls.map((call) => ({
      id: `call_${randomUUID().slice(0, 8)}`,
      type: "function",
      function: call,
    }));
    const message = { role: "assistant", content: content || null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
    return {
      id: `chatcmpl-${randomUUID()}`,
      object: "chat.completion",
      model: servedId,
      choices: [{ index: 0, message, finish_reason: finishReasonOf(cutOff, calls.length > 0) }],
      usage: { prompt_tokens: promptTokens, completion_tokens: completionTokens },
    };
  };
}

function failureOf(id: string, error: unknown): InputError {
  if (error instanceof InputError) return new InputError(`Cannot run ${id}: ${error.message}.`);
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return new InputError(
    `Cannot run ${id}: ${messageOf(error)}${cause}. Check the network and the free disk space, and run the command again.`,
  );
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Serves `local:` models on loopback as one OpenAI-compatible endpoint. `names` has each model's ID and its NAME. */
export async function serveLocalModels(
  names: Map<string, string>,
  host: DownloadHost,
): Promise<{ baseUrl: string; close(): Promise<void> }> {
  const engine = await openEngine();
  const answers = new Map<string, Answer>();
  for (const [id, name] of names) {
    try {
      const { file, servedId } = await weightsOf(name, host);
      answers.set(id, answerWith(await engine.load(file), servedId));
    } catch (error) {
      await engine.close();
      throw failureOf(id, error);
    }
  }

  const oneAtATime = pLimit(1);
  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const clientGone = new AbortController();
    response.on("close", () => clientGone.abort());
    try {
      const body = (await json(request)) as Body;
      const answer = answers.get(body.model);
      if (!answer) throw new InputError(`${body.model} is not served here.`);
      send(response, 200, await oneAtATime(answer, body, clientGone.signal));
    } catch (error) {
      send(response, error instanceof InputError ? 400 : 500, { error: { message: messageOf(error) } });
    }
  }

  const server = createServer((request, response) => void respond(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      server.close().closeAllConnections();
      await oneAtATime(() => engine.close());
    },
  };
}
