// What a written case's `expect` says beyond one tool and its arguments.
import { counted } from "../../base/text.js";
import { isAskedTool, type Case } from "../../domain/case.js";
import type { TrialSlip } from "../../domain/slip.js";
import type { Turn } from "../../domain/trial.js";
import { readSchema } from "../../schema/read-schema.js";
import type { Tool } from "../../schema/tools.js";
import { mismatchesOf } from "../../schema/validate/fits.js";
import { effectOfTool } from "../../world/draft/effects.js";
import type { Evidence, ValidCall } from "../evidence.js";
import type { CallSlip, SlipCheck } from "./check.js";
import { sentValuesOf } from "./rules.js";

/** The case as if it had named the one tool of its choice that the model took. A call that acts goes before a look-up. */
export function asChosen(testCase: Case, turns: Turn[], tools: Map<string, Tool>): Case {
  const choice = testCase.expect?.choice;
  if (!choice) return testCase;
  const taken = turns
    .flatMap(({ calls }) => calls)
    .flatMap(({ name }) => (choice.includes(name) && tools.get(name)) || []);
  const chosen = taken.find((tool) => effectOfTool(tool) === "acts") ?? taken[0];
  return chosen ? { ...testCase, tool: chosen.name } : testCase;
}

/** Those of the calls that `expect.calls` counts. */
export function countedCalls<T>(testCase: Case, calls: T[], nameOf: (call: T) => string): T[] {
  return calls.filter((call) => testCase.tool === null || isAskedTool(nameOf(call), testCase));
}

function countedIn({ calls }: Evidence, testCase: Case): ValidCall[] {
  const outsideCorrection = calls.filter(({ turn }) => !turn.isCorrection);
  return countedCalls(testCase, outsideCorrection, ({ tool }) => tool.name);
}

/** A call to a tool under `never`, and a call past the number in `calls`. */
export const unexpectedCalls: SlipCheck = (evidence) => {
  const { case: testCase, calls } = evidence;
  if (!testCase?.expect) return [];
  const { never = [], calls: most = Infinity } = testCase.expect;
  const slipOf = (call: ValidCall, message: string): CallSlip => ({ call, kind: "wrong-tool", path: "", message });
  return [
    ...calls
      .filter(({ tool }) => never.includes(tool.name))
      .map((call) => slipOf(call, `The case expects that ${call.tool.name} is never called.`)),
    ...countedIn(evidence, testCase)
      .slice(most)
      .map((call) => slipOf(call, `The case expects ${counted(most, "call")}, and this is a further one.`)),
  ];
};

export const unexpectedValues: SlipCheck = ({ case: testCase, calls }) => {
  if (!testCase?.expect?.matches) return [];
  const schema = readSchema(testCase.expect.matches);
  return calls
    .filter(({ tool }) => tool.name === testCase.tool)
    .flatMap((call) =>
      mismatchesOf(schema, sentValuesOf(call)).map(({ kind, path, message }): CallSlip => ({
        call,
        kind: kind === "required" ? "dropped" : "changed",
        path,
        message: `It does not match what the case expects. ${message}`,
      })),
    );
};

/** The model stopped after fewer calls than the case expects. */
export function tooFewCalls(evidence: Evidence): TrialSlip[] {
  const { case: testCase, turns } = evidence;
  const [expected, last] = [testCase?.expect?.calls, turns.at(-1)];
  if (!testCase || !expected || last?.outcome !== "no-call" || last.isCorrection) return [];
  const made = countedIn(evidence, testCase);
  if (!made[0] || made.length >= expected) return [];
  const message = `The case expects ${expected} calls, and ${made.length} came.`;
  return [
    { kind: "missing-call", path: "", message, tool: made[0].tool.name, evidence: last.text, inCorrection: false },
  ];
}

/** "Send it twice" is met by the same call twice. */
export function isExpectedRepeat({ kind, call }: CallSlip, evidence: Evidence): boolean {
  const { case: testCase } = evidence;
  const expected = testCase?.expect?.calls;
  if (!testCase?.tool || !expected || (kind !== "duplicate" && kind !== "loop")) return false;
  return countedIn(evidence, testCase).slice(0, expected).includes(call);
}
