import { groupBy, type NonEmpty } from "../../core/base/group-by.js";
import { percent } from "../../core/base/percent.js";
import { counted, oneLine } from "../../core/base/text.js";
import { signatureKey, type Signature } from "../../core/domain/finding.js";
import type { Audit, AuditFinding, AuditGroup, ErrorGroup } from "../../core/domain/results/audit.js";
import { atMost, cellOf, type Card, type Cell, type Field, type TrialFilter } from "../blocks.js";
import { placeOf } from "../text.js";
import { adviceFor } from "./advice.js";

type Example = Pick<AuditFinding, "file" | "conversation" | "turn">;

/** What only the page can do: it leads to the turn of an example, among the conversations of a filter. */
export type Opener = (filter: TrialFilter, example: Example) => TrialFilter | undefined;

const filled = (fields: Field[]): Field[] => fields.filter(([, value]) => cellOf(value).text);

function whereFields(example: Example & { model?: string }, filter: TrialFilter, open?: Opener): Field[] {
  const { file, conversation, turn, model } = example;
  const text = `${file}, ${conversation}, reply ${turn + 1}${model ? ` (${model})` : ""}`;
  const all: Field[] = open ? [["all", { text: "list their conversations", trials: filter }]] : [];
  return [["where", { text, trials: open?.(filter, example) }], ...all];
}

/** The call, with what came before and after it where that is the proof. */
function exampleFields({ request, arguments: text, message, earlier, recovery }: AuditFinding): Field[] {
  const before = earlier && `Reply ${earlier.turn + 1} made the same call, and got: ${earlier.result || "(nothing)"}`;
  const after =
    recovery &&
    `Reply ${recovery.turn + 1} succeeded with ${recovery.corrected ? recovery.arguments : "the same call."}`;
  return [
    ["user", request],
    ["earlier", before ?? ""],
    ["call", text],
    ["fault", message],
    ["later", after ?? ""],
  ];
}

/** The surplus fields of a tool have one cause and one cure, and so have the tools that do not exist. */
function causeOf(group: AuditGroup): string {
  if (group.kind === "unknown-tool") return group.kind;
  return signatureKey(group.kind === "unknown-property" ? { ...group, path: "" } : group);
}

/** The groups that share a card, in the order of the cards. */
export function causesOf({ groups }: Audit): NonEmpty<AuditGroup>[] {
  return groupBy(groups, causeOf);
}

export function titleOfCause(groups: NonEmpty<AuditGroup>): string {
  const [{ tool, kind }] = groups;
  const firstOf = (key: "tool" | "path"): string =>
    atMost(
      4,
      groups.map((group) => group[key]),
    ).join(", ");
  return kind === "unknown-tool"
    ? `${kind}: calls to ${oneLine(firstOf("tool"))}, which ${groups.length > 1 ? "do" : "does"} not exist`
    : `${placeOf({ tool, path: firstOf("path") })}: ${kind}`;
}

function callsOf(groups: NonEmpty<AuditGroup>, { tools }: Audit): number {
  const [{ tool, kind }] = groups;
  // Several surplus fields often stand in one call.
  const row = kind === "unknown-property" && groups.length > 1 ? tools.find((own) => own.tool === tool) : undefined;
  return row?.metrics.unknownProperty.count ?? groups.reduce((sum, { calls }) => sum + calls, 0);
}

export function findingCards(audit: Audit, open?: Opener): Card[] {
  return causesOf(audit).map((groups, index) => {
    const [{ example }] = groups;
    const where = whereFields(example, { finding: `${index + 1}` }, open);
    return {
      type: "card",
      title: titleOfCause(groups),
      aside: counted(callsOf(groups, audit), "call"),
      tone: "bad",
      fields: filled([...exampleFields(example), ...where, ["next", adviceFor(example)]]),
    };
  });
}

export const titleOfSuspect = (group: Signature): string => `${placeOf(group)}: ${group.kind}?`;

export function suspectCards({ suspects }: Audit, open?: Opener): Card[] {
  return suspects.map(({ example, settle, ...group }, index) => ({
    type: "card",
    title: titleOfSuspect(group),
    aside: counted(group.calls, "call"),
    tone: "doubt",
    fields: filled([
      ["call", example.arguments],
      ["seen", example.message],
      ...whereFields(example, { suspect: `${index + 1}` }, open),
      ["settle", { text: settle.text, toCopy: settle.paste }],
    ]),
  }));
}

function sequelsOf({ count, recovered, failedAgain, notRetried }: ErrorGroup): string {
  return [
    `recovered from ${recovered} of ${count} (${percent(recovered / count)})`,
    ...(failedAgain > 0 ? [`tried in vain after ${failedAgain}`] : []),
    ...(notRetried > 0 ? [`did not try again after ${notRetried}`] : []),
  ].join(", ");
}

export const titleOfError = ({ tool, message }: ErrorGroup): string => `${tool}: ${oneLine(message, 80)}`;

function shareOf({ tool, count }: ErrorGroup, { tools }: Audit): string {
  const results = tools.find((row) => row.tool === tool)?.metrics.errors.of;
  return results === undefined ? counted(count, "result") : `${count} of ${counted(results, "result")}`;
}

export function errorCards(audit: Audit, open?: Opener): Card[] {
  return audit.errors.map((group, index) => {
    const { message, conversations, example } = group;
    return {
      type: "card",
      title: titleOfError(group),
      aside: `${shareOf(group, audit)}, in ${counted(conversations, "conversation")}`,
      tone: "doubt",
      fields: filled([
        ["call", example.arguments],
        ["result", example.result === message && message.length <= 80 ? "" : example.result],
        ["model", sequelsOf(group)],
        ...whereFields(example, { error: `${index + 1}` }, open),
      ]),
    };
  });
}

/** Each error in one line. */
export function errorLines(audit: Audit): Cell[] {
  return audit.errors.map((group, index) => ({
    text: titleOfError(group),
    aside: `${shareOf(group, audit)}; the model recovered from ${group.recovered}`,
    trials: { error: `${index + 1}` },
  }));
}
