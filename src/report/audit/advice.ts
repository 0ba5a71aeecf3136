import type { AuditFinding } from "../../core/domain/results/audit.js";
import { adviceByKind, guardAdvice } from "../../core/metrics/findings/advice.js";

const stopRepeats = "Stop an unchanged repeat in your agent's loop.";

/** A log does not say whether an error is final. What came after it may show that it was not. */
export function adviceFor({ kind, recovery }: AuditFinding): string {
  if (kind !== "loop") return adviceByKind[kind] ?? guardAdvice;
  if (!recovery) return `Say in the error what must change, or that no call can work. ${stopRepeats}`;
  return recovery.corrected
    ? `A corrected call got past this error. Say in it which argument is wrong, and what would be right. ${stopRepeats}`
    : "The same call succeeded later. Say in the error what must happen first, or that it will pass.";
}
