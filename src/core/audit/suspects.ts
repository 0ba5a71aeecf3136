import { itemAt } from "../base/item-at.js";
import { signatureKey } from "../domain/finding.js";
import type { AuditSuspect } from "../domain/results/audit.js";
import { settlementOf } from "../world/settle.js";
import { findingCollector, type CountedFailure } from "./findings.js";
import type { AuditedCall } from "./judge-thread.js";
import type { JudgedConversation } from "./judged.js";

/** Of all suspects, those that a reader can open. Each group's example is shown besides. */
const mostShown = 200;

/** Groups equal suspects as findings are grouped, each with the line that would settle it. */
export function suspectCollector(): {
  add(call: AuditedCall, conversation: JudgedConversation): CountedFailure[];
  result(): AuditSuspect[];
} {
  const collector = findingCollector(mostShown);
  const facts = new Map<string, string>();
  return {
    add(call, conversation) {
      const counted = collector.add(call.suspects, call, conversation);
      for (const [index, { group }] of counted.entries())
        if (!facts.has(group)) facts.set(group, conversation.newMask().text(itemAt(call.suspects, index).unknown));
      return counted;
    },
    result: () =>
      collector.result().groups.map((group) => {
        const unknown = facts.get(signatureKey(group)) as string;
        return { ...group, unknown, settle: settlementOf(unknown) };
      }),
  };
}
