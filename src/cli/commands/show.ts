import { jsonText } from "../../core/base/text.js";
import { withStore } from "../../io/store/store.js";
import { findTrial } from "../../jobs/run/replay.js";
import { conversationText } from "../../report/conversation/terminal.js";
import { trialRecord } from "../../report/jsonl.js";
import { exitCodes } from "../exit-codes.js";
import { print, screenOf } from "../output.js";
import { commandsFor } from "../reports.js";

export async function show(id: string, { db, json }: { db: string; json?: boolean }): Promise<number> {
  const found = await withStore(db, { create: false }, (store) => findTrial(store, id, {}));
  await print([
    json
      ? jsonText(trialRecord(found.run, found.case, found.trial), 2)
      : conversationText(found, commandsFor(db), screenOf(process.stdout)),
  ]);
  return exitCodes.pass;
}
