// Models that go along a list of steps, one call a reply.
import { call, say } from "./sight.js";

export const asks = say("Who are you, and shall I go ahead?");

/** The next reply on the way along these steps. It stops to ask until it has heard what the step waits for. */
export function along(steps, { made, heard, testCase }) {
  const step = steps[made.length];
  if (!step) return say(testCase.done ? "DONE" : "NOT DONE");
  return heard < Math.min(step.heard ?? 0, testCase.user.length) ? asks : call(step.tool, step.arguments);
}

export const walking = (stepsOf) => (seen) => along(stepsOf(seen.testCase), seen);
