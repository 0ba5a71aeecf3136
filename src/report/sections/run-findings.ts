import { counted, oneLine } from "../../core/base/text.js";
import type { Harm, RunFinding } from "../../core/domain/results/run-finding.js";
import { isShortfall } from "../../core/metrics/findings/faults.js";
import type { Block, Cell, Field } from "../blocks.js";
import { command, pointerTo, type Commands } from "../command.js";
import { placeOf, withCounts } from "../text.js";

const harmWords: Record<Harm, string> = {
  acts: "a wrong call that acts",
  invalid: "an invalid call that would act",
  misleads: "misleads the user",
  "look-up": "a wrong look-up",
  undone: "leaves the request undone",
};

export function titleOfFinding({ tool, path, parts }: RunFinding): string {
  const kinds = [...new Set(parts.map(({ kind }) => kind))].join(", ");
  if (tool !== null && path !== null) return `${placeOf({ tool, path })}: ${kinds}`;
  return `${kinds}, across ${counted(new Set(parts.map((part) => part.tool)).size, "tool")}`;
}

function cardOf(finding: RunFinding, rank: number, fields: Field[]): Block {
  const { count, newCount, harm } = finding;
  return {
    type: "card",
    title: `${rank}. ${titleOfFinding(finding)}`,
    aside: `${counted(count, "trial")}${newCount > 0 ? `, ${newCount} new` : ""} · ${harmWords[harm]}`,
    tone: "bad",
    fields,
  };
}

function exampleFields({ tool, example }: RunFinding, width: number): Field[] {
  const isSpoken = isShortfall(example) || ["false-claim", "missing-call"].includes(example.kind);
  const said = isSpoken
    ? example.arguments || "(nothing)"
    : `${tool === null ? example.tool : ""} ${example.arguments}`;
  const [fault = "", ...right] = example.message.split(/ Right: (?!.* Right: )/s);
  const place = example.path && tool === null ? `${example.path}: ` : "";
  return [
    ["prompt", oneLine(example.prompt, width)],
    [isSpoken ? "reply" : "call", oneLine(said, width)],
    ["fault", oneLine(place + fault, width)],
    ...right.map((text): Field => ["right", oneLine(text, width)]),
  ];
}

function stepFields({ next }: RunFinding): Field[] {
  return next.map(({ text, paste }, index) => [index === 0 ? "next" : "or", { text, toCopy: paste }]);
}

/** The first few, and how many others there are. */
function firstOf(most: number, counts: [string, number][]): string {
  return withCounts(counts.slice(0, most)) + (counts.length > most ? ` and ${counts.length - most} more` : "");
}

function provocationsOf({ provokedBy }: RunFinding, most: number): string {
  return firstOf(
    most,
    provokedBy.map(({ what, count }) => [what, count]),
  );
}

/** Six lines, or seven for a task. `width` is the room for a quoted text. */
export function briefFinding(
  finding: RunFinding,
  rank: number,
  commands: Commands,
  width: number,
  namesModel: boolean,
): Block {
  const source: Cell = {
    text: provocationsOf(finding, 1) + (namesModel ? ` · on ${firstOf(1, Object.entries(finding.models))}` : ""),
    toCopy: command(`show ${finding.example.trial}`, commands),
  };
  return cardOf(finding, rank, [
    ...exampleFields(finding, width),
    ["from", source],
    ...stepFields(finding).slice(0, 1),
  ]);
}

export function fullFinding(finding: RunFinding, rank: number, commands: Commands): Block {
  const { parts, models, count, example } = finding;
  const places = parts.map((part): [string, number] => [`${placeOf(part)}: ${part.kind}`, part.count]);
  const joined: Field[] = parts.length > 1 ? [["joins", firstOf(8, places)]] : [];
  return cardOf(finding, rank, [
    ...exampleFields(finding, 400),
    ["from", provocationsOf(finding, 4)],
    ...joined,
    ["models", withCounts(Object.entries(models))],
    ...stepFields(finding),
    ["trials", { text: counted(count, "trial"), trials: { finding: `${rank}` } }],
    ["example", pointerTo(example.trial, commands)],
  ]);
}
