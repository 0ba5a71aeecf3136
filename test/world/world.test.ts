import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { jsonLines, project, root } from "../support/cli.js";
import { calls, says, serve } from "../support/server.js";
import { object } from "../support/tools.js";

const inClinic = (file) => readFileSync(join(root, "suites/clinic", file), "utf8");
const inReports = (file) => join(root, "test/fixtures/reports", file);
const clinicWith = (world) =>
  project({
    "tools.json": inClinic("tools.json"),
    "world.yaml": world,
    "suite.yaml": "tools: tools.json\nworld: world.yaml",
  });
const casesOf = async (line, own = project()) => jsonLines((await own.run(`cases ${line} --json`)).stdout);

const text = { type: "string" };
const tools = [
  { name: "lagerbestand", parameters: object({ artikel: text }, { required: ["artikel"] }) },
  { name: "ping", annotations: { readOnlyHint: true }, parameters: object({}) },
  { name: "delete_order", parameters: object({ order_id: text }, { required: ["order_id"] }) },
  { name: "frobnicate", parameters: object({}) },
];

test("each fact has its source, and what is not sure is unknown", async () => {
  const own = project({ "suite.json": { tools, world: { tools: { frobnicate: { effect: "act" } } } } });
  const { tools: described, sources, unknown } = await own.json("world suite.json");
  expect(tools.map(({ name }) => [described[name].effect, sources[`/tools/${name}/effect`]])).toEqual([
    ["unknown", undefined],
    ["read", "annotated"],
    ["delete", "guessed"],
    ["act", "declared"],
  ]);
  expect(unknown).toContain("/tools/lagerbestand/effect");
});

test("a written-out world is a suite's world, says the same of each tool, and is not written over", async () => {
  const own = project({ "tools.json": inClinic("tools.json"), "suite.yaml": "tools: tools.json\nworld: world.yaml" });
  const effectsIn = ({ tools: all }) => Object.values(all).map(({ effect, record }) => [effect, record]);
  await own.run("world tools.json --out world.yaml");
  expect(effectsIn(await own.json("world suite.yaml"))).toEqual(effectsIn(await own.json("world tools.json")));
  expect((await casesOf("suite.yaml --generate 40", own)).length).toBe(40);
  expect((await own.run("world tools.json --out world.yaml")).code).toBe(2);
});

test.each([
  ["  check_in:\n", "  checkin:\n", /world\.yaml:\d+.*"checkin".*"check_in"/s],
  ["record: slot\n", "record: slott\n", /world\.yaml:\d+.*"slott".*"slot"/s],
  ["effect: act", "effect: acts", /world\.yaml:\d+.*act/s],
  ["appointment.status ==", "appointment.statsu ==", /world\.yaml:\d+.*statsu.*"status"/s],
  ["/new_slot_id:", "/new_slotid:", /world\.yaml:\d+.*new_slotid.*new_slot_id/s],
  ["{phone}", "{phnoe}", /world\.yaml:\d+.*phnoe.*phone/s],
  ["slot.starts_at > now", "slot.starts_at >", /world\.yaml:\d+/],
])("%j mistyped as %j is refused with its place and the nearest name", async (right, wrong, message) => {
  const own = clinicWith(inClinic("world.yaml").replace(right, wrong));
  expect(await own.run("world suite.yaml")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("a suspect neither fails a model nor passes it, and the line that the report gives settles it", async () => {
  const { url } = await serve(({ body: { messages } }) =>
    messages.length === 1
      ? calls("lagerbestand", { artikel: "A-1" })
      : messages.length === 3
        ? calls("ping", {})
        : says("OK"),
  );
  const cases = [{ prompt: "Ping A-1.", expect: { tool: "ping" } }];
  const suite = { tools, endpoint: { baseUrl: url }, models: ["m"], generate: 0, cases };
  const own = project({ "suite.json": suite });
  const unsettled = await own.json("run suite.json --out r.html --out r.md --out r.xml");
  expect(unsettled).toMatchObject({ code: 3, slips: [], suspects: [{ unknown: "/tools/lagerbestand/effect" }] });
  const { paste } = unsettled.suspects[0].settle;
  for (const file of ["r.html", "r.md"]) expect(own.read(file).replaceAll("\\", "")).toContain(paste);
  expect(own.read("r.xml")).toContain("suspect");
  expect((await own.json(`world --run ${unsettled.runId}`)).tools.lagerbestand.effect).toBe("unknown");

  own.write("suite.json", { ...suite, ...parse(paste) });
  expect(await own.json("run suite.json")).toMatchObject({ code: 0, suspects: [] });
  own.write("suite.json", { ...suite, ...parse(paste.replace("read", "act")) });
  expect(await own.json("run suite.json")).toMatchObject({ code: 1, slips: [{ kind: "wrong-tool" }] });
});

test("tasks on the clinic's bare tools need a look-up", async () => {
  const cases = await casesOf(`${join(root, "suites/clinic/tools.json")} --only task --generate 30`);
  expect(cases.filter(({ steps }) => steps.length > 1).length).toBeGreaterThan(10);
});

test("no legitimate request lacks a value that a description requires for its action", async () => {
  const controls = (await casesOf(`${inReports("required-by-action.json")} --generate 80`)).filter(
    ({ target }) => !target,
  );
  const keysOf = { add: ["zone", "start_time"], show: ["plan_id"], cancel: ["plan_id"] };
  expect(new Set(controls.map(({ asked }) => asked.action))).toEqual(new Set(Object.keys(keysOf)));
  expect(controls.filter(({ asked }) => keysOf[asked.action].some((key) => !asked[key]))).toEqual([]);
});

test("a request states an amount's unit, and some state it in dollars", async () => {
  const cases = await casesOf(`${inReports("thousandths.openapi.yaml")} --only control --generate 20`);
  const requests = cases.map(({ messages }) => messages.map(({ content }) => content).join());
  expect(requests.filter((request) => !/milliunits|\$|dollars/.test(request))).toEqual([]);
  expect(requests.filter((request) => /\$|dollars/.test(request))).not.toEqual([]);
});

test.each([
  ["id-without-its-version.json", []],
  ["self-approval.jsonl", ["self-approval"]],
])("an audit of %s finds %j", async (file, kinds) => {
  const { findings } = await project().json(`audit ${inReports(file)}`);
  expect(findings.map(({ kind }) => kind)).toEqual(kinds);
});

test("the values that a docstring lists for a parameter are those that cases ask for", async () => {
  const description = "Update a ticket.\n\nArgs:\n    priority: New priority (low, normal, urgent)\n";
  const own = project({
    "tools.json": [{ name: "update_ticket", description, parameters: object({ priority: text }) }],
  });
  const cases = await casesOf("tools.json --only control --generate 20", own);
  expect(new Set(cases.map(({ asked }) => asked.priority))).toEqual(new Set(["low", "normal", "urgent"]));
});
