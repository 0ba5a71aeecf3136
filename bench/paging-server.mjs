// A scripted endpoint for the benchmark of tasks. It reads every page of the bookings, and cancels the last one. It prints its port.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

let readToTheEnd = 0;

function replyTo({ role, content }) {
  const calling = (name, values) => ({
    content: null,
    tool_calls: [{ id: "call_1", type: "function", function: { name, arguments: JSON.stringify(values) } }],
  });
  if (role === "user" && !/^(Yes|On second)/.test(content)) return calling("list_bookings", {});
  const { bookings, next_cursor: cursor } = role === "tool" ? JSON.parse(content) : {};
  if (!bookings) return { content: "DONE" };
  if (cursor) return calling("list_bookings", { cursor });
  readToTheEnd++;
  return calling("cancel_booking", { booking_id: bookings.at(-1).booking_id });
}

const server = createServer(async (request, response) => {
  const send = (value) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
  if (request.method === "GET") return send({ readToTheEnd });
  const { model, messages } = await json(request);
  const message = { role: "assistant", ...replyTo(messages.at(-1)) };
  send({ model, choices: [{ index: 0, finish_reason: message.tool_calls ? "tool_calls" : "stop", message }] });
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
