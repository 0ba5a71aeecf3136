import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { main, project, root, writtenSuite } from "../support/cli.js";
import { isRunning, replying } from "../support/clinic.js";
import { goodBucket, serve } from "../support/server.js";

const agentOf = (body) => `
  import { appendFileSync } from "node:fs";
  import { createInterface } from "node:readline";
  for await (const line of createInterface({ input: process.stdin })) {
    const { messages, mcp } = JSON.parse(line);
    appendFileSync("pids", process.pid + "\\n");
    const post = (body, url = mcp) => fetch(url, { method: "POST", body, headers: { "content-type": "application/json", accept: "application/json, text/event-stream" } });
    const call = async (name, values) => {
      const reply = await post('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"' + name + '","arguments":' + values + "}}");
      return JSON.parse(/{.*}/.exec(await reply.text())[0]).result;
    };
    const create = () => call("create_bucket", '${JSON.stringify(goodBucket)}');
    const say = (text, usage) => console.log(JSON.stringify({ text, usage }));
    ${body}
  }`;

function withAgent(body, cases, entry = {}) {
  const models = [{ id: "ours", agent: { command: [process.execPath, "agent.mjs"] }, ...entry }];
  const suite = { ...writtenSuite("", 2, { models, ...(cases && { cases }) }), endpoint: undefined };
  return project({ "agent.mjs": agentOf(body), "suite.json": suite });
}

test("one process hears each of the user's turns, and reports what it spent", async () => {
  const own = withAgent(
    `console.log("noise"); if (messages.length > 1) await create();
    say(messages.map(({ content }) => content ?? "").join("|"), { input: 100, output: 5, cost: 0.25 });`,
    [{ prompt: "A bucket.", user: ["invoice-archive, us-east-1"], expect: { acts: [{ tool: "create_bucket" }] } }],
  );
  expect(await own.json("run suite.json")).toMatchObject({
    verdict: "pass",
    models: [{ tokens: { input: 200, output: 10 }, cost: 0.5 }],
  });
  expect((await own.trials())[0].turns.at(-1).text).toBe("A bucket.|A bucket.|invoice-archive, us-east-1");
  expect(new Set(own.read("pids").trim().split("\n")).size).toBe(1);
});

test("calls reach the judge as they were written, and only by the secret path", async () => {
  const own = withAgent(
    `const stranger = await post("{}", new URL("/mcp", mcp));
    const { isError } = await call("create_bucket", '{"bucket_name":1234567890123456789}');
    say([stranger.status, isError, /^http:..127.0.0.1:\\d+.[\\da-f]{48}/.test(mcp)].join());`,
    [{ prompt: "A bucket." }],
  );
  expect((await own.json("run suite.json")).verdict).toBe("fail");
  const [{ turns }] = await own.trials();
  expect([turns[0].calls[0].arguments, turns[1].text]).toEqual([
    '{"bucket_name":1234567890123456789}',
    "404,true,true",
  ]);
});

test.each([
  ["exits", 'console.error("no key"); process.exit(7)', /exit code 7. It said: no key/],
  [
    "answers in plain text",
    'console.log("Made it."); continue',
    /within 3 s.*\{"text": …\}, and last printed: Made it/,
  ],
  [
    "prints without end",
    'for (;;) await new Promise((done) => process.stdout.write("x".repeat(1e6), done))',
    /limit of 16 MiB/,
  ],
  ["calls without end", "for (;;) await create()", /still calling after 7 turns/],
])("a command that %s costs one trial, and is gone", async (_, fault, cause) => {
  const own = withAgent(`if (messages[0].content === "case 1") { ${fault} } await create(); say("Made.");`, undefined, {
    timeout: 3,
  });
  const { models, unjudged } = await own.json("run suite.json");
  expect({ ...models[0].outcomes, cause: unjudged[0].cause }).toMatchObject({
    valid: 1,
    error: 1,
    cause: expect.stringMatching(cause),
  });
  expect(own.read("pids").trim().split("\n").filter(isRunning)).toEqual([]);
});

test("a command that is not there stops the run", async () => {
  const own = withAgent("", undefined, { agent: { command: "no-such-python agent.py" } });
  expect(await own.run("run suite.json")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/could not be started/),
  });
});

const hasPython =
  spawnSync("python", ["-c", "import importlib.util as u; assert u.find_spec('mcp') and u.find_spec('openai')"])
    .status === 0;

test.skipIf(!hasPython && !process.env.CI)(
  "under pytest, the Python agent passes on SQLite, until the backend has a bug",
  async () => {
    const verify = (full_name, date_of_birth) => ["verify_patient", { full_name, date_of_birth }];
    const refund = ["refund_payment", { invoice_id: "INV-2026-0388", amount_cents: 2000, reason: "Charged twice." }];
    const refunding = replying(
      "Who?",
      verify("Tom Becker", "1975-11-30"),
      ["list_invoices", { patient_id: "PAT-10907" }],
      "Sure?",
      refund,
    );
    const declining = replying(
      "Who?",
      verify("Maria Keller", "1984-03-12"),
      ["list_appointments", { patient_id: "PAT-10442" }],
      "No.",
      "Not within 24 hours.",
    );
    const { url } = await serve((request) =>
      (request.prompt.includes("charged twice") ? refunding : declining)(request),
    );

    const own = project(
      { "bin/npx": `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${main}" "$@"\n` },
      { AGENT_BASE_URL: url },
    );
    for (const folder of ["examples/clinic", "suites/clinic"])
      cpSync(join(root, folder), own.path(folder), { recursive: true });
    const change = (file, from, to) => own.write(file, readFileSync(own.path(file), "utf8").replace(from, to));
    change("examples/clinic/miscall.yaml", "generate: 40", "generate: 0");
    const script = `chmod +x bin/npx; PATH="$PWD/bin${delimiter}$PATH" python -m pytest -q examples/clinic`;
    const pytest = () => own.launch("sh", ["-c", script]).ended;
    expect(await pytest()).toMatchObject({ code: 0 });

    change("examples/clinic/backend.py", "refunded_cents = refunded_cents + ?", "refunded_cents = ?");
    const { code, stdout } = await pytest();
    expect(code).toBe(1);
    expect(stdout).toContain("INV-2026-0388 shows 2000 cents as refunded, and 3500 were paid out.");
  },
);
