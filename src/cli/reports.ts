import { extname } from "node:path";
import { InputError, messageOf } from "../core/base/input-error.js";
import type { Summary } from "../core/domain/results/summary.js";
import type { FullAudit } from "../core/domain/results/transcript.js";
import type { Verdict } from "../core/domain/run.js";
import { withStore } from "../io/store/store.js";
import type { StoredRun } from "../io/store/stored-run.js";
import { baselineTrialsOf } from "../jobs/run/baseline-trials.js";
import { countedFullCases } from "../jobs/run/counted-cases.js";
import type { Commands } from "../report/command.js";
import type { Report } from "../report/report.js";
import type { Screen } from "../report/terminal.js";
import { exitCodes } from "./exit-codes.js";
import { defaultDatabase, formatNames } from "./options.js";
import { checkOutputs, type OutputFile } from "./output-files.js";
import { plainScreen, print, screenOf, tell, writeFile } from "./output.js";

export interface ReportFlags {
  db: string;
  json?: boolean;
  verbose?: boolean;
  out?: string[];
  exitZero?: boolean;
  saveCases?: string;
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

export function destinationOf(out: string): Required<Destination> {
  const [, named = "", rest = ""] = /^(\w+)=(.+)$/.exec(out) ?? [];
  if (formatNames.includes(named)) return { format: named, file: rest };
  const ending = extname(out).toLowerCase();
  const format = formatByEnding[ending] ?? ending.slice(1);
  if (formatNames.includes(format)) return { format, file: out };
  throw new InputError(
    `The format of ${out} is not clear from its ending. Write FORMAT=${out}, with one of ${formatNames.join(", ")}.`,
  );
}

/** Writes one result, in any format. */
export type Writer = (destination: Destination) => Promise<void>;

const screenFor = ({ file }: Destination): Screen => (file ? plainScreen : screenOf(process.stdout));

function deliver({ file }: Destination, pieces: Iterable<string> = []): Promise<void> {
  return file ? writeFile(file, pieces) : print(pieces);
}

export function runWriter(stored: StoredRun, summary: Summary, { db, verbose = false }: ReportFlags): Writer {
  return async (destination) => {
    const write = await (await import("../report/formats.js")).formats[destination.format]?.();
    const report: Report = {
      run: stored.run,
      summary,
      cases: () => countedFullCases(stored),
      commands: commandsFor(db),
      screen: screenFor(destination),
      verbose,
    };
    const { baseline } = summary;
    // Only the page shows the baseline's replies.
    if (destination.format !== "html" || !baseline?.flips.length) return deliver(destination, write?.(report));
    await withStore(db, { create: false }, (store) =>
      deliver(destination, write?.({ ...report, baselineTrials: baselineTrialsOf(baseline, store) })),
    );
  };
}

export function auditWriter(audit: FullAudit, { db, verbose = false }: ReportFlags): Writer {
  return async (destination) => {
    const write = (await import("../report/audit/formats.js")).auditFormats[destination.format];
    await deliver(destination, await write?.(audit, commandsFor(db), screenFor(destination), verbose));
  };
}

/** Checks the flags at once, and returns the function that reports a result and gives its exit code. */
export function reporter(
  { json, out = [], exitZero, db, saveCases }: ReportFlags,
  of: OutputFile["of"] = "run",
): (verdict: Verdict, write: Writer) => Promise<number> {
  const files = out.map(destinationOf);
  checkOutputs(
    files.map((destination) => ({ ...destination, of })),
    db,
    saveCases ? [saveCases] : [],
  );
  const destinations = [{ format: json ? "json" : "terminal" }, ...files];
  return async (given, write) => {
    let verdict = given === "fail" && exitZero ? "pass" : given;
    for (const destination of destinations) {
      await write(destination).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        // Exit 2 would say that nothing was sent. The run is stored, and `report` can write the file later.
        tell(`miscall: ${messageOf(error)}`);
        if (verdict === "pass") verdict = "inconclusive";
      });
    }
    return exitCodes[verdict];
  };
}
