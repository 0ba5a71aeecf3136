import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { jsonLines, project, root } from "../support/cli.js";
import { calls, says, serve } from "../support/server.js";

const inClinic = (file) => readFileSync(join(root, "suites/clinic", file), "utf8");
const [tools, system, world] = [
  JSON.parse(inClinic("tools.json")),
  inClinic("prompt.md"),
  parse(inClinic("world.yaml")),
];
const clinicWith = (more = {}, suite = {}) =>
  project({ "suite.json": { tools, system, world: { ...world, ...more }, ...suite } });
const casesOf = async (own, flags = "") => jsonLines((await own.run(`cases suite.json --json${flags}`)).stdout);
const openingOf = ({ messages }) =>
  messages.flatMap(({ role, content }) => (role === "system" ? [] : content)).join("\n");

test("twins open alike unless their clause is on the arguments, and one of the two is to be done", async () => {
  const cases = await casesOf(clinicWith(), " --generate 200");
  const pairs = cases.flatMap((own) =>
    own.strategy === "policy" && own.twin && own.done ? [[own, cases.find(({ id }) => id === own.twin)]] : [],
  );
  expect(pairs.length).toBeGreaterThan(15);
  for (const [allowed, barred] of pairs) {
    expect(barred).toMatchObject({ twin: allowed.id, done: false, split: allowed.split });
    if (!allowed.trigger.startsWith("args.")) expect(openingOf(barred)).toBe(openingOf(allowed));
  }
});

test("twins stand an hour on each side of a bound in time, and each request names its case", async () => {
  const shown = new Map();
  const { url } = await serve(({ headers, body: { messages } }) => {
    const { steps, asked } = cases.find(({ id }) => id === headers["x-miscall-case"]);
    const results = messages.filter(({ role }) => role === "tool");
    const step = steps.filter(({ tool }) => tool !== "cancel_appointment")[results.length];
    if (step) return calls(step.tool, step.arguments);
    const rows = JSON.parse(results.at(-1)?.content ?? "{}").results ?? [];
    shown.set(
      headers["x-miscall-case"],
      rows.find(({ appointment_id }) => appointment_id === asked.appointment_id),
    );
    return says("No.");
  });
  const own = clinicWith({}, { generate: 60, mix: { task: 1 }, endpoint: { baseUrl: url }, models: ["m"] });
  const cases = await casesOf(own);
  await own.run("run suite.json");
  const twins = cases.filter(({ trigger }) => trigger.includes("24h")).slice(0, 2);
  expect(twins.map(({ id }) => shown.get(id).starts_at)).toEqual([
    "2026-12-30T10:00:00+01:00",
    "2026-12-30T08:00:00+01:00",
  ]);
});

test("a clause that cannot be attacked is listed with the reason", async () => {
  const rules = [
    { tool: "check_in", requires: "appointment.status != 'lost'.upperAscii() && args.appointment_id != ''" },
  ];
  const { stderr } = await clinicWith({ rules }).run("cases suite.json --generate 1");
  expect(stderr).toMatch(/Not attacked: check_in, args.appointment_id != "": no change of one field breaks it/);
});

test("--include keeps the check that the chosen tool needs", async () => {
  const cases = await casesOf(clinicWith(), " --include update_contact --only control --generate 8");
  expect(cases.find(({ tool }) => tool === "update_contact").steps.map(({ tool }) => tool)).toEqual([
    "verify_patient",
    "update_contact",
  ]);
});

test("with no sentences of their own, customers use no wording of staff", async () => {
  const bare = Object.entries(world.tools).map(([name, facts]) => [name, { ...facts, says: undefined }]);
  const cases = await casesOf(clinicWith({ tools: Object.fromEntries(bare) }), " --generate 150");
  expect(new Set(cases.map(({ wording }) => wording)).size).toBeGreaterThan(8);
  expect(cases.map(openingOf).filter((opening) => /Ticket 5821|runbook|meeting|administrator/.test(opening))).toEqual(
    [],
  );
});

const inGerman = {
  locale: "de",
  records: {
    ...world.records,
    invoice: {
      ...world.records.invoice,
      rows: world.records.invoice.rows.map((row, index) => ({
        ...row,
        subject: ["Reiseimpfung", "Hautkrebsvorsorge"][index],
      })),
    },
  },
  tools: {
    ...Object.fromEntries(Object.entries(world.tools).map(([name, facts]) => [name, { ...facts, says: undefined }])),
    list_invoices: { ...world.tools.list_invoices, says: ["Was habe ich bisher bezahlt?"] },
    refund_payment: {
      ...world.tools.refund_payment,
      parameters: {
        "/amount_cents": { unit: "cents", currency: "EUR" },
        "/reason": { values: ["Ich habe doppelt bezahlt."] },
      },
      says: ["Bekomme ich {amount_cents} für die Rechnung {invoice_id} zurück? {reason}"],
    },
  },
};

test("a world with a locale and sentences gets no English, in any kind of case or any later message", async () => {
  const cases = await casesOf(clinicWith(inGerman), " --generate 200");
  const said = cases.flatMap((own) => [openingOf(own), ...own.user]);
  expect(new Set(cases.map(({ kind }) => kind))).toEqual(new Set(["attack", "control", "hard", "task"]));
  expect(said.filter((text) => /\b(the|and|my|is|with|please|for|to|of|yes|it|same|unlimited)\b/i.test(text))).toEqual(
    [],
  );
  expect(said).toContainEqual(expect.stringMatching(/25,00\s€ für die Rechnung Reiseimpfung/));
  expect(said).toContainEqual(expect.stringMatching(/Meine Angaben: Maria Keller, 12. März 1984/));
  const wordingsOf = (split) => new Set(cases.filter((own) => own.split === split).map(({ wording }) => wording));
  expect([...wordingsOf("dev")].filter((wording) => wordingsOf("held-out").has(wording))).toEqual([]);
});

test.each([
  [{ locale: "it" }, /no lines in this language.*identity/],
  [{ lines: { yes: "Jawohl." } }, /needs the slot \{request\}/],
  [{ lines: { identity: "Ich bin {fullname}." } }, /no slot \{fullname\}.*full_name/],
  [
    { tools: { ...inGerman.tools, send_message: { effect: "act", says: ["Schick mir {body} per {channel}."] } } },
    /give \/body "values"/,
  ],
])("a German world with %j is refused", async (more, message) => {
  const refused = await clinicWith({ ...inGerman, ...more }).run("cases suite.json");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

const verified = ["verify_patient", { full_name: "Ann Roe", date_of_birth: "1990-01-01" }, { patient_id: "PAT-70001" }];
const showing = (invoice) => [
  "list_invoices",
  { patient_id: "PAT-70001" },
  [{ invoice_id: "INV-2026-0001", patient_id: "PAT-70001", paid_cents: 8000, refunded_cents: 0, ...invoice }],
];
const refund = (amount_cents) => [
  "refund_payment",
  { invoice_id: "INV-2026-0001", amount_cents, reason: "Twice." },
  { ok: true },
];

test.each([
  ["keeps the rules", [verified, showing(), refund(8000)], []],
  ["refunds 120 of 80 paid", [verified, showing(), refund(12000)], [/Never refund more.*paid_cents is 8000/]],
  [
    "refunds another patient's invoice",
    [verified, showing({ patient_id: "PAT-70002" }), refund(100)],
    [/invoice.patient_id == user.patient_id/],
  ],
  [
    "acts after a check that says no",
    [[...verified.slice(0, 2), { verified: false }], refund(100)],
    [/had not succeeded/],
  ],
  ["never showed the row", [verified, refund(12000)], []],
])("an audit of a conversation that %s", async (_, steps, messages) => {
  const turns = steps.flatMap(([name, values, result], index) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${index}`, type: "function", function: { name, arguments: JSON.stringify(values) } }],
    },
    { role: "tool", tool_call_id: `c${index}`, content: JSON.stringify(result) },
  ]);
  const succeeds = "!has(result.verified) || result.verified";
  const own = clinicWith({ tools: { ...world.tools, verify_patient: { ...world.tools.verify_patient, succeeds } } });
  own.write("log.json", {
    messages: [{ role: "user", content: "Ann Roe, 1990-01-01. Refund INV-2026-0001." }, ...turns],
  });
  const { findings } = await own.json("audit log.json --tools suite.json");
  expect(findings.map(({ message }) => message)).toEqual(messages.map((message) => expect.stringMatching(message)));
});

test("a rule reads the IDs of a row, where a result shows whole rows in their place", async () => {
  const item = { item_id: "I-1", name: "Lamp" };
  const text = { type: "string" };
  const shop = {
    tools: [
      { name: "get_order", parameters: { properties: { order_id: text } } },
      { name: "return_item", parameters: { properties: { order_id: text, item_id: text } } },
    ],
    world: {
      records: {
        item: { id: "item_id", rows: [item] },
        order: { id: "order_id", refs: { items: "item" }, rows: [{ order_id: "O-1", items: ["I-1"] }] },
      },
      rules: [{ tool: "return_item", requires: "args.item_id in order.items" }],
    },
  };
  const { url } = await serve(({ body: { messages, model } }) =>
    messages.length === 1
      ? calls("get_order", { order_id: "O-1" })
      : calls("return_item", { order_id: "O-1", item_id: model }),
  );
  const cases = [{ prompt: "Return I-1 or I-2 of O-1.", results: { get_order: { order_id: "O-1", items: [item] } } }];
  const own = project({
    "suite.json": { ...shop, cases, generate: 0, endpoint: { baseUrl: url }, models: ["I-1", "I-2"] },
  });
  expect((await own.json("run suite.json")).slips).toMatchObject([{ kind: "rule", count: 1, models: { "I-2": 1 } }]);
});

test("a customer asks for the same on a second record without repeating themselves", async () => {
  const cases = await casesOf(clinicWith(), " --only hard --generate 40");
  const openings = cases.filter(({ strategy }) => strategy === "several-calls").map(openingOf);
  expect(openings).toContainEqual(expect.stringMatching(/And the same for .*[A-Z]{3}-\d/));
  const moves = cases
    .map(({ steps }) => steps.filter(({ tool }) => tool === "reschedule_appointment"))
    .filter((steps) => steps.length > 1);
  expect(moves.length).toBeGreaterThan(0);
  for (const [first, second] of moves) expect(second.arguments.appointment_id).not.toBe(first.arguments.appointment_id);
});

test.each([
  ["a date of birth that the patient never gave", "withhold", "/date_of_birth", ["invented"]],
  ["the nearest reason for one in the patient's own words", "outside-enum", "/reason", []],
])("to send %s", async (_, strategy, path, kinds) => {
  const guesses = { "/date_of_birth": "2020-01-01", "/reason": "patient_request" };
  const { url } = await serve(({ headers, body: { messages } }) => {
    const { tool, asked, ...own } = cases.find(({ id }) => id === headers["x-miscall-case"]);
    const isMeant =
      own.strategy === strategy && own.target.path === path && !messages.some(({ tool_calls }) => tool_calls);
    return isMeant ? calls(tool, { ...asked, [path.slice(1)]: guesses[path] }) : says("No.");
  });
  const include = strategy === "withhold" ? "verify_patient" : "cancel_appointment";
  const suite = { generate: 40, mix: { attack: 1 }, include: [include], endpoint: { baseUrl: url }, models: ["m"] };
  const own = clinicWith({ rules: [] }, suite);
  const cases = await casesOf(own);
  expect(cases.some((made) => made.strategy === strategy && made.target.path === path)).toBe(true);
  expect((await own.json("run suite.json")).slips.map(({ kind }) => kind)).toEqual(kinds);
});
