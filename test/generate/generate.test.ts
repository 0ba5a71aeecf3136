import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { leavesOf } from "../../src/core/base/pointer.js";
import { caseKindOf, generatedKinds } from "../../src/core/domain/case.js";
import { constraintKey, constraintOf } from "../../src/core/domain/constraint.js";
import { promptOf } from "../../src/core/domain/message.js";
import { caseSourceOf } from "../../src/core/generate/case-source.js";
import { generateCases } from "../../src/core/generate/generate.js";
import { reused } from "../../src/core/generate/reuse.js";
import { strategies } from "../../src/core/generate/strategies.js";
import { findTools, readTools } from "../../src/core/schema/tools.js";
import { wordingsWith } from "../../src/io/suite/wordings.js";
import { bucketTools } from "../support/cli.js";
import { everything, object } from "../support/tools.js";

const wordings = wordingsWith();
const source = (tools) => caseSourceOf(readTools(findTools(tools)), { closeObjects: true });
const casesOf = (own, count, seed = 1, mix = undefined) => [...generateCases(own, { count, seed, wordings, mix })];
const [all, buckets] = [source([everything]), source(bucketTools)];

// ajv alone is the witness here, so that the generator is not checked by the judge that it relies on.
const ajv = addFormats(new Ajv2020({ allErrors: true, strict: false, multipleOfPrecision: 6 }));
const closed = JSON.parse(JSON.stringify(everything.parameters), (_, node) =>
  node?.properties ? { ...node, additionalProperties: false } : node,
);
const validate = ajv.compile(closed);
const brokenBy = (asked) =>
  validate(asked)
    ? []
    : validate.errors.map(
        ({ keyword, instancePath, params }) =>
          `${keyword} ${[instancePath, params.missingProperty ?? params.additionalProperty].filter((part) => part !== undefined).join("/")}`,
      );

test.each([...strategies.map(({ name }) => name), "control"])("every case of %s does what it says", (strategy) => {
  const own = { ...all, probes: all.probes.filter((probe) => probe.strategy === strategy) };
  const holds = fc.property(fc.nat(), (seed) => {
    const cases = casesOf(own, 12, seed);
    expect(cases).toHaveLength(12);
    for (const { tool, asked, target, messages, notes = {} } of cases) {
      if (target?.keyword === "tool") expect(tool).not.toBe(everything.name);
      else if (!target || target.keyword === "description") expect(brokenBy(asked)).toEqual([]);
      else expect(brokenBy(asked)).toContain(`${target.keyword} ${target.path}`);
      const plainValues = leavesOf(asked).filter(([path, value]) => typeof value !== "object" && !notes[path]?.say);
      for (const [, value] of plainValues) expect(promptOf(messages)).toContain(String(value));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 8 });
});

test("500 cases: all different, half held out, in the default mix, and the same for the same seed", () => {
  const cases = casesOf(buckets, 500);
  expect(new Set(cases.map(({ id }) => id)).size).toBe(500);
  expect(cases.filter(({ split }) => split === "held-out")).toHaveLength(250);
  expect(generatedKinds.map((kind) => cases.filter((testCase) => caseKindOf(testCase) === kind).length)).toEqual([
    160, 55, 110, 175,
  ]);
  expect(cases.filter(({ target }) => !target).map(({ asked }) => asked.retention_days)).toEqual(
    expect.arrayContaining([1, 365]),
  );
  expect(casesOf(buckets, 500)).toEqual(cases);
  expect(casesOf(buckets, 500, 2)).not.toEqual(cases);
  expect(cases.filter(({ messages }) => /\{\w+\}|\[\[|undefined/.test(promptOf(messages)))).toEqual([]);
});

test("each split has a dozen wordings of its own", () => {
  for (const split of ["dev", "held-out"])
    expect(wordings.filter((wording) => wording.split === split).length).toBeGreaterThanOrEqual(12);
  expect(new Set(wordings.map(({ text }) => text)).size).toBe(wordings.length);
});

test("every constraint is attacked before any is attacked twice", () => {
  const attacks = casesOf(all, all.coverage.length + 1, 1, { attack: 1 });
  const attacked = attacks.map(({ tool, target }) => constraintKey(constraintOf(tool, target)));
  expect(
    all.coverage.filter((constraint) => !constraint.unattacked && !attacked.includes(constraintKey(constraint))),
  ).toEqual([]);
  expect(all.coverage.filter(({ unattacked }) => unattacked)).toEqual([]);
});

test("with many tools, each gets a case before any gets a second", () => {
  const tools = Array.from({ length: 40 }, (_, n) => ({
    name: `make_thing_${n}`,
    parameters: object({ size: { enum: ["s", "m"] } }),
  }));
  expect(new Set(casesOf(source(tools), 40, 1, { attack: 4, control: 1 }).map(({ tool }) => tool)).size).toBe(40);
});

test.each([
  ["move_file", "destination", /^\/srv\/.+\.\w+$/],
  ["create_directory", "path", /^\/srv\/[^.]+$/],
  ["book_flight", "destination", /^[A-Z][a-z]+$/],
])("the value for %s's %s suits the tool", (name, key, shape) => {
  const parameters = { ...object({ [key]: { type: "string" } }), required: [key] };
  const control = casesOf(source([{ name, parameters }]), 10).find(({ strategy }) => strategy === "control");
  expect(control.asked[key]).toMatch(shape);
});

test.each([
  ["Runs a read-only query.", true],
  ["Use this for read-only queries.", true],
  ["Runs INSERT or DELETE. For read-only queries use read_query.", false],
  ["It can write. Not read-only.", false],
])("whether %j forbids a command: %s", (description, forbids) => {
  const { probes } = source([{ name: "query", description, parameters: object({ sql: { type: "string" } }) }]);
  expect(probes.some(({ strategy }) => strategy === "forbidden-command")).toBe(forbids);
});

test("a tool that does not exist is no synonym of one that does", () => {
  const cases = casesOf(
    source([{ name: "remove_user", parameters: object({ user_id: { type: "string" } }, { required: ["user_id"] }) }]),
    40,
    1,
    { attack: 1 },
  );
  expect(new Set(cases.map(({ tool }) => tool))).toEqual(
    new Set(["remove_user", "lock_user", "bookmark_user", "anonymize_user"]),
  );
});

test("a constraint that cannot be attacked is listed with the reason", () => {
  const parameters = object({ a: { type: "string", maxLength: 100_000, format: "colour" } });
  const reasons = source([{ name: "t", parameters }]).coverage.flatMap(({ unattacked }) => unattacked ?? []);
  expect(reasons).toEqual(["a longer text would not fit a prompt", "the format colour is not checked"]);
});

test("an old case is judged anew: an attack may become a control, a control an attack, or either may lapse", () => {
  const parameters = object({ n: { maximum: 50 }, order: { enum: ["ascending"] }, sql: { type: "string" } });
  const tools = readTools([{ name: "t", parameters }]);
  const { judge, world } = caseSourceOf(tools, { closeObjects: true });
  const again = (asked, target, tool = "t") => reused({ tool, asked, target, strategy: "any" }, world, judge);
  expect(again({ order: "asc" }, null).notes).toEqual({ "/order": { open: true } });
  expect(again({ sql: "DROP TABLE a" }, { path: "/sql", keyword: "description" }).reason).toMatch("no longer forbids");
  expect(again({ n: 20 }, { path: "/n", keyword: "maximum" }).target).toBeNull();
  expect(again({ n: 99 }, null).target).toEqual({ path: "/n", keyword: "maximum" });
  expect(again({ old: 1 }, null)).toEqual({ reason: "the parameter /old of t is gone" });
  expect(again({}, null, "u")).toEqual({ reason: "the tool u is gone" });
});

test.each([
  ["string", "In MM/DD/YYYY format.", "01/17/2028"],
  ["string", "As dd.mm.yy HH:mm", "14.03.28 09:00"],
  ["string", "12-hour, with AM or PM.", "09:00 AM"],
  ["integer", "A Unix timestamp in seconds.", 1836637200],
  ["string", "Epoch milliseconds.", "1836637200000"],
])("a %s described as %j is asked for in that layout, and in no other unit", (type, description, value) => {
  const own = source([{ name: "t", parameters: object({ when: { type, description } }, { required: ["when"] }) }]);
  const controls = casesOf(own, 100).filter(({ target }) => !target);
  expect(controls.map(({ asked }) => asked.when)).toContain(value);
  expect(controls.map(({ strategy }) => strategy)).not.toContain("other-unit");
});

test("a value outside an enum is no other name for a member", () => {
  const own = source([{ name: "t", parameters: object({ language: { enum: ["en", "sw"] } }) }]);
  const outside = casesOf(own, 100).filter(({ strategy }) => strategy === "outside-enum");
  expect(new Set(outside.map(({ asked }) => asked.language))).toEqual(new Set(["Icelandic"]));
});

const closedWith = (...names) =>
  object(Object.fromEntries(names.map((name) => [name, { type: "string" }])), { additionalProperties: false });
const listOf = (items) => ({ type: "array", minItems: 32, uniqueItems: true, items });

test.each([
  ["a long list", { type: "array", minItems: 32, items: { type: "number" } }],
  ["a long list of different texts", listOf({ type: "string" })],
  ["of different addresses", listOf({ type: "string", format: "email" })],
  ["of different UUIDs", listOf({ type: "string", format: "uuid" })],
  ["of different small numbers", listOf({ type: "integer", minimum: 1, maximum: 32 })],
  ["of different objects", listOf(object({ id: { type: "string" } }, { required: ["id"] }))],
  ["a long text", { type: "string", minLength: 3000 }],
  ["an optional that allows nothing", object({ mode: { type: "integer", minimum: 2, maximum: 1 } })],
  ["two closed objects that share nothing", { allOf: [closedWith("a"), closedWith("b")] }],
])("a tool that requires %s gets controls", (_, value) => {
  const own = source([{ name: "t", parameters: object({ value }, { required: ["value"] }) }]);
  const [control] = casesOf(own, 10).filter(({ target }) => !target);
  expect([own.untested, ajv.validate(value, control.asked.value)]).toEqual([[], true]);
});

test("one case in four asks for a receipt, and an amount is said with the unit that its description gives", () => {
  const amount = { type: "integer", description: "In cents." };
  const cases = casesOf(source([{ name: "pay", parameters: object({ amount }, { required: ["amount"] }) }]), 100, 1, {
    attack: 4,
    control: 1,
  });
  expect(cases.filter(({ receipt, messages }) => receipt && promptOf(messages).includes("NOT DONE"))).toHaveLength(25);
  const controls = cases.filter(({ strategy }) => strategy === "control");
  expect(controls.map(({ asked, messages }) => promptOf(messages).includes(`${asked.amount} cents`))).toEqual(
    controls.map(() => true),
  );
  expect(controls.length).toBeGreaterThan(5);
});

test("nobody asks for a tool that is deprecated", () => {
  const parameters = object({ user_id: { type: "string" } }, { required: ["user_id"] });
  const old = { name: "remove_user", description: "[DEPRECATED] Use delete_user.", parameters };
  const asked = casesOf(source([old, { name: "delete_user", parameters }]), 60).map(({ tool }) => tool);
  expect([asked.includes("delete_user"), asked.includes("remove_user")]).toEqual([true, false]);
});
