import type { ChildProcess } from "node:child_process";
import { oneLine } from "../../core/base/text.js";

const keptCharacters = 400;

/** How a child ended, in words that follow its name, with the last that it wrote to stderr. */
export function endingOf(child: ChildProcess): Promise<string> {
  let tail = "";
  child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
    tail = (tail + chunk).slice(-keptCharacters);
  });
  return new Promise((done) => {
    child.on("error", (error) => done(`could not be started (${error.message})`));
    child.on("close", (code, signal) => {
      const said = tail.trim() && `. It said: ${oneLine(tail, keptCharacters)}`;
      done(`ended with ${signal ?? `exit code ${code}`}${said}`);
    });
  });
}
