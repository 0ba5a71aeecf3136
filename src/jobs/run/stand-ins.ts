import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "../../core/base/input-error.js";
import { canonical, parseJson } from "../../core/base/json.js";
import { asStated, isWritten, type Case, type Results } from "../../core/domain/case.js";
import type { Suite } from "../../core/domain/suite.js";
import type { JudgedCall } from "../../core/domain/trial.js";
import { madeUpResult, withRequestedIds } from "../../core/generate/stand-ins/stand-in.js";
import { taskResult } from "../../core/generate/stand-ins/task-result.js";
import { valuesOfCall } from "../../core/judge/evidence.js";
import type { Tool } from "../../core/schema/tools.js";
import { relativeTo } from "../../io/suite/tools.js";

/** Gives the text that a look-up returns. It throws a StandInFailure where the user's module fails. */
export type StandIns = (testCase: Case, call: JudgedCall) => Promise<string>;

export class StandInFailure extends Error {}

const moduleSeconds = 10;

type ResultsModule = (call: { name: string; arguments: unknown }) => unknown;

async function loadModule(file: string): Promise<ResultsModule> {
  const { default: exported } = await (await import("../../io/suite/import-module.js")).importModule(file);
  if (typeof exported === "function") return exported as ResultsModule;
  throw new InputError(`The default export of ${file} must be a function: (call) => the tool's result.`);
}

async function askModule(answer: ResultsModule, file: string, call: JudgedCall): Promise<string | undefined> {
  const done = new AbortController();
  const late = async (): Promise<never> => {
    await sleep(moduleSeconds * 1000, undefined, { signal: done.signal });
    throw new Error(`no result came within ${moduleSeconds} s`);
  };
  try {
    const value = await Promise.race([answer({ name: call.name, arguments: parseJson(call.arguments) ?? {} }), late()]);
    return typeof value === "string" ? value : (JSON.stringify(value) as string | undefined);
  } catch (error) {
    throw new StandInFailure(`${file} gave no result for ${call.name}: ${messageOf(error)}`);
  } finally {
    done.abort();
  }
}

/** Loads the modules that the suite names, so that a broken one stops the job before anything is sent. */
export async function standInsOf(suite: Pick<Suite, "results" | "cases" | "folder">, tools: Tool[]): Promise<StandIns> {
  const modules = new Map<string, ResultsModule>();
  const moduleAt = async (file: string): Promise<ResultsModule> => {
    const loaded = modules.get(file) ?? (await loadModule(relativeTo(suite.folder ?? ".", file)));
    modules.set(file, loaded);
    return loaded;
  };
  for (const { results } of [suite, ...suite.cases]) if (results && "module" in results) await moduleAt(results.module);

  // A module is asked about each call once, so that every model gets the same answer even from one that counts or draws.
  const answers = new Map<string, Promise<string | undefined>>();
  async function written(results: Results | undefined, call: JudgedCall): Promise<string | undefined> {
    if (!results) return undefined;
    if ("byTool" in results) return Object.hasOwn(results.byTool, call.name) ? results.byTool[call.name] : undefined;
    const key = canonical([results.module, call.name, valuesOfCall(call)]);
    const answer =
      answers.get(key) ?? moduleAt(results.module).then((loaded) => askModule(loaded, results.module, call));
    answers.set(key, answer);
    return answer;
  }

  return async (testCase, call) => {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) throw new RangeError(`There is no tool ${call.name}.`);
    const lookUp = { tool, values: valuesOfCall(call) };
    const own = await written(testCase.results, call);
    if (own !== undefined) return own;
    const shared = await written(suite.results, call);
    // Whoever wrote a case or a module has seen to it that the two agree.
    const isFixed = suite.results !== undefined && "byTool" in suite.results && !isWritten(testCase);
    const stated = asStated(testCase);
    const agreed = shared !== undefined && isFixed ? withRequestedIds(shared, lookUp, stated, tools) : shared;
    return taskResult(lookUp, testCase, tools, agreed) ?? agreed ?? madeUpResult(lookUp, stated, tools);
  };
}
