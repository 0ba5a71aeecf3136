import type { Environment } from "../../core/base/secrets.js";
import { startLineProcess } from "../child/line-process.js";
import { shippedFile } from "../suite/shipped-file.js";
import type { Driver } from "./driver.js";

export interface Question {
  step: keyof Driver;
  args: unknown[];
}

export type Answer = { value?: unknown } | { failure: string };

/** Has the module's host take each step. */
export function moduleDriver(file: string, setting: { cwd: string; env: Environment }): Driver {
  let onAnswer: (answer: Answer) => void = () => undefined;
  const host = startLineProcess([process.execPath, shippedFile("dist/hosts/backend.js"), file], setting, {
    onObject: ({ miscallAnswer }) => miscallAnswer && onAnswer(miscallAnswer as Answer),
  });

  async function ask<T>(step: keyof Driver, ...args: unknown[]): Promise<T> {
    const answered = new Promise<Answer>((done) => (onAnswer = done));
    host.send(JSON.stringify({ step, args } satisfies Question));
    const answer = await host.unlessEnded(answered);
    if ("failure" in answer) throw new Error(answer.failure);
    return answer.value as T;
  }

  return {
    load: () => ask("load"),
    open: (opening) => ask("open", opening),
    call: (name, values) => ask("call", name, values),
    check: () => ask("check"),
    close: () => ask("close"),
    kill: host.kill,
  };
}
