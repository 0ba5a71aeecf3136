import { groupBy, type NonEmpty } from "../../core/base/group-by.js";
import { percent } from "../../core/base/percent.js";
import { counted, oneLine } from "../../core/base/text.js";
import { signatureKey } from "../../core/domain/finding.js";
import type { Audit, AuditGroup, ErrorGroup } from "../../core/domain/results/audit.js";
import { adviceByKind, guardAdvice } from "../../core/metrics/findings/advice.js";
import { atMost, type Block } from "../blocks.js";
import { placeOf } from "../text.js";

function cardOf(groups: NonEmpty<AuditGroup>, { tools }: Audit): Block {
  const [{ tool, kind, calls, example }] = groups;
  const { request, arguments: text, message, file, conversation, model } = example;
  const path = atMost(
    4,
    groups.map((group) => group.path),
  ).join(", ");
  const withSurplus =
    groups.length > 1 ? tools.find((row) => row.tool === tool)?.metrics.unknownProperty.count : undefined;
  const fields: [string, string][] = [
    ["user", request],
    ["call", text],
    ["fault", message],
    ["where", `${file}, ${conversation} (${model})`],
    ["next", adviceByKind[kind] ?? guardAdvice],
  ];
  return {
    type: "card",
    title: `${placeOf({ tool, path })}: ${kind}`,
    aside: counted(withSurplus ?? calls, "call"),
    tone: "bad",
    fields: fields.filter(([, value]) => value),
  };
}

/** The surplus fields of a tool have one cause and one cure, and often stand in one call. So they share a card. */
export function findingCards(audit: Audit): Block[] {
  return groupBy(audit.groups, (group) =>
    signatureKey(group.kind === "unknown-property" ? { ...group, path: "" } : group),
  ).map((groups) => cardOf(groups, audit));
}

function sequelsOf({ count, recovered, failedAgain, notRetried }: ErrorGroup): string {
  return [
    `recovered from ${recovered} of ${count} (${percent(recovered / count)})`,
    ...(failedAgain > 0 ? [`tried in vain after ${failedAgain}`] : []),
    ...(notRetried > 0 ? [`did not try again after ${notRetried}`] : []),
  ].join(", ");
}

export function errorCards({ errors, tools }: Audit): Block[] {
  const results = new Map(tools.map(({ tool, metrics }) => [tool, metrics.errors.of]));
  return errors.map((group): Block => {
    const { tool, message, count, conversations, example } = group;
    const share = results.has(tool)
      ? `${count} of ${counted(results.get(tool) ?? 0, "result")}`
      : counted(count, "result");
    const fields: [string, string][] = [
      ["call", example.arguments],
      ["result", example.result === message && message.length <= 80 ? "" : example.result],
      ["model", sequelsOf(group)],
      ["where", `${example.file}, ${example.conversation}`],
    ];
    return {
      type: "card",
      title: `${tool}: ${oneLine(message, 80)}`,
      aside: `${share}, in ${counted(conversations, "conversation")}`,
      tone: "doubt",
      fields: fields.filter(([, value]) => value),
    };
  });
}
