import { createWriteStream, fstatSync, mkdirSync, writeFile as writeWhole } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { InputError, messageOf } from "../core/base/input-error.js";
import { jsonText, printable } from "../core/base/text.js";
import type { Block } from "../report/blocks.js";
import { renderTerminal, type Screen } from "../report/terminal.js";

export const plainScreen: Screen = { color: false, width: 160 };

export function screenOf(stream: NodeJS.WriteStream): Screen {
  return stream.isTTY ? { color: stream.hasColors(), width: stream.columns || 100 } : plainScreen;
}

/** A CI runner obeys `::error::` at the start of a line, indented or not, and `##[error]` anywhere. In JSON the escape means the same. */
function withoutCiCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:[a-z])/gim, "$1\\u003a").replace(/#(?=#(vso|teamcity)?\[)/gi, "\\u0023");
}

/** Node's own stream for a file does not notice a write that a full disk cuts short. */
function writeToStdout(piece: string): Promise<unknown> {
  if (fstatSync(process.stdout.fd).isFile()) return promisify(writeWhole)(process.stdout.fd, piece);
  return promisify(process.stdout.write.bind(process.stdout))(piece);
}

export async function print(pieces: Iterable<string>): Promise<void> {
  try {
    for (const piece of pieces) await writeToStdout(withoutCiCommands(piece));
  } catch (error) {
    // A reader such as `head` may close the pipe early. That is no fault, and the exit code still tells the verdict.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

export function printJson(value: unknown): Promise<void> {
  return print([jsonText(value, 2)]);
}

/** A command's result: its value for `--json`, and otherwise its blocks. */
export function printResult({ json }: { json?: boolean }, value: unknown, blocks: () => Block[]): Promise<void> {
  return json ? printJson(value) : print([renderTerminal(blocks(), screenOf(process.stdout))]);
}

export function tell(line: string): void {
  process.stderr.write(`${withoutCiCommands(printable(line))}\n`);
}

export async function writeFile(
  file: string,
  pieces: Iterable<string>,
  { overwrite } = { overwrite: true },
): Promise<void> {
  try {
    mkdirSync(dirname(file), { recursive: true });
    await pipeline(pieces, createWriteStream(file, { flags: overwrite ? "w" : "wx" }));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError(
      code === "EEXIST" && !overwrite
        ? `${file} is there already. Name another file with --out.`
        : `${file} cannot be written: ${messageOf(error)}.`,
    );
  }
}
