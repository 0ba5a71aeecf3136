// What an audit keeps of its conversations, so that its page can prove each finding.
import { itemAt } from "../base/item-at.js";
import { withoutUndefined } from "../base/json.js";
import { counted } from "../base/text.js";
import type { ErrorGroup } from "../domain/results/audit.js";
import type { Transcript, TranscriptFault, TranscriptLine } from "../domain/results/transcript.js";
import type { CountedError } from "./errors.js";
import { maskedMessageOf, type CountedFailure } from "./findings.js";
import { modelOf, type AuditedCall } from "./judge-thread.js";
import type { JudgedConversation, JudgedThread } from "./judged.js";
import type { Mask } from "./mask/mask.js";
import { repeatsIn } from "./repeats.js";
import { recoveriesOf } from "./sequels.js";
import { spokenIn, type Spoken } from "./spoken.js";

/** What was counted of a conversation, by call. */
export interface Marks {
  failures: Map<AuditedCall, CountedFailure[]>;
  suspects: Map<AuditedCall, CountedFailure[]>;
  errors: Map<AuditedCall, CountedError>;
}

/** How much is kept round a marked call: so many lines to each side, and so many characters of each line. */
const extents = { wide: { lines: 100, characters: 4000 }, narrow: { lines: 0, characters: 400 } };

/** In characters: what may be kept before excerpts turn narrow, and before no more are kept. Errors cannot crowd findings out. */
const budgets = { finding: { wide: 3e6, all: 12e6 }, lead: { wide: 1e6, all: 3e6 } };

/** What a line takes besides its text. */
const lineSize = 60;

function budgetOf(call: AuditedCall, { failures, suspects, errors }: Marks): keyof typeof budgets | undefined {
  if (failures.get(call)?.some(({ isShown }) => isShown)) return "finding";
  return errors.get(call)?.isShown || suspects.get(call)?.some(({ isShown }) => isShown) ? "lead" : undefined;
}

function faultsOf(call: AuditedCall, { failures, suspects }: Marks, mask: Mask): TranscriptFault[] {
  const faultOf = ({ failure, group }: CountedFailure): TranscriptFault => ({
    kind: failure.kind,
    path: mask.text(failure.path),
    message: maskedMessageOf(failure, call, mask),
    group,
  });
  return [
    ...(failures.get(call) ?? []).map(faultOf),
    ...(suspects.get(call) ?? []).map((own) => ({ ...faultOf(own), isSuspect: true as const })),
  ];
}

export function transcriptCollector(): {
  add(conversation: JudgedConversation, marks: Marks): void;
  /** `errors` are the audit's, in their final order. */
  result(errors: ErrorGroup[]): Transcript[];
} {
  const transcripts: Transcript[] = [];
  const errorLines = new Map<TranscriptLine, ErrorGroup>();
  const spent = { finding: 0, lead: 0 };

  /** For each line that is kept, by its index: how many of its characters. */
  function choose(
    spoken: Spoken[],
    thread: JudgedThread,
    whole: JudgedConversation,
    marks: Marks,
  ): Map<number, number> {
    const kept = new Map<number, number>();
    const starts = new Map(spoken.flatMap(({ role, call }, index) => (role === "call" ? [[call, index]] : [])));
    const linesOf = (call: AuditedCall | undefined): number[] => {
      const start = starts.get(call);
      return start === undefined ? [] : call?.result ? [start, start + 1] : [start];
    };
    const recoveries = recoveriesOf(thread.calls);
    let asked: number[] = [];
    for (const [index, { role, call }] of spoken.entries()) {
      if (role === "user") asked = [index];
      const budget = role === "call" && call ? budgetOf(call, marks) : undefined;
      if (!call || !budget || spent[budget] >= budgets[budget].all) continue;
      const { lines, characters } = extents[spent[budget] < budgets[budget].wide ? "wide" : "narrow"];
      const round = Array.from({ length: 2 * lines }, (_, offset) => index - lines + offset);
      const proof = [repeatsIn(whole).get(call)?.earlier, call, recoveries.get(call)].flatMap(linesOf);
      for (const own of [...asked, ...proof, ...round]) {
        const line = spoken[own];
        if (!line || kept.has(own)) continue;
        kept.set(own, characters);
        spent[budget] += lineSize + Math.min(line.text.length, characters);
      }
    }
    return kept;
  }

  function transcriptOf(thread: JudgedThread, whole: JudgedConversation, marks: Marks): Transcript[] {
    const spoken = spokenIn(thread);
    const kept = [...choose(spoken, thread, whole, marks)].sort(([a], [b]) => a - b);
    if (kept.length === 0) return [];
    const mask = whole.newMask();
    const calls = kept
      .map(([index]) => itemAt(spoken, index))
      .flatMap(({ role, call }) => (role === "call" && call) || []);
    // The faults come first, since they choose the stand-ins of which their messages are true.
    const faults = new Map(calls.map((call) => [call, faultsOf(call, marks, mask)]));
    const recoveries = new Set(recoveriesOf(thread.calls).values());
    const lines: TranscriptLine[] = [];
    const places = new Map<AuditedCall | undefined, number>();

    function lineOf({ role, text, call }: Spoken, characters: number): TranscriptLine {
      const line = { role, text: mask.excerpt(text, characters), ...(call && { tool: call.tool.name }) };
      const error = call && role === "result" && marks.errors.get(call);
      if (error) errorLines.set(line, error.group);
      if (!call || role !== "call") return line;
      places.set(call, lines.length);
      return withoutUndefined({
        ...line,
        turn: call.judged.turn,
        faults: faults.get(call)?.length ? faults.get(call) : undefined,
        repeats: places.get(repeatsIn(whole).get(call)?.earlier),
        recovers: recoveries.has(call) || undefined,
      });
    }
    let next = 0;
    function skipTo(index: number): void {
      if (index > next) lines.push({ role: "gap", text: `${counted(index - next, "message")} not kept` });
      next = index + 1;
    }
    for (const [index, characters] of kept) {
      skipTo(index);
      lines.push(lineOf(itemAt(spoken, index), characters));
    }
    skipTo(spoken.length);
    // A copy, since a name that was cut from a record would keep the whole record in memory.
    const names = structuredClone({ ...whole.place(), models: [...new Set(calls.map(({ turn }) => modelOf(turn)))] });
    return [{ ...names, lines }];
  }

  return {
    add(conversation, marks) {
      for (const thread of conversation.threads)
        if (thread.calls.some((call) => budgetOf(call, marks)))
          transcripts.push(...transcriptOf(thread, conversation, marks));
    },
    result(errors) {
      const places = new Map(errors.map((group, index) => [group, index]));
      for (const [line, group] of errorLines) line.error = places.get(group);
      return transcripts.sort(
        (a, b) =>
          a.file.localeCompare(b.file, "en") || a.conversation.localeCompare(b.conversation, "en", { numeric: true }),
      );
    },
  };
}
