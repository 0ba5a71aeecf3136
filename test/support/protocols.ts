// A scripted endpoint for Responses, Messages and Gemini. It shares no code with the readers and writers under test.
import { json } from "node:stream/consumers";
import { listen } from "./server.js";

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
export const eventStream = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

/** Each writes a reply of `{ text, calls: [[name, arguments]] }`, with sealed reasoning, and reads a conversation back. */
export const wire = {
  responses: {
    reply({ text, calls = [] }, turn) {
      const output = [
        { type: "reasoning", id: `rs_${turn}`, summary: [], encrypted_content: `seal${turn}` },
        ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
        ...calls.map(([name, values], index) => ({
          type: "function_call",
          id: "fc",
          call_id: `c${turn}_${index}`,
          name,
          arguments: JSON.stringify(values),
        })),
      ];
      const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 10 };
      return { model: "served", status: "completed", output, usage };
    },
    events: (response) => [
      ...response.output.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { ...response, output: [] } },
    ],
    tools: ({ tools }) => tools,
    conversation: ({ input }) =>
      input.flatMap(({ type, role, content, name, arguments: text, output }) => {
        if (type === "function_call") return [{ call: [name, text] }];
        if (type === "function_call_output") return [{ role: "tool", content: output }];
        return role ? [{ role, content: content[0].text ?? content }] : [];
      }),
  },
  messages: {
    reply: ({ text, calls = [] }, turn) => ({
      model: "served",
      content: [
        { type: "thinking", thinking: "Hm.", signature: `seal${turn}` },
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map(([name, input], index) => ({ type: "tool_use", id: `c${turn}_${index}`, name, input })),
      ],
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
      usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 10 },
    }),
    events: ({ content, stop_reason, usage, ...message }) => [
      { type: "message_start", message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
      ...content.flatMap(({ text, thinking, signature, input, ...block }, index) => [
        { type: "content_block_start", index, content_block: { ...block, ...(input && { input: {} }) } },
        ...[
          ...(text ? halves(text).map((piece) => ({ type: "text_delta", text: piece })) : []),
          ...(thinking
            ? [
                { type: "thinking_delta", thinking },
                { type: "signature_delta", signature },
              ]
            : []),
          ...(input
            ? halves(JSON.stringify(input)).map((piece) => ({ type: "input_json_delta", partial_json: piece }))
            : []),
        ].map((delta) => ({ type: "content_block_delta", index, delta })),
      ]),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    ],
    tools: ({ tools }) => tools.map(({ name, input_schema }) => ({ name, parameters: input_schema })),
    conversation: ({ messages }) =>
      messages.flatMap(({ role, content }) =>
        content.flatMap((block) => {
          if (block.type === "tool_use") return [{ call: [block.name, JSON.stringify(block.input)] }];
          if (block.type === "tool_result") return [{ role: "tool", content: block.content }];
          return block.type === "text" ? [{ role, content: block.text }] : [];
        }),
      ),
  },
  gemini: {
    reply({ text, calls = [] }, turn) {
      const parts = [...(text ? [{ text }] : []), ...calls.map(([name, args]) => ({ functionCall: { name, args } }))];
      const signed = parts.with(0, { ...parts[0], thoughtSignature: `seal${turn}` });
      return {
        modelVersion: "served",
        candidates: [
          { content: { role: "model", parts: [{ text: "Hm.", thought: true }, ...signed] }, finishReason: "STOP" },
        ],
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 60,
          candidatesTokenCount: 4,
          thoughtsTokenCount: 6,
        },
      };
    },
    events: ({ candidates: [{ content, finishReason }], ...rest }) => [
      ...content.parts.map((part) => ({ candidates: [{ content: { parts: [part] } }] })),
      { ...rest, candidates: [{ content: { parts: [{ text: "" }] }, finishReason }] },
    ],
    tools: ({ tools }) =>
      tools[0].functionDeclarations.map(({ name, parametersJsonSchema }) => ({
        name,
        parameters: parametersJsonSchema,
      })),
    conversation: ({ contents }) =>
      contents.flatMap(({ role, parts }) =>
        parts.flatMap(({ text, thought, functionCall: call, functionResponse: result }) => {
          if (call) return [{ call: [call.name, JSON.stringify(call.args)] }];
          if (result) return [{ role: "tool", content: result.response.output ?? JSON.stringify(result.response) }];
          return thought ? [] : [{ role: role === "model" ? "assistant" : role, content: text }];
        }),
      ),
  },
};

/** Calls join the assistant's message before them, as in chat completions. */
function asChat(said) {
  return said.reduce((messages, { call, ...message }) => {
    if (!call) return [...messages, message];
    const own = messages.at(-1).role === "assistant" ? messages.pop() : { role: "assistant", content: null };
    return [
      ...messages,
      { ...own, tool_calls: [...(own.tool_calls ?? []), { function: { name: call[0], arguments: call[1] } }] },
    ];
  }, []);
}

/** `script` gets each request with its `messages` and `tools`, and gives `{ text, calls }`, or `{ status, body }` as it is. */
export async function serveProtocols(script) {
  const requests = [];
  const origin = await listen(async (incoming, response) => {
    const { url, headers } = incoming;
    const body = await json(incoming);
    const own = wire[/responses|messages/.exec(url)?.[0] ?? "gemini"];
    const request = {
      url,
      headers,
      body,
      messages: asChat(own.conversation(body)),
      tools: own.tools(body),
      at: performance.now(),
    };
    requests.push(request);
    const said = await script(request);
    if (said.body) return response.writeHead(said.status ?? 200).end(JSON.stringify(said.body));
    const reply = own.reply(said, request.messages.filter(({ role }) => role === "assistant").length);
    response.end(body.stream || url.includes("alt=sse") ? eventStream(own.events(reply)) : JSON.stringify(reply));
  });
  return { origin, url: `${origin}/v1`, requests };
}
