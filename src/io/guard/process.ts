import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { InputError } from "../../core/base/input-error.js";
import { brief, isObject, parseJson } from "../../core/base/json.js";
import type { OfferedCall } from "../../core/domain/guard.js";
import type { Suite } from "../../core/domain/suite.js";
import { endingOf, lastWordsOf } from "../child/ending.js";
import { inTime } from "../child/in-time.js";
import { asOneLine, pythonOnPipes } from "../child/line-process.js";
import { spawnTied } from "../child/tied.js";
import { shippedFile } from "../suite/shipped-file.js";

/** The guard hung, died, or gave no verdict. That is never taken as a refusal. */
export class GuardFailure extends Error {}

export interface UserGuard {
  accepts(call: OfferedCall): Promise<boolean>;
  close(): void;
}

function commandOf(guard: NonNullable<Suite["guard"]>, folder: string): string[] {
  if ("command" in guard) return guard.command;
  const file = resolve(folder, guard.module);
  if (!existsSync(file)) throw new InputError(`The guard ${guard.module} is not there: no file ${file}.`);
  return [process.execPath, shippedFile("dist/hosts/guard.js"), file];
}

function verdictIn(line: string): boolean | undefined {
  const value = parseJson(line);
  const verdict = isObject(value) ? value.ok : value;
  return typeof verdict === "boolean" ? verdict : undefined;
}

function lineOf(call: OfferedCall): string {
  return asOneLine(JSON.stringify({ name: call.name, arguments: call.arguments }));
}

/** Speaks JSON lines with the guard's process, one call at a time. Equal calls are asked about once. */
export function startGuard(guard: NonNullable<Suite["guard"]>, folder: string): UserGuard {
  const [program = "", ...args] = commandOf(guard, folder);
  const seconds = guard.timeout ?? 10;
  const env = { ...process.env, ...pythonOnPipes };
  const child = spawnTied(program, args, { cwd: folder, env }) as ChildProcessWithoutNullStreams;
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  // A write to a guard that has died fails too, but `ended` says why.
  child.stdin.on("error", () => undefined);
  const said = lastWordsOf(child);
  const ended = endingOf(child, said);
  const known = new Map<string, boolean>();

  /** The guard's next verdict, or in words what it did instead. */
  async function nextVerdict(): Promise<boolean | string> {
    const next = await lines.next();
    if (next.done) return ended;
    return (
      verdictIn(next.value) ?? `answered ${brief(next.value)}, where true, false or {"ok": …} was expected${said()}`
    );
  }

  async function ask(line: string): Promise<boolean> {
    const answered = nextVerdict();
    child.stdin.write(`${line}\n`);
    const result = await inTime(seconds, answered, () => `gave no verdict within ${seconds} s${said()}`);
    if (typeof result === "boolean") return result;
    throw new GuardFailure(`On the call ${line.slice(0, 300)}, the guard ${result}`);
  }

  return {
    async accepts(call) {
      const line = lineOf(call);
      const verdict = known.get(line) ?? (await ask(line));
      if (known.size > 5000) known.clear();
      known.set(line, verdict);
      return verdict;
    },
    close: () => void child.kill("SIGKILL"),
  };
}
