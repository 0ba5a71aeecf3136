import { randomBytes } from "node:crypto";
import { verdictOf } from "../../core/audit/verdict.js";
import { auditCollector, type AuditSetting } from "../../core/audit/collector.js";
import type { FullAudit } from "../../core/domain/results/transcript.js";
import { readLogs, type ReadingOptions } from "./read-logs.js";

export interface AuditOptions
  extends ReadingOptions, Pick<AuditSetting, "given" | "masks" | "noMask" | "onConversation"> {}

export async function auditLogs(
  paths: string[],
  { onProgress, notLogs, ...setting }: AuditOptions,
): Promise<FullAudit> {
  const startedAt = new Date().toISOString();
  const collector = auditCollector({ startedAt, ...setting });
  const { files, brokenFiles, size, ...counts } = await readLogs(paths, collector.add, { onProgress, notLogs });
  const auditId = `a${randomBytes(4).toString("hex").slice(1)}`;
  const found = { ...collector.result(), ...counts };
  return { auditId, startedAt, files, ...verdictOf(found, brokenFiles, size), ...found };
}
