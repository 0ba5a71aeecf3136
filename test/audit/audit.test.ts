import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runSuite } from "../../dist/index.js";
import { auditLogs } from "../../src/jobs/audit/audit.js";
import { project } from "../support/cli.js";
import { calls, says, serve } from "../support/server.js";
import { chat, tools, writers } from "./formats.js";
import { asLines, ask, audit, faulty, find, given, kindsIn, missing, refund } from "./support.js";

test("a record under a logger's own key is read, and the AI SDK's refusal is an error", () => {
  const refused = refund("A-1042", "Invalid input for tool refund_order: Type validation failed");
  const record = { level: 30, time: "2028-03-14T10:00:00Z", chat: { messages: chat([ask, find, refused]), tools } };
  expect(audit([record])).toMatchObject({
    unread: [],
    days: [{ day: "2028-03-14", metrics: { errors: { count: 1, of: 2 } } }],
  });
});

test("a broken rule is saved with the rule, and its case is refused in a suite that lacks it", async () => {
  const rules = [{ tool: "refund_order", matches: { properties: { cents: { maximum: 50 } } } }];
  const { run, path } = project({
    "log.jsonl": asLines([{ messages: chat([ask, find, refund("A-1042")]), tools }]),
    "rules.json": { tools, rules },
    "bare.json": { tools, generate: 0, cases: [{ file: "saved.yaml" }] },
  });
  await run("audit log.jsonl --tools rules.json --save-cases saved.yaml");
  const { url } = await serve(({ body: { messages } }) =>
    messages.length > 3 ? says("Done.") : calls("refund_order", { order_id: "A-1042", cents: 100 }),
  );
  const options = { baseUrl: url, models: ["m"] };
  expect(await runSuite(path("saved.yaml"), options)).toMatchObject({ verdict: "fail", slips: [{ kind: "rule" }] });
  await expect(runSuite(path("bare.json"), options)).rejects.toThrow("the suite has none");
});

describe.each(Object.entries(writers))("a log of %s", (name, write) => {
  const setting = /Claude|Codex/.test(name) ? { given } : {};
  const records = write(chat(faulty));

  test("gives each call once, with its faults and its result, in any order", () => {
    // Claude Code logs no system prompt, and an ID may have stood there.
    const kinds =
      name === "Claude Code" ? ["loop", "range", "duplicate"] : ["invented", "loop", "invented", "range", "duplicate"];
    for (const log of [records, records.toReversed()]) {
      const result = audit(log, setting);
      expect(result).toMatchObject({ conversations: 1, calls: 6, kinds, unread: [], callsWithoutSchema: 0 });
      expect(result.models).toMatchObject([
        { model: "served-1", metrics: { passRate: { count: 5, of: 6 }, errors: { count: 3, of: 6 } } },
      ]);
    }
  });

  test("crashes no reader, whatever stands in any one place of it", () => {
    const paths = [];
    const visit = (node, path) =>
      Object.entries(typeof node === "object" && node ? node : {}).forEach(
        ([key, inner]) => (paths.push([...path, key]), visit(inner, [...path, key])),
      );
    const short = JSON.parse(JSON.stringify(write(chat([ask, find, { says: "Found." }]))));
    visit(short, []);
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(null, [], {}, "", "[{", [null], [[]], { toString: 1 }, [{ toString: 1 }], 1e308, "__proto__"),
    );
    fc.assert(
      fc.property(fc.constantFrom(...paths), odd, (path, value) => {
        const log = structuredClone(short);
        path.slice(0, -1).reduce((node, key) => node[key], log)[path.at(-1)] = value;
        expect(audit(log, setting).calls).toBeLessThan(20);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe("a careful model", () => {
  const runTests = (result) => ["run_tests", {}, result];
  const edit = (result) => ["edit_file", { path: "a.ts", new_text: "" }, result];
  test.each([
    ["runs a test again after an edit", [runTests("Error: 1 failed"), edit("ok"), runTests("ok"), runTests("ok")]],
    [
      "reads a file, and then tries its edit again",
      [edit("Error: read it first"), ["read_file", { path: "a.ts" }, "text"], edit("ok")],
    ],
    [
      "tries once more after an error that will pass",
      [find, refund("A-1042", "Error: timed out, try again"), refund("A-1042")],
    ],
    [
      "is asked by the tool to confirm",
      [find, refund("A-1042", "Are you sure? If so, say it again."), refund("A-1042")],
    ],
    ["is asked to do it again", [find, refund("A-1042"), { says: "Done." }, "Once more.", refund("A-1042")]],
    [
      "books again after it has cancelled",
      [
        ["book_room", {}, "ok"],
        ["cancel_room", {}, "ok"],
        ["book_room", {}, "ok"],
      ],
    ],
    [
      "uses an ID that it chose itself",
      [
        ["create_note", { note_id: "n-551" }, "ok"],
        ["get_note", { note_id: "n-551" }, "ok"],
      ],
    ],
    ["puts a mark before an ID", [find, refund("#A-1042")]],
    [
      "takes an ID from a result that the log has cut",
      [["find_order", {}, '{"orders": [… 80 lines truncated]'], refund("A-7777")],
    ],
    [
      "takes an ID from a result that the log lacks",
      [["find_order", {}], { says: "One moment." }, "Go on.", refund("A-7777")],
    ],
    ["has arguments that the log has cut", [["refund_order", '{"order_id": "A-10...', "ok"]]],
  ])("that %s is not accused", (_, steps) => expect(kindsIn([ask, ...steps], {})).toEqual([]));

  test("that saw an image, or a history that the provider holds, is not accused", () => {
    const [call] = chat([refund("A-7777")]);
    const image = { role: "user", content: [{ type: "image_url", image_url: { url: "data:," } }] };
    const request = { input: "Go on.", previous_response_id: "r1", tools };
    expect(audit([{ messages: [image, call], tools }]).kinds).toEqual([]);
    expect(audit([{ request, response: { choices: [{ message: call }] } }])).toMatchObject({
      kinds: [],
      callsAfterGaps: 1,
    });
  });

  test("is judged by what it saw, where later requests drop the start of the history or have other tools", () => {
    const messages = chat([
      ask,
      find,
      { says: "Shall I?" },
      "Yes.",
      refund("A-1042"),
      { says: "Done." },
      "Thanks.",
      { says: "Bye." },
    ]);
    const log = writers["chat completions"](messages);
    log.at(-1).request = { messages: messages.slice(4, -1), tools: [tools[0]] };
    for (const records of [log, log.toReversed()])
      expect(audit(records)).toMatchObject({ calls: 2, conversations: 1, kinds: [] });
  });
});

test.each([
  ["a placeholder", [refund("null")], {}, "added"],
  ["markup", [["send_note", { text: "Hi</parameter>" }, "ok"]], {}, "markup"],
  ["broken arguments", [["send_note", '{"text": }', "ok"]], {}, "malformed"],
  [
    "a second payment behind another call",
    [find, refund("A-1042"), ["send_mail", {}, "ok"], refund("A-1042")],
    {},
    "duplicate",
  ],
  [
    "a loop with a thought between",
    [find, refund("A-1042", "Error: no"), ["think", {}, ""], refund("A-1042", "Error: no")],
    {},
    "loop",
  ],
  ["a tool that was not offered", [["drop_order", {}, "ok"]], { tools }, "unknown-tool"],
  [
    "a call in the text",
    [{ says: '<tool_call>{"name": "find_order", "arguments": {}}</tool_call>' }],
    { tools },
    "leaked",
  ],
])("%s is found", (_, steps, more, kind) => expect(kindsIn([ask, ...steps], more)).toEqual([kind]));

test("a suite's rules hold and its known failures are set apart, also where the log has the tools", () => {
  const rules = [{ tool: "refund_order", after: ["find_order"], matches: { properties: { cents: { maximum: 50 } } } }];
  const log = [{ messages: chat(["Refund A-1042.", refund("A-1042")]), tools }];
  expect(audit(log, { given: { ...given, rules } }).kinds).toEqual(["rule", "rule"]);
  const known = [{ kind: "rule", reason: "Seen." }];
  expect(audit(log, { given: { ...given, rules, known } })).toMatchObject({
    kinds: [],
    known: [{ status: "accepted", count: 2 }],
  });
});

test("like conversations with IDs such as call_1 count apart, and one that outlasts the window counts once", () => {
  const plain = JSON.parse(JSON.stringify(chat(faulty)).replace(/_Zk\w+/g, ""));
  expect(audit([{ messages: plain }, { messages: plain }])).toMatchObject({ conversations: 2, calls: 12 });
  for (const messages of [plain, chat(faulty)])
    expect(audit(writers["chat completions"](messages), {}, 1)).toMatchObject({ conversations: 1, calls: 6 });
});

test("chains show their value, and unserved requests are grouped without small talk", () => {
  const sorry = { says: "I cannot do that." };
  const conversations = [
    [
      "Hi there!",
      { says: "How can I help you?" },
      ask,
      find,
      refund("A-1042"),
      { says: "Done." },
      "Thanks, bye!",
      { says: "Bye." },
    ],
    ["I want a refund.", { says: "What is your email?" }, "ana@example.org", find, refund("A-1042")],
    ["Change my delivery address, please.", sorry],
    ["Do you sell gift vouchers?", sorry],
    [
      "Can I change the delivery address of my order?",
      { says: "I cannot. Shall I get a person?" },
      "Yes, please.",
      ["transfer_to_human", {}, "ok"],
    ],
  ];
  const { chains, unserved } = audit(conversations.map((steps, index) => ({ messages: chat(steps, index) })));
  expect(chains).toEqual([
    {
      tools: ["find_order", "refund_order"],
      conversations: 2,
      turnsSaved: 2,
      flows: [{ path: "/order_id", example: "A-1042" }],
    },
  ]);
  expect(unserved.map(({ group, endedIn, conversation }) => [group, endedIn, conversation])).toEqual([
    ["change delivery address", "no-call", "record 3"],
    ["change delivery address", "hand-over", "record 5"],
    ["sell gift voucher", "no-call", "record 4"],
  ]);
});

test("a broken line is counted with its place, and the rest is judged", () => {
  const line = (tag) => JSON.stringify({ messages: chat([ask, find], tag) });
  const deep = `{"messages":[{"role":"tool","content":${"[".repeat(50_000)}${"]".repeat(50_000)}}]}`;
  const lines = [
    line("a"),
    '{"messages": [',
    line("b"),
    line("c"),
    "starting up",
    '{"level":"info"}',
    line("d").slice(0, 50),
    deep,
    line("e"),
    '{"a": [',
  ];
  expect(audit(lines.join("\n"))).toMatchObject({ calls: 4, unread: [2, 5, 6, 7, 8, 10] });
  const pieces = fc.constantFrom("{", "}", "[", "]", '"', "\\", ",", "\n", "\n", " ", '"messages":', line("a"));
  fc.assert(
    fc.property(
      fc.array(pieces),
      (parts) => void expect(audit(`${parts.join("")}\n${line("b")}\n${line("c")}`).calls).toBeGreaterThan(1),
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("a log that was saved again, packed or cut off gives its calls", async () => {
  const records = writers["chat completions"](chat(faulty));
  const packed = gzipSync(asLines(records));
  const { path } = project({
    "logs/windows.json": `\ufeff${JSON.stringify(records, null, 2).replaceAll("\n", "\r\n")}`,
    "logs/notes.json": "[1, 2]",
    indented: records.map((record) => JSON.stringify(record, null, "\t")).join("\n"),
    packed,
    cut: packed.subarray(0, -4),
    wide: Buffer.from(asLines(records), "utf16le"),
  });
  const read = (name) => auditLogs([path(name)], { masks: [] });
  for (const [name, unread] of Object.entries({ logs: 2, indented: 0, packed: 0 }))
    expect(await read(name)).toMatchObject({ calls: 6, unread });
  expect((await read("cut")).unreadPlaces.at(-1).reason).toContain("the rest cannot be read");
  await expect(read("wide")).rejects.toThrow(/not UTF-8[^]*Langfuse/);
});

test("the command reports in every format, masks, and saves cases that show whether a model mends the fault", async () => {
  const hostile = [
    "=cmd <script>\u001b[2J\nana@example.org",
    ["refund_order", { order_id: "B-555\u001b", note: "x" }, "ok"],
  ];
  const { run, json, read, path, start } = project({
    "log.jsonl": asLines(
      [[ask, find, missing], hostile].map((steps, index) => ({ messages: chat(steps, index), tools })),
    ),
    "suite.yaml": "tools: saved.yaml\ngenerate: 0\ncases: [{ file: saved.yaml }]",
  });
  const files = ["a.html", "a.md", "a.xml", "a.csv", "a.jsonl", "a.txt"];
  const result = await json("audit log.jsonl --save-cases saved.yaml", ...files.flatMap((file) => ["--out", file]));
  expect(result).toMatchObject({
    code: 1,
    calls: 3,
    findings: [{ kind: "invented", conversation: "record 1" }, { kind: "unknown-property" }],
  });
  for (const file of [...files, "saved.yaml", "results/miscall.db"]) expect(read(file), file).not.toContain("ana@");
  for (const file of files)
    expect([read(file).includes("invented"), read(file).includes("\u001b")], file).toEqual([true, false]);
  expect(read("a.html").match(/<script[^>]*>/g)).toEqual([
    '<script id="shared" type="text/plain">',
    '<script class="pack" type="text/plain">',
    "<script>",
  ]);
  expect(read("a.csv")).toContain("'=cmd");
  expect((await run(`report ${result.auditId}`)).stdout).toBe(read("a.txt"));

  const { url, requests } = await serve(({ model, body: { messages } }) => {
    const hasActed = messages.at(-2)?.tool_calls?.[0].function.name === "refund_order";
    if (hasActed || messages.length === 1) return says("That is all.");
    return calls("refund_order", { order_id: model === "good" ? "A-1042" : "A-7777" });
  });
  const { models } = await runSuite(path("suite.yaml"), { baseUrl: url, models: ["good", "bad"] });
  expect(models.map(({ metrics }) => metrics.expectations.count)).toEqual([2, 1]);
  expect(requests[0].body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);

  const piped = start("audit - --save-cases saved.yaml");
  piped.child.stdin.end(asLines([{ messages: chat(["Hello."]) }]));
  expect([(await piped.ended).code, read("saved.yaml").match(/note: .* in log/g).length]).toEqual([3, 2]);
  expect(await run("audit tools.json")).toMatchObject({ code: 2, stderr: expect.stringContaining("OpenTelemetry") });
  expect(await run("audit log.jsonl --save-cases suite.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no audit wrote it"),
  });
});
