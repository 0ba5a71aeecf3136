import { messageOf } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { canonical, parseJson } from "../../core/base/json.js";
import { isWritten, writtenResultIn, type Case, type Results } from "../../core/domain/case.js";
import type { Suite } from "../../core/domain/suite.js";
import type { JudgedCall, Turn } from "../../core/domain/trial.js";
import { simulationAfter } from "../../core/simulate/simulation.js";
import { agreedResult, isDecidedByTask } from "../../core/simulate/written.js";
import type { WorldCall } from "../../core/world/calls.js";
import { valuesOfCall, worldCallOf } from "../../core/world/conversation.js";
import type { World } from "../../core/world/world.js";
import { resultAsker, type AskResult } from "./written-results.js";

/**
 * Gives what each call of a turn returns. `earlier` are the turns before it, and `onBackend` executes a call where the
 * trial is on the user's backend. It throws a ResultFailure where the user's code fails.
 */
export type GiveResults = (
  testCase: Case,
  earlier: Turn[],
  calls: JudgedCall[],
  onBackend?: (call: JudgedCall) => Promise<string>,
) => Promise<string[]>;

export class ResultFailure extends Error {}

type WrittenResult = (results: Results | undefined, call: JudgedCall) => Promise<string | undefined>;

/** Loads the modules that the suite names, so that a broken one stops the job before anything is sent. */
async function writtenResultsOf(
  suite: Pick<Suite, "results" | "cases" | "folder" | "functions">,
): Promise<WrittenResult> {
  const askers = new Map<string, AskResult>();
  async function askerFor(module: string): Promise<AskResult> {
    const ask = askers.get(module) ?? (await resultAsker(module, suite));
    askers.set(module, ask);
    return ask;
  }
  for (const { results } of [suite, ...suite.cases]) if (results && "module" in results) await askerFor(results.module);

  async function askModule(module: string, { name, arguments: text }: JudgedCall): Promise<string | undefined> {
    const ask = await askerFor(module);
    return ask({ name, arguments: parseJson(text) ?? {} }).catch((error: unknown) => {
      throw new ResultFailure(`${module} gave no result for ${name}: ${messageOf(error)}`);
    });
  }

  // A module is asked about each call once, so that every model gets the same answer even from one that counts or draws.
  const answers = new Map<string, Promise<string | undefined>>();
  return async (results, call) => {
    if (!results || !("module" in results)) return writtenResultIn(results, call.name);
    const key = canonical([results.module, call.name, valuesOfCall(call)]);
    const answer = answers.get(key) ?? askModule(results.module, call);
    answers.set(key, answer);
    return answer;
  };
}

/** A case's own results come first, then the backend. Without one, the suite's results come next, and then the simulation. */
export async function resultGiverOf(suite: Suite, world: World): Promise<GiveResults> {
  const written = await writtenResultsOf(suite);
  async function writtenFor(testCase: Case, judged: JudgedCall, call: WorldCall): Promise<string | undefined> {
    const own = await written(testCase.results, judged);
    if (own !== undefined || isDecidedByTask(call, testCase)) return own;
    const shared = await written(suite.results, judged);
    // Whoever wrote a case or a module has seen to it that the two agree.
    const isFixed = writtenResultIn(suite.results, judged.name) !== undefined && !isWritten(testCase);
    return shared !== undefined && isFixed ? agreedResult(shared, call, testCase) : shared;
  }

  return async (testCase, earlier, judged, onBackend) => {
    if (onBackend) {
      const results: string[] = [];
      for (const call of judged) results.push((await written(testCase.results, call)) ?? (await onBackend(call)));
      return results;
    }
    const calls = judged.map((own) => worldCallOf(own, world));
    const given = await Promise.all(calls.map((call, index) => writtenFor(testCase, itemAt(judged, index), call)));
    const simulation = simulationAfter(earlier, testCase, world);
    return calls.map((call, index) => given[index] ?? simulation.call(call));
  };
}
