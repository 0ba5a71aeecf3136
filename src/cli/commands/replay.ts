import { printable } from "../../core/base/text.js";
import { promptOf } from "../../core/domain/case.js";
import { isJudged, type FullTrial } from "../../core/domain/trial.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { withStore } from "../../io/store/store.js";
import { curlCommand, findTrial, replay as sendAgain } from "../../jobs/run/replay.js";
import { heading, paragraph, type Block } from "../../report/blocks.js";
import { trialRecord } from "../../report/jsonl.js";
import { exitCodes } from "../exit-codes.js";
import { hostOf } from "../host.js";
import { print, printResult } from "../output.js";
import { statusLine } from "../status-line.js";

interface Flags {
  db: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  curl?: boolean;
  json?: boolean;
}

function cardOf(when: string, trial: FullTrial): Block {
  const fields: [string, string][] = [["model", trial.model]];
  if (trial.text) fields.push(["text", trial.text]);
  for (const call of trial.calls) {
    fields.push(["call", `${call.name} ${call.arguments}`]);
    for (const { kind, path, message } of [...call.violations, ...call.slips])
      fields.push([kind, `${path && `${path}: `}${message}`]);
  }
  if (trial.followUp?.turn)
    fields.push([
      "then",
      `${trial.correction}: ${trial.followUp.turn.calls[0]?.arguments ?? trial.followUp.turn.text}`,
    ]);
  return {
    type: "card",
    title: `${when}: ${trial.outcome}`,
    tone: allFailuresOf(trial).length ? "bad" : undefined,
    fields,
  };
}

export async function replay(id: string, flags: Flags): Promise<number> {
  const found = await withStore(flags.db, { create: false }, (store) => findTrial(store, id, flags));
  if (flags.curl) {
    await print([`${printable(curlCommand(found))}\n`]);
    return exitCodes.pass;
  }
  const trial = await sendAgain(found, hostOf({}, statusLine()));
  if (!trial) return exitCodes.inconclusive;
  await printResult(flags, trialRecord(found.run, found.case, trial), () => [
    heading(`Trial ${id}`),
    paragraph(promptOf(found.case.messages)),
    cardOf("Stored", found.trial),
    cardOf("Now", trial),
  ]);
  if (!isJudged(trial.outcome)) return exitCodes.inconclusive;
  return allFailuresOf(trial).length ? exitCodes.fail : exitCodes.pass;
}
