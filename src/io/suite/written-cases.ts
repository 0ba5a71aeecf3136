import { dirname, relative } from "node:path";
import { InputError } from "../../core/base/input-error.js";
import { isObject } from "../../core/base/json.js";
import { child } from "../../core/base/pointer.js";
import type { Case, Results } from "../../core/domain/case.js";
import { signatureKey } from "../../core/domain/finding.js";
import type { Message } from "../../core/domain/message.js";
import { caseId } from "../../core/generate/phrase.js";
import { planJudge } from "../../core/generate/plan-judge.js";
import { courseOf } from "../../core/generate/prerequisites.js";
import type { World } from "../../core/world/world.js";
import { placeIn, readDocument, type Document } from "./document.js";
import { expectationOf } from "./expectations.js";
import type { WrittenCase } from "./format.js";
import { resultsAt } from "./results.js";
import { relativeTo } from "./tools.js";
import { writtenRowsAt } from "./written-rows.js";

export interface CaseSetting {
  world(): World;
  /** Those of all tools, the excluded ones too. */
  names: string[];
  closeObjects: boolean;
  /** That of the suite. */
  folder: string;
  hasSystemPrompt: boolean;
  hasBackend: boolean;
}

/** A case as it is written, with its place. */
interface Entry {
  written: WrittenCase;
  document: Document;
  pointer: string;
  /** What its paths are relative to. */
  folder: string;
}

/** A file holds a list of cases, bare or under `cases`. */
async function entriesOfFile(file: string): Promise<Entry[]> {
  const [{ validated }, { casesFormat }] = await Promise.all([import("./validate.js"), import("./format.js")]);
  const document = readDocument(file);
  const start = isObject(document.value) && "cases" in document.value ? "/cases" : "";
  const cases = validated(casesFormat.nullable(), document, start) ?? [];
  return cases.map((written, index) => {
    const pointer = child(start, index);
    if (written.file) throw new InputError(`${placeIn(document, pointer)}: only a suite can name a file of cases.`);
    return { written, document, pointer, folder: dirname(file) };
  });
}

async function entriesOf(cases: WrittenCase[], document: Document, folder: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const [index, written] of cases.entries()) {
    const pointer = child("/cases", index);
    if (written.file && Object.keys(written).length > 1)
      throw new InputError(`${placeIn(document, pointer)}: an entry with a "file" has no other key.`);
    entries.push(
      ...(written.file
        ? await entriesOfFile(relativeTo(folder, written.file))
        : [{ written, document, pointer, folder }]),
    );
  }
  return entries;
}

function messagesOf({ written: { prompt, messages }, document, pointer }: Entry): Message[] {
  if (prompt !== undefined && messages === undefined) return [{ role: "user", content: prompt }];
  if (messages !== undefined && prompt === undefined) return messages as Message[];
  throw new InputError(`${placeIn(document, pointer)}: a case has either a "prompt" or "messages".`);
}

/** A run finds a module by its path from the suite. */
function resultsOf({ document, pointer, folder }: Entry, setting: CaseSetting): Results | undefined {
  const results = resultsAt(document, `${pointer}/results`, setting.names, folder);
  if (!results || !("module" in results) || folder === setting.folder) return results;
  return { module: relative(setting.folder, relativeTo(folder, results.module)) };
}

/** A suite's `cases`, with those of each file that it names. */
export async function writtenCases(cases: WrittenCase[], document: Document, setting: CaseSetting): Promise<Case[]> {
  if (cases.length === 0) return [];
  const { names, closeObjects, hasSystemPrompt } = setting;
  const world = setting.world();
  const { tools } = world;
  const judge = planJudge(tools, { closeObjects });

  const ids = new Set<string>();
  return (await entriesOf(cases, document, setting.folder)).map((entry): Case => {
    const { written, pointer } = entry;
    const [messages, results] = [messagesOf(entry), resultsOf(entry, setting)];
    const expected = expectationOf(written.expect, pointer, { document: entry.document, tools, names, judge });
    const [lines, rows] = [
      written.user && [written.user].flat(),
      writtenRowsAt(entry.document, `${pointer}/rows`, world, setting.hasBackend),
    ];
    // One prompt may be tried against several results, users and rows, and one conversation may have had several faults.
    const fault = expected.expect?.without;
    const setUp = [results, fault && signatureKey(fault), lines, rows].filter((part) => part !== undefined);
    const id = caseId(setUp.length > 0 ? [messages, ...setUp] : messages);
    if (ids.has(id))
      throw new InputError(
        `${placeIn(entry.document, pointer)}: this case stands twice. To send cases more than once, set "repeats".`,
      );
    ids.add(id);
    const ownPrompt = written.system && !hasSystemPrompt ? [{ role: "system", content: written.system }] : [];
    const { steps } = courseOf({ ...expected, target: null }, world);
    return {
      id,
      strategy: "written",
      wording: "written",
      split: written.split ?? "dev",
      messages: [...ownPrompt, ...messages],
      target: null,
      ...expected,
      ...(steps && { steps }),
      ...(results && { results }),
      ...(lines && { script: { lines } }),
      ...(rows && { rows }),
    };
  });
}
