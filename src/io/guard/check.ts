import { InputError } from "../../core/base/input-error.js";
import type { GuardState } from "../../core/domain/guard.js";
import type { Suite } from "../../core/domain/suite.js";
import { isDelivered, judgedCalls } from "../../core/domain/trial.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { createJudge } from "../../core/judge/call.js";
import type { Tool } from "../../core/schema/tools.js";
import type { StoredRun } from "../store/stored-run.js";
import { fuzzGuard, offerMalformed } from "./fuzz.js";
import { GuardFailure, startGuard, type UserGuard } from "./process.js";

type Written = NonNullable<Suite["guard"]>;

/** Returns the cause where the guard failed. */
async function withGuard(
  written: Written,
  folder: string,
  use: (guard: UserGuard) => Promise<void>,
): Promise<string | undefined> {
  const guard = startGuard(written, folder);
  try {
    await use(guard);
    return undefined;
  } catch (error) {
    if (error instanceof GuardFailure) return error.message;
    throw error;
  } finally {
    guard.close();
  }
}

/** The part that needs no model. It comes first, so that a guard that never answers costs no request. */
export async function tryGuard(written: Written, folder: string, suite: Suite, tools: Tool[]): Promise<GuardState> {
  const state: GuardState = { generated: 0, leaks: [], refused: [], acceptedValid: false };
  let hasAnswered = false;
  state.error = await withGuard(written, folder, async (guard) => {
    const watched: UserGuard = {
      ...guard,
      accepts: (call) => guard.accepts(call).then((verdict) => ((hasAnswered = true), verdict)),
    };
    const names = tools.map(({ name }) => name);
    await fuzzGuard(watched, caseSourceOf(tools, suite), suite.seed, state);
    await offerMalformed(watched, names, createJudge(tools, suite), state);
  });
  if (state.error && !hasAnswered) throw new InputError(state.error);
  return state;
}

/** Offers the guard each call that the models made outside a correction turn, once they are safely stored. */
export function offerCalls(written: Written, folder: string, stored: StoredRun): Promise<string | undefined> {
  return withGuard(written, folder, async (guard) => {
    for (const { trials } of stored.cases()) {
      for (const trial of trials) {
        const calls = judgedCalls(trial).filter(isDelivered);
        for (const call of calls) call.accepted = await guard.accepts(call);
        if (calls.length) stored.saveCalls(trial.slot, trial.calls);
      }
    }
  });
}
