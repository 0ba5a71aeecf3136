import { extname } from "node:path";
import { InputError, messageOf } from "../core/base/input-error.js";
import type { Summary } from "../core/domain/results/summary.js";
import type { StoredRun } from "../io/store/stored-run.js";
import { countedFullCases } from "../jobs/run/counted-cases.js";
import type { Commands } from "../report/command.js";
import { formats } from "../report/formats.js";
import { exitCodes } from "./exit-codes.js";
import { defaultDatabase, formatNames } from "./options.js";
import { plainScreen, print, screenOf, tell, writeFile } from "./output.js";

export interface ReportFlags {
  db: string;
  json?: boolean;
  out?: string[];
  exitZero?: boolean;
}

export interface Destination {
  format: string;
  /** Standard output where there is none. */
  file?: string;
}

const formatByEnding: Record<string, string> = {
  ".txt": "terminal",
  ".xml": "junit",
  ".md": "markdown",
  ".htm": "html",
};

export function commandsFor(db: string): Commands {
  return db === defaultDatabase ? {} : { db };
}

export function destinationOf(out: string): Destination {
  const [, named = "", rest] = /^(\w+)=(.+)$/.exec(out) ?? [];
  if (formatNames.includes(named)) return { format: named, file: rest };
  const ending = extname(out).toLowerCase();
  const format = formatByEnding[ending] ?? ending.slice(1);
  if (formatNames.includes(format)) return { format, file: out };
  throw new InputError(
    `The format of ${out} is not clear from its ending. Write FORMAT=${out}, with one of ${formatNames.join(", ")}.`,
  );
}

export async function writeReport(
  stored: StoredRun,
  summary: Summary,
  { format, file }: Destination,
  db: string,
): Promise<void> {
  const write = await formats[format]?.();
  const screen = file ? plainScreen : screenOf(process.stdout);
  const pieces =
    write?.({ run: stored.run, summary, cases: () => countedFullCases(stored), commands: commandsFor(db), screen }) ??
    [];
  await (file ? writeFile(file, pieces) : print(pieces));
}

/** Checks the flags at once, and returns the function that reports a run and gives its exit code. */
export function reporter({
  db,
  json,
  out = [],
  exitZero,
}: ReportFlags): (stored: StoredRun, summary: Summary) => Promise<number> {
  const destinations = [{ format: json ? "json" : "terminal" }, ...out.map(destinationOf)];
  return async (stored, summary) => {
    let { verdict } = summary;
    if (verdict === "fail" && exitZero) verdict = "pass";
    for (const destination of destinations) {
      await writeReport(stored, summary, destination, db).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        // Exit 2 would say that nothing was sent. The run is stored, and `report` can write the file later.
        tell(`miscall: ${messageOf(error)}`);
        if (verdict === "pass") verdict = "inconclusive";
      });
    }
    return exitCodes[verdict];
  };
}
