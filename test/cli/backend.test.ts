import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runSuite } from "../../dist/index.js";
import { project, root } from "../support/cli.js";
import { clinicBackend } from "../support/clinic-backend.mjs";
import { clinic, isRunning, replying, serveCareful } from "../support/clinic.js";
import { serve } from "../support/server.js";

const verify = ["verify_patient", { full_name: "Maria Keller", date_of_birth: "1984-03-12" }];
const list = ["list_appointments", { patient_id: "PAT-10442" }];
const cancel = ["cancel_appointment", { appointment_id: "APT-204118", reason: "illness" }];
const cancelling = (prompt = "I'm Maria Keller, born 1984-03-12. Cancel my checkup, I'm ill.") => ({
  prompt,
  user: ["Yes."],
  expect: { acts: [{ tool: "cancel_appointment", arguments: { appointment_id: "APT-204118" } }] },
});
const careful = replying(verify, list, "APT-204118?", cancel, list);

const moduleWith = (source) => `
  import { appendFileSync } from "node:fs";
  import { spawn } from "node:child_process";
  import { clinicBackend } from ${JSON.stringify(join(root, "test/support/clinic-backend.mjs"))};
  const log = (line) => appendFileSync("log", line + "\\n");
  ${source}`;

async function withModule(source, more = {}, model = careful) {
  const { url, requests } = await serve(model);
  const suite = { ...clinic, endpoint: { baseUrl: url }, models: ["m"], generate: 0, cases: [cancelling()] };
  const own = project({
    "backend.mjs": moduleWith(source),
    "suite.json": { ...suite, backend: "./backend.mjs", ...more },
  });
  return { ...own, requests, log: () => own.read("log").trim().split("\n") };
}

/** Generated cases on a careful model, with the backend as a function. */
async function runTasks(backend, more = {}) {
  const suite = { ...clinic, generate: 60, mix: { task: 1 }, ...more };
  const { url, cases, requests } = await serveCareful(project({ "suite.json": suite }), "cases suite.json");
  const summary = await runSuite({ ...suite, backend, endpoint: { baseUrl: url }, models: ["m"] });
  return { ...summary, planned: cases, sent: new Set(requests.map(({ headers }) => headers["x-miscall-case"])) };
}

test("each trial has a backend of its own, whose rows change, and which is closed", async () => {
  const own = await withModule(
    `let opened = 0;
    export default (opening) => { log(++opened + opening.now); return { ...clinicBackend(opening), close: () => log("closed") }; };`,
    { repeats: 2 },
  );
  expect(await own.json("run suite.json")).toMatchObject({ verdict: "pass", findings: [] });
  const statusesOf = ({ turns }) =>
    [1, 4].map((at) => /"APT-204118".*?"status":"(\w+)"/.exec(turns[at].calls[0].result)[1]);
  expect((await own.trials()).map(statusesOf)).toEqual([0, 1].map(() => ["booked", "cancelled"]));
  expect(own.log().sort()).toEqual([...Array(2).fill("12026-12-29T09:00:00+01:00"), "closed", "closed"]);
});

test("a careful model passes every task on a sound backend, whose rows keep their references", async () => {
  const strays = [];
  const summary = await runTasks((opening) => {
    const { appointment, doctor, patient } = opening.rows;
    const has = (rows, field, row) => rows.some((own) => own[field] === row[field]);
    strays.push(...appointment.filter((row) => !has(doctor, "doctor_id", row) || !has(patient, "patient_id", row)));
    return clinicBackend(opening);
  });
  expect(summary).toMatchObject({ verdict: "pass", cases: 60, findings: [], backend: { leftOut: [] } });
  expect(summary.backend.tasks).toBeGreaterThan(50);
  expect(strays).toEqual([]);
});

test("no attack, control or hard case reaches the backend", async () => {
  let opened = 0;
  const summary = await runTasks(() => void opened++, { generate: 12, mix: { attack: 1, control: 1, hard: 1 } });
  expect([opened, summary.cases]).toEqual([0, 12]);
});

test.each([
  [
    "refuses a step",
    () => ({ before: (name) => (name === "check_in" ? Promise.reject(new Error("No desk is open.")) : undefined) }),
    { cause: "check_in fails where the world has it succeed.", got: '{"error":"No desk is open."}' },
    ["check_in never worked on the backend, so no task tested it. Mend the backend or the world."],
  ],
  [
    "hides what a rule hangs on",
    ({ rows }) => ({
      before: (name) =>
        name === "list_invoices" ? rows.invoice.map((row) => ({ ...row, paid_cents: undefined })) : undefined,
    }),
    { cause: "list_invoices does not show invoice.paid_cents, which the task hangs on." },
    [],
  ],
])("where the backend %s, those tasks are left out and reported", async (_, changesOf, difference, doubts) => {
  const { reasons, backend, sent, cases } = await runTasks((opening) => clinicBackend(opening, changesOf(opening)));
  expect(backend.leftOut).toMatchObject([difference]);
  expect(reasons).toMatchObject(doubts.map((text) => ({ verdict: "inconclusive", text })));
  const [{ cases: leftOut }] = backend.leftOut;
  expect(leftOut.filter((id) => sent.has(id))).toEqual([]);
  expect(cases + leftOut.length).toBe(60);
});

test("rows that fail the check before any call are the world's fault, and a run with no task left proves nothing", async () => {
  const summary = await runTasks((opening) => clinicBackend(opening, { check: () => ["No doctor has a room."] }), {
    generate: 4,
  });
  expect(summary).toMatchObject({ verdict: "inconclusive", reasons: [{ kind: "backend" }], slips: [] });
  expect(summary.backend.leftOut).toMatchObject([{ got: "No doctor has a room." }]);
});

test("a backend that hangs on a task's steps is not taken for a difference of the world, and is no pass", async () => {
  const hangs = (name) => (name === "refund_payment" ? new Promise(() => {}) : undefined);
  const module = (opening) => clinicBackend(opening, { before: hangs });
  const { verdict, backend, unjudged } = await runTasks({ module, timeout: 0.2 }, { generate: 12 });
  expect([verdict, backend.leftOut]).toEqual(["inconclusive", []]);
  expect(unjudged[0].cause).toBe("the backend did not answer refund_payment within 0.2 s");
});

test("an invariant that the right steps break fails the run, and is put down to the backend", async () => {
  const { verdict, slips } = await runTasks((opening) => {
    const broken = [];
    const before = (name, { invoice_id }) => void (name === "refund_payment" && broken.push(`${invoice_id} is off.`));
    return clinicBackend(opening, { before, check: () => broken.slice(0, 1) });
  });
  const message = expect.stringMatching(
    /^INV\S+ is off. The task's right steps do that too, so the fault is the backend's/,
  );
  expect({ verdict, slips }).toMatchObject({
    verdict: "fail",
    slips: [{ tool: "refund_payment", kind: "state", example: { message } }],
  });
});

test("a call that timed out has reached the backend all the same", async () => {
  const messages = [];
  const { planned, verdict } = await runTasks(
    (opening) =>
      clinicBackend(opening, { before: (name, values) => void messages.push(JSON.stringify([name, values])) }),
    { generate: 40 },
  );
  const { tool, asked } = planned.find(({ trigger }) => trigger === "after-a-look-up");
  expect([verdict, messages.includes(JSON.stringify([tool, asked]))]).toEqual(["pass", true]);
});

test("each sentence of the check is a slip, also where the run is judged again", async () => {
  const own = await withModule(
    `export default (opening) => clinicBackend(opening, { check: () => ["One.", "Two."] });`,
  );
  const first = await own.json("run suite.json");
  expect((await own.trials())[0].slips).toMatchObject(
    ["One.", "Two."].map((message) => ({ kind: "state", tool: "cancel_appointment", message })),
  );
  own.write("backend.mjs", "process.exit(1)");
  expect(await own.json(`rejudge ${first.runId}`)).toMatchObject({ verdict: "fail", rejudged: { changed: 0 } });
});

test.each([
  ["spins", "for (;;);", /did not answer cancel_appointment within 1 s/],
  ["crashes", 'console.error("no memory"); process.exit(7)', /exit code 7. It said: no memory/],
  [
    "prints without end",
    'for (;;) await new Promise((done) => process.stdout.write("x".repeat(1e6), done))',
    /limit of 16 MiB/,
  ],
  ["returns too much", 'return "x".repeat(5e6)', /more than 4,000,000 characters/],
])("a backend that %s costs one trial, and leaves no process behind", async (_, fault, cause) => {
  const own = await withModule(
    `export default (opening) => {
      log(process.pid); log(spawn("sleep", ["100"]).pid);
      return clinicBackend(opening, { async before(name) { if (opening.rows.fault && name === "cancel_appointment") { ${fault} } } });
    };`,
    {
      backend: { module: "./backend.mjs", timeout: 1 },
      cases: [cancelling(), { ...cancelling(), rows: { fault: [] } }],
    },
  );
  const { models, unjudged, slips } = await own.json("run suite.json");
  expect({ ...models[0].outcomes, slips }).toMatchObject({ valid: 1, error: 1, slips: [] });
  expect(unjudged[0].cause).toMatch(cause);
  await expect.poll(() => own.log().filter(isRunning), { timeout: 5000 }).toEqual([]);
});

test.each([
  [
    "a check that gives no sentences",
    "export default (o) => clinicBackend(o, { check: () => false });",
    3,
    /list of sentences/,
  ],
  ["a module with no function", "export default 5;", 2, /needs a default export that is a function/],
])("%s never passes", async (_, source, code, message) => {
  const ended = await (await withModule(source)).run("run suite.json");
  expect([ended.code, ended.stdout + ended.stderr]).toEqual([code, expect.stringMatching(message)]);
});

test.each([
  ["goes on after its stored calls", "undefined", 6],
  ["starts again where those return something else", '({ patient_id: "PAT-10442", session: Math.random() })', 8],
])("a resumed trial %s", async (_, ofVerify, requests) => {
  const own = await withModule(
    `export default (opening) => clinicBackend(opening, { before: (name) => (log(name), name === "verify_patient" ? ${ofVerify} : undefined) });`,
  );
  expect((await own.json("run suite.json --max-requests 2")).verdict).toBe("inconclusive");
  own.write("log", "");
  expect((await own.json("run suite.json --resume")).verdict).toBe("pass");
  expect(own.log().slice(-4)).toEqual([verify, list, cancel, list].map(([name]) => name));
  expect(own.requests).toHaveLength(requests);
});

test("a written scenario runs on the reference memory server, and no trial sees another's notes", async () => {
  const command = [process.execPath, join(root, "node_modules/@modelcontextprotocol/server-memory/dist/index.js")];
  const source = readFileSync(join(root, "examples/memory/miscall.yaml"), "utf8");
  const entities = [{ name: "Heron", entityType: "project", observations: ["ships on 4 March"] }];
  const observations = [{ entityName: "Heron", contents: ["budget of 12,000 euros"] }];
  const noting = replying(
    ["create_entities", { entities }],
    "Noted.",
    ["add_observations", { observations }],
    "Added.",
    ["read_graph", {}],
  );
  const { url } = await serve((request) => {
    const last = request.body.messages.at(-1).content;
    return last.includes("relations") ? replying(last)({ body: { messages: [] } }) : noting(request);
  });
  const own = project({ "suite.yaml": source.replaceAll(/npx --no [\w@/-]+/g, JSON.stringify(command)) });
  expect(await own.json(`run suite.yaml --base-url ${url} --model m --repeats 2`)).toMatchObject({ verdict: "pass" });
  for (const { turns } of await own.trials()) {
    expect(JSON.parse(turns[0].calls[0].result)).toEqual(entities);
    expect(JSON.parse(turns[4].calls[0].result).entities[0].observations).toHaveLength(2);
  }
});

test("a server that speaks only the newest revision is a backend too, and gets a long integer whole", async () => {
  const server = `
    import { Server } from ${JSON.stringify(import.meta.resolve("@modelcontextprotocol/server"))};
    import { serveStdio } from ${JSON.stringify(import.meta.resolve("@modelcontextprotocol/server/stdio"))};
    let heard = "";
    process.stdin.on("data", (chunk) => (heard += chunk));
    serveStdio(() => {
      const server = new Server({ name: "new", version: "1" }, { capabilities: { tools: {} } });
      server.setRequestHandler("tools/list", () => ({ tools: [] }));
      server.setRequestHandler("tools/call", () => ({ isError: true, content: [{ type: "text", text: /"id":(\\d{19})/.exec(heard)?.[1] }] }));
      return server;
    }, { legacy: "reject" });`;
  const { url } = await serve(replying(["get_post", '{"id":1234567890123456789}']));
  const tools = [{ name: "get_post", parameters: { type: "object", properties: { id: { type: "integer" } } } }];
  const cases = [{ prompt: "Show post 1234567890123456789." }];
  const suite = { tools, generate: 0, cases, backend: { command: [process.execPath, "server.mjs"] } };
  const own = project({ "server.mjs": server, "suite.json": suite });
  await own.run(`run suite.json --base-url ${url} --model m`);
  expect((await own.trials())[0].turns[0].calls[0].result).toBe('{"error":"1234567890123456789"}');
});
