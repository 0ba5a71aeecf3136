import { printable } from "../../core/base/text.js";
import { promptOf } from "../../core/domain/message.js";
import { isJudged } from "../../core/domain/trial.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { withStore } from "../../io/store/store.js";
import { curlCommand, findTrial, replay as sendAgain } from "../../jobs/run/replay.js";
import { heading, paragraph } from "../../report/blocks.js";
import { trialRecord } from "../../report/jsonl.js";
import { trialCard } from "../../report/sections/trial.js";
import { exitCodes } from "../exit-codes.js";
import { hostOf } from "../host.js";
import { print, printJson, printResult } from "../output.js";
import { statusLine } from "../status-line.js";

interface Flags {
  db: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  curl?: boolean;
  json?: boolean;
}

export async function replay(id: string, flags: Flags): Promise<number> {
  const found = await withStore(flags.db, { create: false }, (store) => findTrial(store, id, flags));
  if (flags.curl) {
    const curl = curlCommand(found);
    await (flags.json ? printJson({ curl }) : print([`${printable(curl)}\n`]));
    return exitCodes.pass;
  }
  const trial = await sendAgain(found, hostOf({}, statusLine()));
  if (!trial) {
    if (flags.json) await printJson(null);
    return exitCodes.inconclusive;
  }
  await printResult(flags, trialRecord(found.run, found.case, trial), () => [
    heading(`Trial ${id}`),
    paragraph(promptOf(found.case.messages)),
    trialCard("Stored", found.trial),
    trialCard("Now", trial),
  ]);
  if (!isJudged(trial.outcome)) return exitCodes.inconclusive;
  return allFailuresOf(trial).length ? exitCodes.fail : exitCodes.pass;
}
