import { openMeasured, withStore, type Store } from "../../io/store/store.js";
import { summaryOf } from "../../jobs/run/conclude.js";
import { exitCodes } from "../exit-codes.js";
import { checkOutputs } from "../output-files.js";
import { auditWriter, destinationOf, runWriter, type Destination, type Writer } from "../reports.js";

interface Flags {
  db: string;
  format?: string;
  json?: boolean;
  out?: string;
  verbose?: boolean;
}

function destinationsOf({ format, json, out }: Flags): Destination[] {
  if (!out) return [{ format: format ?? (json ? "json" : "terminal") }];
  return [format ? { format, file: out } : destinationOf(out), ...(json ? [{ format: "json" }] : [])];
}

/** A hunt or a fix has no rates, and so can only be listed. */
function writerOfRun(id: string | undefined, store: Store, to: Destination[], { db, verbose }: Flags): Writer {
  const stored = to.every(({ format }) => /^(jsonl|csv)$/.test(format)) ? store.open(id) : openMeasured(store, id);
  return runWriter(stored, summaryOf(stored, store), { db, verbose });
}

export function report(id: string | undefined, flags: Flags): Promise<number> {
  const { db, verbose } = flags;
  const destinations = destinationsOf(flags);
  return withStore(db, { create: false }, async (store) => {
    const audit = id === undefined ? undefined : store.audits.find(id);
    for (const { file, format } of destinations)
      if (file) checkOutputs([{ file, format, of: audit ? "audit" : "run" }], db);
    const write = audit ? auditWriter(audit, { db, verbose }) : writerOfRun(id, store, destinations, flags);
    for (const destination of destinations) await write(destination);
    return exitCodes.pass;
  });
}
