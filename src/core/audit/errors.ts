import type { ErrorGroup } from "../domain/results/audit.js";
import { messageOfError, templateOf } from "./error-message.js";
import type { AuditedCall } from "./judge-thread.js";
import type { JudgedConversation } from "./judged.js";
import { sequelsOf } from "./sequels.js";

const [mostGroups, mostCharacters] = [2000, 300];

function describe(
  call: AuditedCall,
  said: string,
  { newMask, place }: JudgedConversation,
): Pick<ErrorGroup, "message" | "example"> {
  const mask = newMask();
  const [result, given] = [mask.excerpt(said, mostCharacters), mask.excerpt(call.judged.arguments, 1000)];
  return {
    message: templateOf(result, mask.text(call.judged.arguments.slice(0, 20_000))),
    example: { result, arguments: given, ...place(), turn: call.judged.turn },
  };
}

/** Of one group, the errors that a reader can open. Its example is shown besides. */
const mostShown = 20;

/** Where an error was counted. */
export interface CountedError {
  group: ErrorGroup;
  isShown: boolean;
}

/** The results that are errors, by tool and by what they say. */
export function errorCollector(): {
  add(conversation: JudgedConversation): Map<AuditedCall, CountedError>;
  result(): ErrorGroup[];
} {
  /** The least example is kept, so that the order of the log has no say in it. */
  const groups = new Map<string, { group: ErrorGroup; rank: string }>();

  function groupOf(call: AuditedCall, conversation: JudgedConversation): CountedError {
    const [tool, given, said] = [call.tool.name, call.judged.arguments, messageOfError(call.result?.text ?? "")];
    const start = said.slice(0, mostCharacters);
    const own = `${tool}\n${templateOf(start, given)}`;
    const isOther = groups.size >= mostGroups && !groups.has(own);
    const key = isOther ? "" : own;
    const rank = `${Math.min(given.length, 999)}`.padStart(3, "0") + start + given.slice(0, 1000);
    const known = groups.get(key);
    if (known && known.rank <= rank) return { group: known.group, isShown: known.group.count < mostShown };
    const group: ErrorGroup = Object.assign(
      known?.group ?? {
        tool: isOther ? "(others)" : tool,
        message: "",
        count: 0,
        conversations: 0,
        recovered: 0,
        failedAgain: 0,
        notRetried: 0,
      },
      describe(call, said, conversation),
      isOther ? { message: "*" } : {},
    );
    groups.set(structuredClone(key), { group, rank: structuredClone(rank) });
    return { group, isShown: true };
  }

  return {
    add(conversation) {
      const met = new Map<AuditedCall, CountedError>();
      for (const { failed, outcome } of conversation.threads.flatMap(({ calls }) => sequelsOf(calls))) {
        const counted = groupOf(failed, conversation);
        counted.group.count++;
        counted.group[outcome]++;
        met.set(failed, counted);
      }
      for (const group of new Set([...met.values()].map((own) => own.group))) group.conversations++;
      return met;
    },
    result: () =>
      [...groups.values()]
        .map(({ group }) => group)
        .sort(
          (a, b) =>
            b.count - a.count ||
            a.recovered - b.recovered ||
            `${a.tool} ${a.message}`.localeCompare(`${b.tool} ${b.message}`, "en"),
        ),
  };
}
