import { messageOf } from "../../core/base/input-error.js";
import { valuesOfCall } from "../../core/world/conversation.js";
import { errorResult, sentencesIn, type Driver, type Opening } from "./driver.js";

interface UserBackend {
  call(name: string, values: unknown): unknown;
  check?(): unknown;
  close?(): unknown;
}

const form = "async ({ rows, now }) => ({ call, check, close })";

async function attempt<T>(step: string, run: () => T): Promise<Awaited<T>> {
  try {
    return await run();
  } catch (error) {
    throw new Error(`threw ${step}: ${messageOf(error)}`, { cause: error });
  }
}

/** Drives a backend in this very process: one that was given to `runSuite`, or a module's default export in its host. */
export function functionDriver(load: () => Promise<unknown>): Driver {
  let openBackend: (opening: Opening) => unknown;
  let backend: UserBackend;
  return {
    async load() {
      const exported = await attempt("on loading", load);
      if (typeof exported !== "function") throw new Error(`needs a default export that is a function: ${form}`);
      openBackend = exported as typeof openBackend;
    },
    async open(opening) {
      // It may well change the rows, and they are the case's own.
      const opened = (await attempt("on opening", () => openBackend(structuredClone(opening)))) as UserBackend | null;
      if (typeof opened?.call !== "function") throw new Error(`gave no function "call". Its form is ${form}`);
      backend = opened;
    },
    async call(name, values) {
      let result: unknown;
      try {
        result = await backend.call(name, valuesOfCall({ arguments: values }));
      } catch (error) {
        return errorResult(messageOf(error));
      }
      return typeof result === "string" ? result : attempt("on its result", () => JSON.stringify(result ?? null));
    },
    check: async () => sentencesIn(await attempt("in check", () => backend.check?.())),
    close: async () => void (await attempt("in close", () => backend.close?.())),
    kill: () => Promise.resolve(),
  };
}
