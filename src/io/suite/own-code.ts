import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import { InputError } from "../../core/base/input-error.js";
import { withoutUndefined } from "../../core/base/json.js";
import { isSecretHeader } from "../../core/base/secrets.js";
import { isFunctionName, type Suite } from "../../core/domain/suite.js";
import type { SuiteFile } from "./format.js";

// How a suite names the user's own code: as a module, or as a command.

type Command = string | string[];

export const wordsOfCommand = (command: Command): string[] =>
  typeof command === "string" ? parseArgsStringToArgv(command) : command;

export function textValues(values: Record<string, string | number | boolean> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

function moduleOrCommand(
  key: string,
  { module, command }: { module?: string; command?: Command },
): { module: string } | { command: string[] } {
  if (module && !command) return { module };
  if (command && !module) return { command: wordsOfCommand(command) };
  throw new InputError(`"${key}" has either a "module" or a "command".`);
}

/** `what` is the module's role, as in "the backend". */
export function checkModuleExists(module: string, what: string, folder: string): void {
  if (isFunctionName(module) || existsSync(resolve(folder, module))) return;
  const hint = /\s|\.py$/.test(module) ? " A program in another language is named as { command: … }." : "";
  throw new InputError(`${what} is not there: no file ${resolve(folder, module)}.${hint}`);
}

export function guardOf(guard: SuiteFile["guard"]): Suite["guard"] {
  if (guard === undefined) return undefined;
  const written = typeof guard === "string" ? { module: guard } : guard;
  return { ...moduleOrCommand("guard", written), timeout: written.timeout };
}

export function backendOf(backend: SuiteFile["backend"], folder: string): Suite["backend"] {
  if (backend === undefined) return undefined;
  const written = typeof backend === "string" ? { module: backend } : backend;
  const { module, timeout, concurrency } = written;
  if (module) checkModuleExists(module, "the backend", folder);
  const env = written.env && textValues(written.env);
  // The suite is stored with each run.
  const [secret] =
    Object.entries(env ?? {}).find(
      ([name, value]) => isSecretHeader(name) && value.length >= 8 && !value.includes("${"),
    ) ?? [];
  if (secret) throw new InputError(`"${secret}" holds a secret. Write \${VARIABLE} in its place.`);
  return { ...moduleOrCommand("backend", written), ...withoutUndefined({ env, timeout, concurrency }) };
}
