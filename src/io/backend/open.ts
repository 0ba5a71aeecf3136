import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pLimit from "p-limit";
import { messageOf } from "../../core/base/input-error.js";
import { limits } from "../../core/base/limits.js";
import { redactor, secretsIn, withVariables, type Environment } from "../../core/base/secrets.js";
import type { BackendSetting } from "../../core/domain/backend.js";
import { isFunctionName, type GivenFunctions } from "../../core/domain/suite.js";
import { inTime } from "../child/in-time.js";
import type { Driver, Opening } from "./driver.js";
import { functionDriver } from "./function-driver.js";
import { moduleDriver } from "./module-driver.js";

/** The backend hung, crashed or flooded. That is never taken for a tool's error. */
export class BackendFailure extends Error {
  /** `wasLoaded` is false where it failed before it had done anything. */
  constructor(
    message: string,
    readonly wasLoaded: boolean,
  ) {
    super(message);
  }
}

/** Each step throws a BackendFailure, and so does every step after one that has. */
export type OpenBackend = Pick<Driver, "call" | "check">;

export interface BackendPlace {
  setting: BackendSetting;
  /** That of the suite. */
  folder: string;
  functions?: GivenFunctions;
  env: Environment;
  /** Kills every backend that is open. */
  signal: AbortSignal;
}

/** `scratch` is an empty folder that is this trial's alone. */
async function driverFor(place: BackendPlace, { rows, now }: Opening, scratch: string): Promise<Driver> {
  const { setting, folder, functions } = place;
  const own = { ...place.env, MISCALL_DIR: scratch, MISCALL_ROWS: join(scratch, "rows.json"), MISCALL_NOW: now };
  const where = { cwd: folder, env: { ...own, ...withVariables(setting.env ?? {}, own, "The backend", []) } };
  await writeFile(own.MISCALL_ROWS, JSON.stringify(rows));
  if ("command" in setting) return (await import("./mcp-driver.js")).mcpDriver(setting.command, where);
  if (!isFunctionName(setting.module)) return moduleDriver(resolve(folder, setting.module), where);
  const lost = new Error("only the program that called runSuite has it");
  return functionDriver(async () => functions?.[setting.module] ?? Promise.reject(lost));
}

async function opened(
  driver: Driver,
  { setting: { timeout = limits.moduleAnswerSeconds }, env }: BackendPlace,
  opening: Opening,
): Promise<OpenBackend & Pick<Driver, "close">> {
  const redact = redactor(secretsIn(env));
  let [failure, wasLoaded] = [undefined as BackendFailure | undefined, false];

  async function step<Value>(what: string, run: () => Promise<Value>, seconds = timeout): Promise<Value> {
    if (failure) throw failure;
    try {
      return await inTime(seconds, run(), () => {
        throw new Error(`did not ${what} within ${seconds} s`);
      });
    } catch (error) {
      throw (failure = new BackendFailure(redact(`the backend ${messageOf(error)}`), wasLoaded));
    }
  }

  async function resultOf(name: string, values: string): Promise<string> {
    const result = await driver.call(name, values);
    if (result.length > limits.resultCharacters)
      throw new Error(`gave ${name} a result of more than ${limits.resultCharacters.toLocaleString("en")} characters`);
    return redact(result);
  }

  await step("start", driver.load, Math.max(timeout, limits.moduleLoadSeconds));
  wasLoaded = true;
  await step("open", () => driver.open(opening));
  return {
    call: (name, values) => step(`answer ${name}`, () => resultOf(name, values)),
    check: async () => (await step("finish its check", driver.check)).map(redact),
    // The trial is judged by then, and how the backend tidies up has no bearing on that.
    close: () => step("close", driver.close).catch(() => undefined),
  };
}

/** Many processes that start at once would all be late. */
const inTurn = pLimit(availableParallelism());

/** Opens the backend anew, and leaves no process and no file of it behind. */
export async function withBackend<T>(
  place: BackendPlace,
  opening: Opening,
  use: (backend: OpenBackend) => Promise<T>,
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), "miscall-backend-"));
  let driver = undefined as Driver | undefined;
  const kill = (): void => void driver?.kill();
  place.signal.addEventListener("abort", kill);
  try {
    const backend = await inTurn(async () => {
      if (place.signal.aborted) throw new BackendFailure("the run was interrupted", true);
      driver = await driverFor(place, opening, scratch);
      return opened(driver, place, opening);
    });
    return await use(backend).finally(backend.close);
  } finally {
    place.signal.removeEventListener("abort", kill);
    await driver?.kill();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
