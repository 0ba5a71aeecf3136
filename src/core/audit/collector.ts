import { zeros } from "../base/counts.js";
import { limits } from "../base/limits.js";
import { byText } from "../base/memoized.js";
import { findingsOfCall, type Finding } from "../domain/finding.js";
import { isRequest, type LogEntry, type LoggedConversation } from "../domain/log.js";
import type { FullAudit } from "../domain/results/transcript.js";
import { isDelivered } from "../domain/trial.js";
import { accepts, hasExpired } from "../metrics/known.js";
import { conversationsOf } from "./assemble.js";
import { chainCollector } from "./chains.js";
import { errorCollector } from "./errors.js";
import { findingCollector } from "./findings.js";
import { modelOf, type AuditedCall } from "./judge-thread.js";
import { judgedConversation, type JudgedConversation } from "./judged.js";
import { masker, type MaskSetting } from "./mask/mask.js";
import { boundedMemory } from "./memory.js";
import { rateCollector } from "./rates.js";
import { mendCallIds } from "./results.js";
import { suspectCollector } from "./suspects.js";
import { toolSets, type GivenTools } from "./tool-sets.js";
import { transcriptCollector, type Marks } from "./transcripts.js";
import { unservedCollector } from "./unserved.js";
import { logWindow } from "./window.js";

export interface AuditSetting extends MaskSetting {
  startedAt: string;
  given?: GivenTools;
  /** Hears of each conversation, with the failures of each call that has some. */
  onConversation?(conversation: JudgedConversation, failures: Map<AuditedCall, Finding[]>): void;
}

export type Findings = Omit<
  FullAudit,
  "auditId" | "startedAt" | "files" | "records" | "unread" | "unreadPlaces" | "verdict" | "doubts"
>;

/** Takes a log's entries in any order, and keeps only what its result needs. */
export function auditCollector(
  setting: AuditSetting,
  windowSize?: number,
): { add(entry: LogEntry): void; result(): Findings } {
  const { startedAt, given, onConversation } = setting;
  const [sets, memory, masksOf] = [toolSets(given), boundedMemory(), masker(setting)];
  const rates = rateCollector(["model", "tool", "day"]);
  const [findings, suspects, errors] = [findingCollector(limits.auditListed), suspectCollector(), errorCollector()];
  const [chains, unserved, transcripts] = [chainCollector(), unservedCollector(), transcriptCollector()];
  const totals = zeros([
    "conversations",
    "calls",
    "faultyCalls",
    "callsWithoutSchema",
    "unjudgedCalls",
    "namelessCalls",
    "callsAfterGaps",
  ]);
  const known = (given?.known ?? []).map((entry) => ({ entry, count: 0, isExpired: hasExpired(entry, { startedAt }) }));

  // A tuned model may be named after its owner. One mask serves the whole audit, so that two such models stay apart.
  const modelMask = masksOf(() => ({ texts: [], toolLists: [] }))();
  const nameOfModel = byText((name) => (name.includes("@") ? modelMask.text(name) : name));

  function isAccepted(failure: Finding, model: string): boolean {
    const accepting = known.find(({ entry, isExpired }) => !isExpired && accepts(entry, failure, [model]));
    if (accepting) accepting.count++;
    return accepting !== undefined;
  }

  /** It returns the call's failures that are not accepted. */
  function count(call: AuditedCall): Finding[] {
    const { judged, tool, turn } = call;
    const [model, time] = [modelOf(turn), turn.reply.time ?? turn.request.time];
    const open = (["violations", "slips"] as const)
      .flatMap((part) => findingsOfCall(judged, part, tool.name))
      .filter((failure) => !isAccepted(failure, model));
    rates.add(call, open, { model, tool: tool.name || "(no name)", day: time === undefined ? undefined : dayOf(time) });
    if (isDelivered(judged)) totals.calls++;
    if (open.length > 0) totals.faultyCalls++;
    if (judged.unjudged) totals.unjudgedCalls++;
    else if (tool.isUnknown && open.every(({ kind }) => kind !== "unknown-tool")) totals.callsWithoutSchema++;
    if (judged.unjudged && judged.name === "") totals.namelessCalls++;
    if (call.isAfterGap && !judged.unjudged) totals.callsAfterGaps++;
    return open;
  }

  function addConversation(logged: LoggedConversation): void {
    const conversation = judgedConversation(logged, sets, masksOf);
    if (!logged.isContinuation) totals.conversations++;
    const failures = new Map<AuditedCall, Finding[]>();
    const marks: Marks = { failures: new Map(), suspects: new Map(), errors: errors.add(conversation) };
    for (const call of conversation.threads.flatMap(({ calls }) => calls)) {
      if (call.turn.isRepeat) continue;
      if (call.suspects.length > 0) marks.suspects.set(call, suspects.add(call, conversation));
      const open = count(call);
      if (open.length === 0) continue;
      failures.set(call, open);
      marks.failures.set(call, findings.add(open, call, conversation));
    }
    for (const collector of [chains, unserved]) collector.add(conversation);
    transcripts.add(conversation, marks);
    onConversation?.(conversation, failures);
  }

  const window = logWindow((entries) => conversationsOf(entries, memory).forEach(addConversation), windowSize);
  return {
    add(entry) {
      entry.model &&= nameOfModel(entry.model);
      if (isRequest(entry)) {
        for (const message of entry.messages) message.model &&= nameOfModel(message.model);
        entry.tools &&= sets.shared(entry.tools);
        mendCallIds(entry.messages);
      }
      window.add(entry);
    },
    result() {
      window.end();
      const errorGroups = errors.result();
      return {
        ...totals,
        models: rates.result("model").map(([model, own]) => ({ model, ...own })),
        tools: rates.result("tool").map(([tool, own]) => ({ tool, ...own })),
        days: rates
          .result("day")
          .map(([day, own]) => ({ day, ...own }))
          .sort((a, b) => a.day.localeCompare(b.day)),
        ...findings.result(),
        suspects: suspects.result(),
        known: known.map(({ entry, count: times, isExpired }) => ({
          ...entry,
          status: isExpired ? "expired" : times > 0 ? "accepted" : "unmatched",
          count: times,
        })),
        errors: errorGroups,
        chains: chains.result(),
        unserved: unserved.result(),
        transcripts: transcripts.result(errorGroups),
      };
    },
  };
}

function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
