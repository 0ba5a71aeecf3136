import { openStore, withStore, type Store } from "../../io/store/store.js";
import { conclude } from "../../jobs/run/conclude.js";
import { mergeShards } from "../../jobs/run/merge.js";
import { reporter, runWriter, type ReportFlags } from "../reports.js";

export async function merge(files: string[], flags: ReportFlags): Promise<number> {
  const report = reporter(flags);
  const sources: Store[] = [];
  try {
    for (const file of files) sources.push(openStore(file, { create: false }));
    return await withStore(flags.db, { create: true }, (store) => {
      const merged = mergeShards(sources, store);
      const summary = conclude(merged, store);
      return report(summary.verdict, runWriter(merged, summary, flags));
    });
  } finally {
    for (const source of sources) source.close();
  }
}
