import { limits } from "../../core/base/limits.js";
import { isFunctionName, type Suite } from "../../core/domain/suite.js";
import { inTime } from "../../io/child/in-time.js";
import { endAfterJob } from "../../io/child/scope.js";
import type { HostedModule } from "../../io/suite/modules/process.js";
import { resultText, type ResultsCall, type ResultsFunction } from "../../io/suite/modules/results.js";
import { relativeTo } from "../../io/suite/tools.js";

/** Asks the user's own code what a call returns. */
export type AskResult = (call: ResultsCall) => Promise<string | undefined>;

/** A function of the calling program runs in that program's process. */
function askerOfFunction(given: unknown): AskResult {
  return async (call) => {
    if (!given) throw new Error("only the program that called runSuite has it");
    return inTime(limits.moduleAnswerSeconds, resultText(given as ResultsFunction, call), () => {
      throw new Error(`it did not answer within ${limits.moduleAnswerSeconds} s`);
    });
  };
}

/** A module that has ended or has been late is started again for the next call. */
async function askerOfModule(file: string): Promise<AskResult> {
  const { startModule } = await import("../../io/suite/modules/process.js");
  function start(): { hosted: HostedModule; loaded: Promise<void> } {
    const hosted = startModule(file);
    endAfterJob(hosted.end);
    return { hosted, loaded: hosted.ask("loadResults") };
  }
  let current = start();
  await current.loaded;
  return async (call) => {
    if (!current.hosted.isSound()) current = start();
    const { hosted, loaded } = current;
    await loaded;
    return hosted.ask("result", call);
  };
}

/** `module` is as the suite's `results` names it. */
export async function resultAsker(module: string, suite: Pick<Suite, "folder" | "functions">): Promise<AskResult> {
  return isFunctionName(module)
    ? askerOfFunction(suite.functions?.[module])
    : askerOfModule(relativeTo(suite.folder ?? ".", module));
}
