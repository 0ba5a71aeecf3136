import type Database from "better-sqlite3";
import type { Audit } from "../../core/domain/results/audit.js";

export type AuditEntry = Pick<Audit, "auditId" | "startedAt" | "verdict" | "calls">;

export interface StoredAudits {
  save(audit: Audit): void;
  /** The newest first. */
  list(): AuditEntry[];
  find(id: string): Audit | undefined;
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
      return text === undefined ? undefined : (JSON.parse(text) as Audit);
    },
  };
}
