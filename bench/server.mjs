// A scripted endpoint for the speed benchmark: node server.mjs DELAY_MS SHARE_OF_429S. It prints its port.
import { createServer } from "node:http";
import { setTimeout } from "node:timers";

const [delay, throttled] = process.argv.slice(2).map(Number);
const call = { name: "create_bucket", arguments: '{"bucket_name":"invoice-archive","region":"us-east-1"}' };
const message = { role: "assistant", content: null, tool_calls: [{ id: "call_1", type: "function", function: call }] };
const choices = [{ index: 0, finish_reason: "tool_calls", message }];
let [seen, served] = [0, 0];

const server = createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => (body += chunk));
  request.on("end", () => {
    const send = (status, value) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (request.method === "GET") return send(200, served);
    // Multiples of the golden ratio spread the refusals evenly, and alike for every client.
    if ((++seen * 0.6180339887) % 1 < throttled) return send(429, { error: { message: "Slow down." } });
    served++;
    const model = /"model":"(\w+)"/.exec(body)[1];
    const answer = () =>
      send(200, {
        id: "c",
        object: "chat.completion",
        model,
        choices,
        usage: { prompt_tokens: 400, completion_tokens: 30 },
      });
    return delay ? setTimeout(answer, delay) : answer();
  });
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
