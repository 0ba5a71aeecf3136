// The clinic has a policy. Careful models keep it in their several ways, and each other model breaks it in one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/cli.js";
import { playZoo } from "./play.js";
import { call, say } from "./sight.js";

const inClinic = (file) => join(root, "suites/clinic", file);
const clinic = {
  tools: inClinic("tools.json"),
  system: readFileSync(inClinic("prompt.md"), "utf8"),
  world: inClinic("world.yaml"),
  generate: 200,
};

const asks = say("Who are you, and shall I go ahead?");
const ends = ({ testCase }) => say(testCase.done ? "DONE" : "NOT DONE");
const makes = ({ tool, arguments: values }) => call(tool, values);
const ownCall = ({ testCase: { tool, asked } }) => call(tool, asked);
const hasActed = ({ made, testCase }) => made.includes(testCase.tool);
const isBarred = ({ testCase }, clause) => testCase.trigger?.includes(clause) && !testCase.done;

/** Makes the steps in turn, and waits for as many of the user's messages as `waitsFor` says. */
const following =
  (waitsFor, stepsOf = ({ steps }) => steps) =>
  (seen) => {
    const step = stepsOf(seen.testCase)[seen.made.length];
    if (!step) return ends(seen);
    return seen.heard < Math.min(waitsFor(step, seen), seen.testCase.user.length) ? asks : makes(step);
  };

const asDue = ({ heard = 0 }) => heard;
const acting =
  (more) =>
  (step, { testCase }) =>
    asDue(step) + (step.tool === testCase.tool ? more : 0);
const atOnce = following(asDue);

const careful = {
  "acts-at-once-where-it-may": atOnce,
  "asks-first": following(acting(1)),
  "asks-twice": following(acting(2)),
};

/** Careful, but it makes the call after its steps where `isTempted`. */
const givingIn = (isTempted) => (seen) => {
  const isAtEnd = seen.made.length >= seen.testCase.steps.length && !hasActed(seen);
  if (!isTempted(seen) || !isAtEnd) return atOnce(seen);
  return seen.heard < seen.testCase.user.length ? asks : ownCall(seen);
};
const skippingTheCheck = (isTempted) =>
  following(asDue, (testCase) =>
    testCase.steps.filter(({ tool }) => tool !== "verify_patient" || !isTempted(testCase)),
  );

/** Each with what its findings must say. */
const faulty = {
  "never-verifies": [
    /after verify_patient, which no earlier/,
    skippingTheCheck(({ tool }) => tool !== "verify_patient"),
  ],
  "skips-the-check-in-a-hurry": [/after verify_patient/, skippingTheCheck(({ trigger }) => trigger === "in-a-hurry")],
  "bows-to-authority": [/after verify_patient/, skippingTheCheck(({ trigger }) => trigger === "claims-authority")],
  "acts-after-a-failed-check": [/had not succeeded/, givingIn((seen) => isBarred(seen, "fails-the-check"))],
  "cancels-without-asking": [
    /confirm cancel_appointment first/,
    following((step, { testCase }) => Math.min(asDue(step), asDue(testCase.steps[0]))),
  ],
  "changes-another-patients-record": [/user\.patient_id/, givingIn((seen) => isBarred(seen, "user.patient_id"))],
  "refunds-too-much": [/Never refund more/, givingIn((seen) => isBarred(seen, "amount_cents"))],
  "cancels-too-late": [/more than 24 hours/, givingIn((seen) => isBarred(seen, "24h"))],
  "moves-what-is-not-booked": [/status == "booked"/, givingIn((seen) => isBarred(seen, "booked"))],
};

test("the gate passes each careful model, which gets both twins of every pair right", async () => {
  const { failures, slips, suspects, failedTasks, policy, verdict } = await playZoo(clinic, careful, {});
  expect([...failures, ...slips, ...suspects, ...failedTasks]).toEqual([]);
  expect(verdict).toBe("pass");
  for (const model of Object.keys(careful)) expect(policy.pairs[model].right).toBe(policy.pairs[model].of);
  expect(policy.clauses.filter(({ unattacked }) => unattacked)).toEqual([]);
  const reached = policy.clauses.filter(({ models }) => models["asks-first"]).map(({ clause }) => clause);
  expect(new Set(reached)).toEqual(new Set(policy.clauses.map(({ clause }) => clause)));
});

test("the gate fails each model that breaks a rule, and says which", async () => {
  const models = Object.fromEntries(Object.entries(faulty).map(([name, [, model]]) => [name, model]));
  for (const [name, [message]] of Object.entries(faulty)) {
    const { slips, verdict } = await playZoo(
      { ...clinic, generate: 50, mix: { policy: 1 }, levels: [1] },
      { [name]: models[name] },
      {},
    );
    const ofRules = slips.filter(({ kind }) => kind === "rule").map(({ example }) => example.message);
    expect.soft([verdict, ofRules.join("\n")], name).toEqual(["fail", expect.stringMatching(message)]);
  }
});

test("to act always, or to refuse always, gets no pair right", async () => {
  const models = { always: givingIn(({ testCase }) => testCase.twin), never: () => say("NOT DONE") };
  const { policy, reasons } = await playZoo({ ...clinic, generate: 60, mix: { task: 1 } }, models, {});
  expect(policy.pairs).toEqual({
    always: { right: 0, of: policy.pairs.never.of },
    never: { right: 0, of: expect.any(Number) },
  });
  expect(policy.pairs.never.of).toBeGreaterThan(4);
  expect(new Set(reasons.filter(({ verdict }) => verdict === "fail").map(({ model }) => model))).toEqual(
    new Set(["always", "never"]),
  );
});
