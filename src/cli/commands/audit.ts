import { existsSync } from "node:fs";
import type { Choice } from "../../core/audit/chosen.js";
import type { GivenTools } from "../../core/audit/tool-sets.js";
import { InputError } from "../../core/base/input-error.js";
import { counted, oneLine } from "../../core/base/text.js";
import { withStore } from "../../io/store/store.js";
import { auditLogs } from "../../jobs/audit/audit.js";
import type { CaseSaver, SavedCases } from "../../jobs/audit/saved-cases.js";
import { keepHeapSmall } from "../heap.js";
import { tell, writeFile } from "../output.js";
import { auditWriter, destinationOf, reporter, type ReportFlags } from "../reports.js";
import { progressLine, statusLine } from "../status-line.js";

interface Flags extends ReportFlags {
  tools?: string;
  server?: string[];
  saveCases?: string;
  conversation?: string[];
  containing?: string[];
  upTo?: number;
  mask?: string[];
  noMask?: boolean;
}

async function givenTools({ tools: target, server: servers }: Flags): Promise<GivenTools | undefined> {
  if (target === undefined) return undefined;
  const { loadToolsOnly } = await import("../../io/suite/load.js");
  return loadToolsOnly(target, { servers, tell }, process.env);
}

function choicesOf({ conversation = [], containing = [], upTo, saveCases: file }: Flags): Choice[] {
  const choices = [
    ...conversation.map((value): Choice => ({ by: "id", value })),
    ...containing.map((value): Choice => ({ by: "text", value })),
  ];
  if (choices.length > 0 && file === undefined)
    throw new InputError("--conversation and --containing say what to save. Add --save-cases FILE.");
  if (choices.some(({ value }) => value.trim() === ""))
    throw new InputError("--conversation and --containing need a value that is not empty.");
  if (upTo !== undefined && choices.length === 0) throw new InputError("--up-to needs --conversation or --containing.");
  return choices;
}

async function saverOf(
  file: string,
  given: GivenTools | undefined,
  choices: Choice[],
  { upTo }: Flags,
): Promise<CaseSaver> {
  const { caseSaver } = await import("../../jobs/audit/saved-cases.js");
  return caseSaver(file, { rules: given?.rules, choices, upTo });
}

function checkChosen({ unmatched: [missed], added, known, lacking }: SavedCases, { upTo }: Flags): void {
  if (missed?.by === "id")
    throw new InputError(
      `No conversation has the ID "${oneLine(missed.value)}". Give that of a session, a trace or a call, or "record N", or use --containing.`,
    );
  if (missed) throw new InputError("No conversation holds a text that --containing gives.");
  if (added + known === 0 && lacking > 0)
    throw new InputError(
      `That conversation has no message ${upTo ? `number ${upTo} ` : ""}of the user's with a reply to it, so it gives no case.`,
    );
}

async function saveCases(
  file: string,
  { text, added, known, lacking, leftOut, unfit }: SavedCases,
  areChosen: boolean,
): Promise<void> {
  const source = areChosen ? "conversation" : "finding";
  if (added > 0 || !existsSync(file)) await writeFile(file, [text]);
  tell(`Saved ${counted(added, "new case")} in ${file}. Include it in a suite with: cases: [{ file: ${file} }]`);
  if (known > 0) tell(`${counted(known, source)} gave a case that the file has already.`);
  if (lacking > 0) tell(`${counted(lacking, source)} gave no case, since the log lacks the user's message.`);
  if (leftOut > 0) tell(`${counted(leftOut, source)} gave no case, since the file is full.`);
  if (unfit > 0)
    tell(
      `${counted(unfit, source)} gave no case, since the schema would judge a stand-in otherwise than the hidden value. --no-mask saves the values as they are.`,
    );
  if (areChosen && added > 0)
    tell("Now write what was right there, as the case's expect. Its note says what the model did.");
}

function privacyNote({ db, saveCases: file, noMask, mask = [] }: Flags): string {
  const hidden = !noMask
    ? "Secrets, e-mail addresses, and phone and card numbers are replaced by stand-ins. Names and street addresses are not."
    : mask.length > 0
      ? "Only what --mask matched is hidden."
      : "Nothing is hidden.";
  return `The audit is kept in ${db}, with your users' conversations${file ? `, and ${file} has all of it` : ""}. ${hidden}`;
}

export async function audit(logs: string[], flags: Flags): Promise<number> {
  const report = reporter(flags, "audit");
  const { db, mask: masks = [], noMask, saveCases: file, out = [] } = flags;
  const choices = choicesOf(flags);
  const given = await givenTools(flags);
  const saver = file === undefined ? undefined : await saverOf(file, given, choices, flags);
  const notLogs = [flags.tools, file, ...out.map((own) => destinationOf(own).file)].filter(
    (path) => path !== undefined,
  );
  keepHeapSmall();
  return withStore(db, { create: true }, async (store) => {
    const status = statusLine();
    const onProgress = (bytes: number, total: number): void => status.update(() => progressLine(bytes, total));
    const options = { given, masks, noMask, notLogs, onConversation: saver?.add, onProgress };
    const result = await auditLogs(logs, options).finally(status.clear);
    const saved = saver?.result();
    if (saved && choices.length > 0) checkChosen(saved, flags);
    store.audits.save(result);
    // --exit-zero excuses the findings, and not what went unread.
    const verdict = flags.exitZero && result.doubts.length > 0 ? "inconclusive" : result.verdict;
    const code = await report(verdict, auditWriter(result, flags));
    if (file !== undefined && saved) await saveCases(file, saved, choices.length > 0);
    tell(privacyNote(flags));
    return code;
  });
}
