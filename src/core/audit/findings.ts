import { increment } from "../base/counts.js";
import { anyIndex } from "../base/pointer.js";
import { signatureKey, type Finding } from "../domain/finding.js";
import type { Audit, AuditFinding, AuditGroup } from "../domain/results/audit.js";
import { isUnparsed } from "../domain/violation.js";
import { mayAct } from "../judge/evidence.js";
import { effectsOf } from "../world/calls.js";
import { modelOf, type AuditedCall } from "./judge-thread.js";
import { messageOfError } from "./error-message.js";
import type { JudgedConversation } from "./judged.js";
import { fitToViolation } from "./mask/fitting.js";
import type { Mask } from "./mask/mask.js";
import { isRepeatKind, repeatsIn, type Repeat } from "./repeats.js";

const mostGroups = 2000;

interface Group extends Omit<AuditGroup, "models"> {
  models: Map<string, number>;
  /** The shortest example is kept, so that the order of the log has no say in it. */
  rank: string;
}

/** The judge's message names the value, so it must be true of the stand-in too. Where none makes it so, it names no value. */
export function maskedMessageOf({ kind, path, message }: Finding, { judged, tool }: AuditedCall, mask: Mask): string {
  const violation = judged.violations.find((own) => own.kind === kind && own.path === path);
  return !violation || isUnparsed(violation) || fitToViolation(mask, tool, judged.arguments, violation)
    ? mask.message(message)
    : `The logged value, which is hidden here, breaks the schema's "${violation.keyword}".`;
}

function proofOf({ earlier, recovery }: Repeat, mask: Mask): Pick<AuditFinding, "earlier" | "recovery"> {
  const { result: { text = "" } = {}, status, judged } = earlier;
  const said = status === undefined || status === "succeeded" ? text : messageOfError(text);
  return {
    earlier: { turn: judged.turn, result: mask.excerpt(said, 300) },
    ...(recovery && {
      recovery: {
        turn: recovery.call.judged.turn,
        arguments: mask.excerpt(recovery.call.judged.arguments, 1000),
        corrected: recovery.isCorrected,
      },
    }),
  };
}

function findingOf(failure: Finding, call: AuditedCall, conversation: JudgedConversation): AuditFinding {
  const [{ kind, tool, path }, { newMask, place }] = [failure, conversation];
  const repeat = isRepeatKind(kind) ? repeatsIn(conversation).get(call) : undefined;
  const mask = newMask();
  const message = maskedMessageOf(failure, call, mask);
  const [request, given] = [mask.excerpt(call.asked, 400), mask.excerpt(call.judged.arguments, 1000)];
  return {
    kind,
    tool,
    path: mask.text(path),
    message,
    model: modelOf(call.turn),
    ...place(),
    turn: call.judged.turn,
    request,
    arguments: given,
    ...(repeat && proofOf(repeat, mask)),
  };
}

function rankOf({ asked, judged }: AuditedCall): string {
  const text = asked.slice(0, 400) + judged.arguments.slice(0, 1000);
  return `${text.length}`.padStart(4, "0") + text;
}

/** Where a failure was counted. */
export interface CountedFailure {
  failure: Finding;
  /** The key of its group's signature. */
  group: string;
  /** It is listed, or is its group's example. */
  isShown: boolean;
}

/** `mostListed` bounds the `findings` of its result. */
export function findingCollector(mostListed: number): {
  /** It is given all the failures of one call. */
  add(failures: Finding[], call: AuditedCall, conversation: JudgedConversation): CountedFailure[];
  result(): Pick<Audit, "groups" | "findings">;
} {
  const groups = new Map<string, Group>();
  const findings: AuditFinding[] = [];

  function addTo(failure: Finding, call: AuditedCall, conversation: JudgedConversation): [Group, CountedFailure] {
    let made: AuditFinding | undefined;
    const finding = (): AuditFinding => (made ??= findingOf(failure, call, conversation));
    const { tool, kind } = failure;
    const own = signatureKey({ tool, kind, path: anyIndex(failure.path) });
    const key = groups.size < mostGroups || groups.has(own) ? own : kind;
    const rank = rankOf(call);
    const group = groups.get(key) ?? {
      tool,
      path: anyIndex(finding().path),
      kind,
      count: 0,
      calls: 0,
      acts: effectsOf(call.tool).some((effect) => mayAct({ effect })),
      models: new Map<string, number>(),
      example: finding(),
      rank: "~",
    };
    groups.set(key, group);
    group.count++;
    increment(group.models, modelOf(call.turn));
    if (rank < group.rank) [group.example, group.rank] = [finding(), structuredClone(rank)];
    if (findings.length < mostListed) findings.push(finding());
    return [group, { failure, group: signatureKey(group), isShown: made !== undefined }];
  }

  return {
    add(failures, call, conversation) {
      const added = failures.map((failure) => addTo(failure, call, conversation));
      for (const group of new Set(added.map(([own]) => own))) group.calls++;
      return added.map(([, counted]) => counted);
    },
    result: () => ({
      groups: [...groups.values()]
        .sort(
          (a, b) =>
            Number(b.acts) - Number(a.acts) ||
            b.calls - a.calls ||
            signatureKey(a).localeCompare(signatureKey(b), "en"),
        )
        .map(({ tool, path, kind, count, calls, acts, models, example }) => ({
          tool,
          path,
          kind,
          count,
          calls,
          acts,
          models: Object.fromEntries(models),
          example,
        })),
      findings: findings.sort(
        (a, b) =>
          a.file.localeCompare(b.file, "en") ||
          a.conversation.localeCompare(b.conversation, "en", { numeric: true }) ||
          a.turn - b.turn,
      ),
    }),
  };
}
