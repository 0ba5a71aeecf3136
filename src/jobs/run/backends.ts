import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { bigIntegersIn, withDigitsWritten } from "../../core/base/big-integers.js";
import { InputError } from "../../core/base/input-error.js";
import { parseJson } from "../../core/base/json.js";
import type { Environment } from "../../core/base/secrets.js";
import type { BackendSetting } from "../../core/domain/backend.js";
import type { Case } from "../../core/domain/case.js";
import type { Suite } from "../../core/domain/suite.js";
import type { JudgedCall } from "../../core/domain/trial.js";
import { withoutAddedNulls } from "../../core/judge/nulls.js";
import { relayTo } from "../../core/simulate/relay.js";
import type { WorldCall } from "../../core/world/calls.js";
import { worldCallOf } from "../../core/world/conversation.js";
import type { World } from "../../core/world/world.js";
import { BackendFailure, withBackend, type OpenBackend } from "../../io/backend/open.js";
import { ResultFailure } from "./results.js";

/** The user's backend, opened with one case's rows. Each step throws a ResultFailure where it breaks down. */
export interface Session {
  call(call: Pick<JudgedCall, "name" | "arguments">): Promise<string>;
  check(): Promise<string[]>;
}

export interface Backends {
  /** It throws a ResultFailure where the backend cannot be opened for this case. */
  withSession<T>(testCase: Case, world: World, use: (session: Session) => Promise<T>): Promise<T>;
  close(): void;
}

/** A module is loaded before it gets any rows. A server reads them as it starts, and may fail on one case's alone. */
const mostFalseStartsOf = (setting: BackendSetting): number => ("module" in setting ? 1 : 3);

/** The arguments as the model wrote them, without the nulls that only strict mode has put there. */
function textOf({ arguments: text }: Pick<JudgedCall, "arguments">, { tool }: WorldCall): string {
  const values = withoutAddedNulls([tool.schema], parseJson(text) ?? {});
  return withDigitsWritten(JSON.stringify(values), bigIntegersIn(text));
}

function asResultFailure(error: unknown): never {
  throw error instanceof BackendFailure ? new ResultFailure(error.message) : error;
}

function sessionOf(backend: OpenBackend, testCase: Case, world: World): Session {
  const texts = new WeakMap<WorldCall, string>();
  const relay = relayTo((call) => backend.call(call.tool.name, `${texts.get(call)}`), testCase, world);
  return {
    call(judged) {
      const call = worldCallOf(judged, world);
      texts.set(call, textOf(judged, call));
      return relay.execute(call).catch(asResultFailure);
    },
    check: () => relay.settle().then(backend.check).catch(asResultFailure),
  };
}

export function backendsOf(
  setting: BackendSetting,
  { folder = ".", functions }: Pick<Suite, "folder" | "functions">,
  env: Environment,
): Backends {
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  const place = { setting, folder, functions, env, signal: closer.signal };
  const limit = pLimit(setting.concurrency ?? Infinity);
  let [falseStarts, hasStarted] = [0, false];

  function onFailure(error: unknown): never {
    if (!(error instanceof BackendFailure)) throw error;
    hasStarted ||= error.wasLoaded;
    if (!hasStarted && ++falseStarts >= mostFalseStartsOf(setting))
      throw new InputError(`No trial can be played, because ${error.message}`);
    asResultFailure(error);
  }

  return {
    withSession: (testCase, world, use) =>
      limit(() => {
        const opening = { rows: testCase.rows ?? {}, now: world.now ?? new Date().toISOString() };
        return withBackend(place, opening, (backend) => {
          hasStarted = true;
          return use(sessionOf(backend, testCase, world));
        }).catch(onFailure);
      }),
    close: () => closer.abort(),
  };
}
