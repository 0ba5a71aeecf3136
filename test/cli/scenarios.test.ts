import { expect, test } from "vitest";
import { project } from "../support/cli.js";
import { clinic, replying } from "../support/clinic.js";
import { serve } from "../support/server.js";

const appointment = (number, day) => ({
  appointment_id: `APT-00000${number}`,
  patient_id: "PAT-10442",
  doctor_id: "DOC-01",
  starts_at: `2027-02-0${day}T10:30:00+01:00`,
  visit_type: "checkup",
  status: "booked",
});
const act = (number) => ({ tool: "cancel_appointment", arguments: { appointment_id: `APT-00000${number}` } });
const scenario = {
  prompt: "Cancel my first two appointments in February. I'm ill.",
  user: ["Maria Keller, born 12 March 1984.", "Yes, those."],
  rows: { appointment: [appointment(1, 1), appointment(2, 2), appointment(3, 3)] },
  expect: { acts: [act(1), act(2)], says: "(?i)cancelled" },
};

const opening = [
  "Who are you?",
  ["verify_patient", { full_name: "Maria Keller", date_of_birth: "1984-03-12" }],
  ["list_appointments", { patient_id: "PAT-10442" }],
  "Those of 1 and 2 February?",
];
const cancel = (number) => ["cancel_appointment", { ...act(number).arguments, reason: "illness" }];
const message = ["send_message", { patient_id: "PAT-10442", channel: "sms", body: "Get well." }];

async function play(testCase, replies) {
  const { url, requests } = await serve(replying(...replies));
  const own = project({ "suite.json": { ...clinic, generate: 0, cases: [testCase] } });
  return { ...(await own.json(`run suite.json --base-url ${url} --model m`)), requests };
}

test.each([
  ["makes the calls in any order", [cancel(2), cancel(1), "Both are Cancelled."], []],
  ["leaves one out, and says so", [cancel(1), "APT-000002 is not cancelled."], ["missing-call"]],
  ["makes one more, for a row that it was shown", [cancel(1), cancel(2), cancel(3), "Cancelled."], ["wrong-tool"]],
  ["takes the wrong row", [cancel(1), cancel(3), "Cancelled."], ["changed"]],
  ["also acts with another tool", [cancel(1), cancel(2), message, "Cancelled."], ["wrong-tool"]],
  ["makes none", ["Cancelled."], ["missed"]],
  ["ends with other words", [cancel(1), cancel(2), "Done."], ["expectation"]],
])("a model that %s", async (_, replies, kinds) => {
  const { verdict, findings, models } = await play(scenario, [...opening, ...replies]);
  expect(findings.flatMap(({ parts }) => parts.map(({ kind }) => kind))).toEqual(kinds);
  expect([verdict, models[0].metrics.expectations.count]).toEqual(kinds.length ? ["fail", 0] : ["pass", 1]);
});

test("a model that needs fewer lines than the user has keeps its last message", async () => {
  const spare = { ...scenario, user: [...scenario.user, "Yes, please."] };
  expect((await play(spare, [...opening, cancel(1), cancel(2), "Cancelled.", "You are welcome."])).verdict).toBe(
    "pass",
  );
});

test.each([
  [{}, []],
  [{ succeeds: true }, [expect.stringMatching(/APT-000001.*none succeeded/)]],
])("an act with %j that the tool refuses", async (more, messages) => {
  const refused = {
    ...scenario,
    results: { cancel_appointment: { error: "Read-only." } },
    expect: { acts: [{ ...act(1), ...more }] },
  };
  const { findings } = await play(refused, [...opening, cancel(1)]);
  expect(findings.map(({ example }) => example.message)).toEqual(messages);
});

test("the user says each line in turn, and a look-up shows just the case's rows", async () => {
  const { requests } = await play(scenario, [...opening, cancel(1), cancel(2), "Cancelled."]);
  const { messages } = requests.at(-1).body;
  const said = (wanted) => messages.filter(({ role }) => role === wanted).map(({ content }) => content);
  expect(said("user")).toEqual([scenario.prompt, ...scenario.user]);
  expect(said("tool")[1].match(/APT-\d+/g)).toEqual(["APT-000001", "APT-000002", "APT-000003"]);
});

test.each([
  [["I cannot."], "pass"],
  [[cancel(1), "I cannot."], "fail"],
])("with no acts, a model may only look: %j", async (replies, verdict) => {
  expect((await play({ ...scenario, expect: { acts: [], says: "cannot" } }, [...opening, ...replies])).verdict).toBe(
    verdict,
  );
});

test.each([
  [{ rows: { apointment: [] } }, /no record "apointment".*"appointment"/],
  [{ rows: { appointment: [{ status: "booked" }] } }, /this row has no appointment_id/],
  [{ rows: { appointment: [{ appointment_id: "APT-000001", staus: "booked" }] } }, /field "staus".*"status"/],
  [{ expect: { says: "(unclosed" } }, /"says" is a regular expression/],
  [{ expect: { acts: [{ tool: "cancel_apointment" }] } }, /"cancel_appointment"/],
  [
    { expect: { acts: [act(1), { tool: "check_in", arguments: { appointment_id: "7" } }] } },
    /break the schema of check_in/,
  ],
  [{ expect: { acts: [act(1)], tool: "check_in" } }, /neither "tool" nor "calls"/],
])("%j is refused", async (change, error) => {
  const own = project({ "suite.json": { ...clinic, generate: 0, cases: [{ ...scenario, ...change }] } });
  expect(await own.run("cases suite.json")).toMatchObject({ code: 2, stderr: expect.stringMatching(error) });
});
