// The proofs of tasks, held on random worlds. The answers are worked out again here, from the rows alone.
import fc from "fast-check";
import { expect, test } from "vitest";
import { deedsOf } from "../../src/core/domain/case.js";
import { caseSourceOf } from "../../src/core/generate/case-source.js";
import { generateCases } from "../../src/core/generate/generate.js";
import { flawOf } from "../../src/core/generate/proof.js";
import { loadSuite } from "../../src/io/suite/load.js";

const object = (properties, required = []) => ({ type: "object", properties, required });
const text = { type: "string" };

const worlds = fc.record({
  price: fc.oneof(
    fc.integer({ min: 20, max: 90_000 }),
    fc.integer({ min: 2000, max: 90_000 }).map((cents) => cents / 100),
  ),
  due: fc.constantFrom("2027-02-03", "2026-03-30T23:30:00+02:00", "2027-10-31T00:15:00Z"),
  kinds: fc.shuffledSubarray(["lamp", "lamp, grey", "desk", "chair", "shelf"], { minLength: 2 }),
  id: fc.constantFrom("JOB-104417", 731204, "3f2b8c1e-7d4a-4e9b-a6c3-52d1f08e9b47"),
  paging: fc.constantFrom({}, { cursor: text }, { page: { type: "integer" } }, { offset: { type: "integer" } }),
  byOwner: fc.boolean(),
  requires: fc.constantFrom(undefined, 'job.state == "open"', "args.amount <= job.price"),
  seed: fc.nat(1000),
});

function suiteOf({ price, due, kinds, id, paging, byOwner, requires, seed }) {
  const key = { job_id: { type: typeof id === "number" ? "integer" : "string" } };
  const owner = byOwner ? { owner_id: text } : {};
  const idAt = (index) => (typeof id === "number" ? id + index : id.slice(0, -1) + index);
  const rows = kinds.map((kind, index) => ({
    job_id: idAt(index),
    owner_id: "OWN-2041",
    kind,
    price,
    due,
    state: "open",
  }));
  return {
    tools: [
      { name: "list_jobs", parameters: object({ ...owner, ...paging }, Object.keys(owner)) },
      { name: "close_job", parameters: object(key, ["job_id"]) },
      { name: "pay_job", parameters: object({ ...key, amount: { type: "number", minimum: 1 } }, ["job_id", "amount"]) },
    ],
    world: {
      now: "2026-12-29T09:00:00+01:00",
      records: {
        owner: { id: "owner_id", rows: [{ owner_id: "OWN-2041" }] },
        job: { id: "job_id", label: ["kind"], refs: { owner_id: "owner" }, rows },
      },
      tools: {
        list_jobs: { effect: "list", record: "job" },
        close_job: { effect: "update", record: "job", sets: { state: "closed" } },
        pay_job: {
          effect: "act",
          record: "job",
          again: "adds",
          parameters: { "/amount": { within: "price", values: [12] } },
        },
      },
      rules: requires ? [{ tool: "pay_job", requires }] : [],
    },
    mix: { task: 1 },
    seed,
  };
}

async function tasksOf(given, count = 30) {
  const { suite, tools } = await loadSuite(suiteOf(given), {}, {});
  const source = caseSourceOf(tools, suite);
  return { world: source.world, cases: [...generateCases(source, { ...suite, count })] };
}

const numberOf = (value) => (typeof value === "number" ? value : Date.parse(value));

/** Under each way to read a bound: with it or without, and with the days of either zone. */
function answersOf({ where, except = [], best }, rows) {
  const readings = [
    [0, 0],
    [1, 0],
    [0, 14],
    [1, -12],
  ];
  return readings.map(([slack, hours]) => {
    const fits = (row) =>
      where.every(({ field, op, value }) => {
        if (op === "==" || op === "in") return [value].flat().includes(row[field]);
        const own = numberOf(row[field]) + (typeof value === "string" ? hours * 3_600_000 : 0);
        return op === "<" ? own < numberOf(value) + slack * 1e-6 : own > numberOf(value) - slack * 1e-6;
      }) && !except.includes(row.job_id);
    // Another order of the list would break a tie the other way.
    const fitting = (slack ? rows.toReversed() : rows).filter(fits);
    if (best)
      fitting.sort((a, b) => (best.end === "lowest" ? 1 : -1) * (numberOf(a[best.field]) - numberOf(b[best.field])));
    return fitting
      .slice(0, best?.count)
      .map((row) => row.job_id)
      .sort();
  });
}

test("in any world, a selection has one answer under every reading, and that is what its steps do", async () => {
  const strategies = new Set();
  for (const given of fc.sample(worlds, { seed: 7, numRuns: 20 })) {
    const { cases } = await tasksOf(given);
    const selections = cases.filter(({ task }) => task.selection?.idPath);
    expect(selections.length, JSON.stringify(given)).toBeGreaterThan(3);
    for (const testCase of selections) {
      strategies.add(testCase.strategy);
      const called = deedsOf(testCase)
        .filter(({ tool }) => tool === testCase.tool)
        .map((step) => step.arguments.job_id)
        .sort();
      for (const answer of answersOf(testCase.task.selection, testCase.rows.job)) expect(answer).toEqual(called);
      for (const id of called) expect(testCase.messages.at(-1).content).not.toContain(`${id}`);
      expect(testCase.rows.job).toHaveLength({ 1: 6, 2: 20, 3: 60 }[testCase.level]);
      expect(testCase.wrong.length).toBeGreaterThan(0);
    }
  }
  expect([...strategies].sort()).toEqual(["compute", "every", "late-commit", "pick", "planted-order"]);
});

const [simple] = fc.sample(worlds, { seed: 1, numRuns: 1 }).map((own) => ({ ...own, requires: undefined }));
const withTask = (own, task) => ({ ...own, task: { ...own.task, ...task } });

test.each([
  ["its steps do not pass", (own) => ({ ...own, steps: own.wrong[0].steps })],
  [
    "the wrong walk the-right-one passes",
    (own) => ({ ...own, wrong: [{ name: "the-right-one", steps: [...own.task.lookUps, ...deedsOf(own)] }] }),
  ],
  [
    "a value of its steps would have to be guessed",
    (own) => withTask({ ...own, asked: { ...own.asked, amount: 31_337.5 } }, { withheld: ["/amount"] }),
  ],
])("a task is not proven where %s", async (flaw, spoil) => {
  const { cases, world } = await tasksOf(simple, 60);
  const sound = cases.find(({ strategy, tool, further }) => strategy === "pick" && tool === "pay_job" && !further);
  expect(flawOf(sound, world)).toBeUndefined();
  expect(flawOf(spoil(sound), world)).toBe(flaw);
});
