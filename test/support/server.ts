import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const goodBucket = { bucket_name: "invoice-archive", region: "us-east-1" };

export function completion(message, extra = {}, finish = message.tool_calls ? "tool_calls" : "stop") {
  const choices = [{ index: 0, finish_reason: finish, message: { role: "assistant", content: null, ...message } }];
  return { body: { choices, usage: { prompt_tokens: 100, completion_tokens: 10 }, ...extra } };
}

export function toolCall(name, args, id = "call_1") {
  return {
    id,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  };
}

export const calls = (name, args, extra = {}) => completion({ tool_calls: [toolCall(name, args)] }, extra);
export const says = (content, extra = {}) => completion({ content }, extra);
export const fails = (status, error, headers = {}) => ({ status, body: { error }, headers });

export async function listen(handler, prepare = (server) => server) {
  const server = prepare(createServer(handler));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A scripted endpoint on loopback. `script` gets each request, and returns `{ status, headers, body }`, or nothing if
 * it answers through `response` itself. A reply is served under the requested ID unless it names another.
 */
export async function serve(script, { keepRequests = true } = {}) {
  const requests = [];
  const origin = await listen(async (incoming, response) => {
    const body = JSON.parse(await text(incoming).catch(() => "null"));
    if (!body) return;
    const last = body.messages.at(-1);
    const isCorrection = last.role === "tool" || last.content.startsWith("The call was refused");
    const index = requests.filter((one) => one.model === body.model && one.isCorrection === isCorrection).length;
    const prompt = body.messages
      .flatMap(({ role, content }) => (role === "user" || role === "tool" ? [content] : []))
      .join("\n");
    const request = {
      body,
      model: body.model,
      prompt,
      isCorrection,
      index,
      headers: incoming.headers,
      url: incoming.url,
      at: performance.now(),
    };
    if (keepRequests) requests.push(request);
    const reply = await script(request, response);
    if (!reply) return;
    const content =
      typeof reply.body === "string"
        ? reply.body
        : JSON.stringify(reply.body.choices ? { model: body.model, ...reply.body } : reply.body);
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers }).end(content);
  });
  return { url: `${origin}/v1`, requests, firsts: () => requests.filter(({ isCorrection }) => !isCorrection) };
}
