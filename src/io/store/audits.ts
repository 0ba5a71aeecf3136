import type Database from "better-sqlite3";
import { anyIndex } from "../../core/base/pointer.js";
import { signatureKey } from "../../core/domain/finding.js";
import type { Audit, AuditFinding } from "../../core/domain/results/audit.js";
import type { FullAudit, Transcript } from "../../core/domain/results/transcript.js";

export type AuditEntry = Pick<Audit, "auditId" | "startedAt" | "verdict" | "calls">;

export interface StoredAudits {
  save(audit: FullAudit): void;
  /** The newest first. */
  list(): AuditEntry[];
  find(id: string): FullAudit | undefined;
}

/** The first release stored fewer fields. What it did not count is taken from what it did. */
function withEveryCount(stored: Audit): Audit {
  if (stored.errors) return stored;
  const callsAmong = (findings: Audit["findings"]): number =>
    new Set(findings.map((own) => JSON.stringify([own.file, own.conversation, own.turn, own.tool, own.arguments])))
      .size;
  const unlisted = stored.groups.reduce((sum, { count }) => sum + count, 0) - stored.findings.length;
  return {
    ...stored,
    doubts: stored.verdict === "inconclusive" ? ["No call could be judged."] : [],
    faultyCalls: callsAmong(stored.findings) + unlisted,
    groups: stored.groups.map((group) => ({ ...group, calls: group.count })),
    errors: [],
  };
}

function transcriptOf(finding: AuditFinding): Transcript {
  const { file, conversation, model, request, tool, path, kind, message, turn } = finding;
  const faults = [{ kind, path, message, group: signatureKey({ tool, kind, path: anyIndex(path) }) }];
  const lines: Transcript["lines"] = [
    { role: "user", text: request },
    { role: "gap", text: "The release that stored this audit kept no more of the conversation." },
    { role: "call", text: finding.arguments, tool, turn, faults },
  ];
  return { file, conversation, models: [model], lines };
}

/** An earlier release kept of a conversation only what its findings quote. */
function auditOf(text: string): FullAudit {
  const stored = JSON.parse(text) as Audit & Partial<FullAudit>;
  const { suspects = [], transcripts = stored.findings.map(transcriptOf) } = stored;
  return { ...withEveryCount(stored), suspects, transcripts };
}

export function storedAudits(db: Database.Database): StoredAudits {
  return {
    save: (audit) =>
      void db
        .prepare("INSERT INTO audits (id, started_at, verdict, calls, result) VALUES (?, ?, ?, ?, ?)")
        .run(audit.auditId, audit.startedAt, audit.verdict, audit.calls, JSON.stringify(audit)),
    list: () =>
      db
        .prepare("SELECT id AS auditId, started_at AS startedAt, verdict, calls FROM audits ORDER BY number DESC")
        .all() as AuditEntry[],
    find(id) {
      const text = db.prepare("SELECT result FROM audits WHERE id = ?").pluck().get(id) as string | undefined;
      return text === undefined ? undefined : auditOf(text);
    },
  };
}
