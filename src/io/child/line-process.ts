import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { isObject, parseJson, type JsonObject } from "../../core/base/json.js";
import { limits } from "../../core/base/limits.js";
import type { Environment } from "../../core/base/secrets.js";
import { endingOf } from "./ending.js";
import { inTime } from "./in-time.js";
import { spawnTied } from "./tied.js";

/** A program of the user's that reads and writes one JSON object a line. */
export interface LineProcess {
  /** Whether the system could start it. */
  started: Promise<boolean>;
  /** Why it is over, in words that follow its name. */
  ended: Promise<string>;
  /** Gives the answer, or throws why the program ended before that came. */
  unlessEnded<T>(answer: Promise<T>): Promise<T>;
  send(json: string): void;
  /** Closes its input, gives it a moment to tidy up, and then kills it. */
  stop(): Promise<void>;
  /** Kills it at once, with all that it has started. */
  kill(): Promise<void>;
}

export interface LineListener {
  onObject(message: JsonObject): void;
  /** Hears all else that it prints. */
  onText?(line: string): void;
}

const secondsToTidyUp = 2;

/** Some line readers, Node's and Python's among them, end a line at these too, and JSON leaves them as they are. */
export function asOneLine(json: string): string {
  return json.replace(/[\u0085\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Python holds its output back where that is a pipe, and on Windows reads it in a legacy encoding. */
export const pythonOnPipes = { PYTHONUNBUFFERED: "1", PYTHONUTF8: "1" };

export function startLineProcess(
  [program = "", ...args]: string[],
  { cwd, env }: { cwd: string; env: Environment },
  { onObject, onText }: LineListener,
): LineProcess {
  const child = spawnTied(program, args, { cwd, env: { ...env, ...pythonOnPipes } }) as ChildProcessWithoutNullStreams;
  const ending = endingOf(child);
  let [unfinished, written] = ["", 0];

  async function kill(): Promise<void> {
    child.kill("SIGKILL");
    // A program that has left its group may still hold the pipes open.
    [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
    await ending;
  }

  function countOutput(chunk: string): void {
    if ((written += chunk.length) > limits.replyBytes) void kill();
  }

  function hear(line: string): void {
    const message = line.trimStart().startsWith("{") ? parseJson(line) : undefined;
    if (isObject(message)) onObject(message);
    else if (line.trim()) onText?.(line);
  }

  child.stderr.on("data", countOutput);
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    countOutput(chunk);
    const [rest = "", ...lines] = chunk.split("\n");
    unfinished += rest;
    for (const next of lines) {
      hear(unfinished);
      unfinished = next;
    }
  });
  child.stdout.on("end", () => hear(unfinished));
  // A write to a process that has died fails too, but `ended` says why.
  child.stdin.on("error", () => undefined);

  const flood = `wrote more than the limit of ${limits.replyBytes / 2 ** 20} MiB at once`;
  const ended = ending.then((cause) => (written > limits.replyBytes ? flood : cause));
  return {
    started: new Promise((done) => child.once("spawn", () => done(true)).once("error", () => done(false))),
    ended,
    unlessEnded: (answer) => Promise.race([answer, ended.then((cause) => Promise.reject(new Error(cause)))]),
    send(json) {
      if (!child.killed) written = 0;
      child.stdin.write(`${asOneLine(json)}\n`);
    },
    async stop() {
      child.stdin.end();
      await inTime(secondsToTidyUp, ending, () => "");
      await kill();
    },
    kill,
  };
}
