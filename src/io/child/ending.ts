import type { ChildProcess } from "node:child_process";
import { oneLine } from "../../core/base/text.js";

const keptCharacters = 400;

/** Returns what gives the last that a child has written to stderr, as a sentence to append. */
export function lastWordsOf(child: ChildProcess): () => string {
  let tail = "";
  child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
    tail = (tail + chunk).slice(-keptCharacters);
  });
  return () => tail.trim() && `. It said: ${oneLine(tail, keptCharacters)}`;
}

/** How a child ended, in words that follow its name. */
export function endingOf(child: ChildProcess, said = lastWordsOf(child)): Promise<string> {
  return new Promise((done) => {
    child.on("error", (error) => done(`could not be started (${error.message})`));
    child.on("close", (code, signal) => done(`ended with ${signal ?? `exit code ${code}`}${said()}`));
  });
}
