import { InputError } from "../../core/base/input-error.js";
import { signatureKey } from "../../core/domain/finding.js";
import { withStore } from "../../io/store/store.js";
import { loadSuite } from "../../io/suite/load.js";
import { readSavedFailures, savedFailuresText, type SavedFailure } from "../../io/suite/saved-failures.js";
import { hunt as search } from "../../jobs/hunt/hunt.js";
import { paragraph } from "../../report/blocks.js";
import { huntBlocks } from "../../report/sections/hunt.js";
import { exitCodes } from "../exit-codes.js";
import { hostOf, overridesOf, type SuiteFlags } from "../host.js";
import { checkWritable } from "../output-files.js";
import { printResult, writeFile } from "../output.js";
import { failureNote } from "../progress.js";
import { commandsFor, type ReportFlags } from "../reports.js";
import { statusLine } from "../status-line.js";

/** What was saved before stays. A new case takes an old one's place only if it came back and is shorter. */
function joined(earlier: SavedFailure[], found: SavedFailure[]): SavedFailure[] {
  const keyOf = (failure: SavedFailure): string => `${failure.model}\n${signatureKey(failure)}\n${failure.wrong}`;
  const sizeOf = (failure: SavedFailure): number =>
    failure.recurred ? JSON.stringify(failure.case.messages).length : Infinity;
  const fresh = new Map(found.map((failure) => [keyOf(failure), failure]));
  const kept = earlier.map((old) => {
    const rival = fresh.get(keyOf(old));
    fresh.delete(keyOf(old));
    return rival && sizeOf(rival) < sizeOf(old) ? rival : old;
  });
  return [...kept, ...fresh.values()];
}

export async function hunt(target: string, flags: SuiteFlags & ReportFlags): Promise<number> {
  const loaded = await loadSuite(target, overridesOf(flags), process.env);
  const file = loaded.failuresFile;
  if (!file)
    throw new InputError(
      `Failures are saved beside the suite, so hunt needs a file. Write one with: miscall init ${target}`,
    );
  checkWritable(file);
  const status = statusLine();
  const { result, saved } = await withStore(flags.db, { create: true }, (store) =>
    search(loaded, store, {
      ...hostOf(flags, status),
      onRequest: (sent, budget) => status.update(() => `${sent} of ${budget} requests`),
      onFound: (model, failure) => status.note(failureNote(model, failure)),
    }),
  ).finally(status.clear);

  const where = saved.length ? [paragraph(`Saved in ${file}. Commit it: later runs send these first.`)] : [];
  await printResult(flags, { ...result, file: saved.length ? file : null }, () => [
    ...huntBlocks(result, commandsFor(flags.db)),
    ...where,
  ]);
  if (saved.length) await writeFile(file, [savedFailuresText(joined(readSavedFailures(file), saved))]);
  if (saved.length) return flags.exitZero ? exitCodes.pass : exitCodes.fail;
  return result.problems.length ? exitCodes.inconclusive : exitCodes.pass;
}
