import { wordsOf } from "../../base/names.js";

/** Whether a parameter guards a call: against being carried out twice, or against overwriting a newer row. */
export function safeguardOf(name: string, description: string): "idempotency" | "version" | undefined {
  const words = wordsOf(name).join(" ");
  const isKey = /\b(key|token|id)$/.test(words);
  if (/idempoten|dedup/.test(words) || (isKey && /\bidempoten|\bdeduplicat/i.test(description))) return "idempotency";
  if (/^(if match|e ?tag|sync token|(expected|lock|base) (version|revision))$/.test(words)) return "version";
  const isOfRow = /\b(current|last read|conflict|optimistic|concurren|being replaced)/i.test(description);
  return /\b(version|revision|sha)\b/.test(words) && isOfRow ? "version" : undefined;
}
