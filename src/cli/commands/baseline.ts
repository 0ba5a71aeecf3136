import { counted } from "../../core/base/text.js";
import { baselineText } from "../../io/suite/baseline-file.js";
import { findSnapshot } from "../../jobs/run/snapshots.js";
import { exitCodes } from "../exit-codes.js";
import { checkOutputs } from "../output-files.js";
import { print, printJson, tell, writeFile } from "../output.js";

export async function baseline(
  id: string | undefined,
  { db, out, json }: { db: string; out?: string; json?: boolean },
): Promise<number> {
  if (out) checkOutputs([{ file: out, of: "run", format: "baseline" }], db);
  const snapshot = await findSnapshot(id ?? "latest", db);
  const text = baselineText(snapshot);
  await (out ? writeFile(out, text) : print(text));
  if (out && json) await printJson({ file: out, runId: snapshot.runId, cases: snapshot.cases.length });
  else if (out) tell(`Saved the run ${snapshot.runId} in ${out}, with ${counted(snapshot.cases.length, "case")}.`);
  return exitCodes.pass;
}
