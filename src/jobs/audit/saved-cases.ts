import { caseOfChosen, chosenThread, type Choice } from "../../core/audit/chosen.js";
import type { AuditSetting } from "../../core/audit/collector.js";
import type { JudgedConversation } from "../../core/audit/judged.js";
import { caseOfFailure, type CaseDraft } from "../../core/audit/saved-case.js";
import { increment, zeros } from "../../core/base/counts.js";
import type { Json, JsonObject } from "../../core/base/json.js";
import { limits } from "../../core/base/limits.js";
import { anyIndex, valueAt } from "../../core/base/pointer.js";
import { signatureKey } from "../../core/domain/finding.js";
import { groupsBefore, type Rule } from "../../core/domain/rule.js";
import { matchesName } from "../../core/world/rules.js";
import { casesFile } from "./cases-file.js";

/** YAML takes more room than JSON, and the file must stay within the limit of what a suite reads. */
const mostCharacters = limits.fileBytes / 2;

/** Once half of the room is used, the rest is kept for faults that have fewer cases than this. */
const fewCases = 3;

export interface SaveSetting {
  rules?: Rule[];
  /** Where there are some, these conversations are saved in place of the findings. */
  choices?: Choice[];
  /** The user's message that their cases end with, from 1. */
  upTo?: number;
}

export interface SavedCases {
  text: string;
  added: number;
  /** Those that the file has already. */
  known: number;
  /** Those whose conversation the log lacks, and those that there was no room for. */
  lacking: number;
  leftOut: number;
  /** Those whose verdict every stand-in would change. */
  unfit: number;
  unmatched: Choice[];
}

export interface CaseSaver {
  add: NonNullable<AuditSetting["onConversation"]>;
  result(): SavedCases;
}

/** As a suite tells its cases apart. What the user has since written as `expect` makes no other case of it. */
function keyOf(saved: Json): string {
  return JSON.stringify([valueAt(saved, "/messages"), valueAt(saved, "/expect/without")]);
}

/** Adds to what earlier audits saved in the file. With the tools and rules in it, the file is a suite by itself too. */
export function caseSaver(file: string, { rules, choices = [], upTo }: SaveSetting): CaseSaver {
  const earlier = casesFile(file);
  const keys = new Set(earlier.cases.map(keyOf));
  const added: JsonObject[] = [];
  const tools = new Map<Json | undefined, unknown>(earlier.tools.map((tool) => [valueAt(tool, "/name"), tool]));
  const unmatched = new Set(choices);
  const counts = new Map<string, number>();
  const tally = zeros(["known", "lacking", "leftOut", "unfit"]);
  let size = JSON.stringify(earlier.cases).length;

  /** `fault` names the cases that are alike. */
  function save(draft: CaseDraft | undefined, fault?: string): void {
    if (!draft) return void tally.lacking++;
    const isCommon = fault !== undefined && (counts.get(fault) ?? 0) >= fewCases;
    if (size + draft.leastSize > (isCommon ? mostCharacters / 2 : mostCharacters)) return void tally.leftOut++;
    const made = draft.write();
    if (!made) return void tally.unfit++;
    const { written, definitions } = made;
    if (keys.has(keyOf(written))) return void tally.known++;
    const length = Buffer.byteLength(JSON.stringify(written));
    if (size + length > mostCharacters) return void tally.leftOut++;
    keys.add(keyOf(written));
    added.push(written);
    size += length;
    if (fault !== undefined) increment(counts, fault);
    for (const { readOnly, ...definition } of definitions)
      tools.set(definition.name, {
        ...definition,
        ...(readOnly !== undefined && { annotations: { readOnlyHint: readOnly } }),
      });
  }

  function addChosen(conversation: JudgedConversation): void {
    const threads = choices.flatMap((choice) => {
      const thread = chosenThread(conversation, choice);
      if (thread) unmatched.delete(choice);
      return thread ?? [];
    });
    for (const thread of new Set(threads)) save(caseOfChosen(conversation, thread, upTo));
  }

  return {
    add(conversation, failures) {
      if (choices.length > 0) return addChosen(conversation);
      for (const thread of failures.size > 0 ? conversation.threads : [])
        for (const call of thread.calls)
          for (const failure of failures.get(call) ?? [])
            save(
              caseOfFailure(conversation, thread, call, failure),
              signatureKey({ ...failure, path: anyIndex(failure.path) }),
            );
    },
    result() {
      const isSavedTool = (pattern: string): boolean =>
        [...tools.keys()].some((name) => matchesName(pattern, `${name as string}`));
      // The file has no world, so an expression would have no records.
      const isAboutSavedTools = (rule: Rule): boolean =>
        rule.requires === undefined && [rule.tool, rule.except ?? [], ...groupsBefore(rule)].flat().every(isSavedTool);
      const text = earlier.textWith(added, [...tools.values()], rules?.filter(isAboutSavedTools) ?? earlier.rules);
      return { text, added: added.length, ...tally, unmatched: [...unmatched] };
    },
  };
}
