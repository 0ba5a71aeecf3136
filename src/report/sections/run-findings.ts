import { parentOf } from "../../core/base/pointer.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { Signature } from "../../core/domain/finding.js";
import type { Harm, RunFinding } from "../../core/domain/results/run-finding.js";
import { isShortfall } from "../../core/metrics/findings/faults.js";
import type { Card, Cell, Field } from "../blocks.js";
import { command, pointerTo, type Commands } from "../command.js";
import { placeOf, withCounts } from "../text.js";

const harmWords: Record<Harm, string> = {
  acts: "a wrong call that acts",
  invalid: "an invalid call that would act",
  misleads: "misleads the user",
  "look-up": "a wrong look-up",
  undone: "leaves the request undone",
};

/** A surplus key is no parameter, so such faults count under the object round it. */
export function placeOfFault({ tool, path, kind }: Signature): string {
  return kind === "unknown-property"
    ? placeOf({ tool, path: `${parentOf(path)} (surplus keys)` })
    : placeOf({ tool, path });
}

export function titleOfFinding({ tool, path, parts }: RunFinding): string {
  const kinds = [...new Set(parts.map(({ kind }) => kind))].join(", ");
  const names = new Set(parts.map((part) => part.tool));
  if (kinds === "unknown-tool")
    return `${kinds}: ${tool === null ? `${names.size} names that no tool has` : `no tool is named ${oneLine(tool, 120)}`}`;
  if (tool === "" && /^(expectation|state)/.test(kinds)) return `a written case: ${kinds}`;
  if (tool !== null && path !== null) return `${placeOf({ tool, path })}: ${kinds}`;
  return `${kinds}, across ${counted(names.size, "tool")}`;
}

function cardOf(finding: RunFinding, rank: number, fields: Field[]): Card {
  const { count, newCount, harm } = finding;
  return {
    type: "card",
    title: `${rank}. ${titleOfFinding(finding)}`,
    aside: `${counted(count, "trial")}${newCount > 0 ? `, ${newCount} new` : ""} · ${harmWords[harm]}`,
    tone: "bad",
    fields,
  };
}

/** A task's message ends with what was right, which is never cut. */
export function faultFields(message: string, width = 400): Field[] {
  const [fault = "", ...right] = message.split(/ Right: (?!.* Right: )/s);
  return [["fault", oneLine(fault, width)], ...right.map((text): Field => ["right", { text, isUncut: true }])];
}

function exampleFields({ tool, example }: RunFinding, width: number): Field[] {
  const isSpoken = isShortfall(example) || ["false-claim", "missing-call", "state"].includes(example.kind);
  const said = isSpoken
    ? example.arguments || "(nothing)"
    : `${tool === null ? example.tool : ""} ${example.arguments}`;
  const place = example.path && tool === null ? `${example.path}: ` : "";
  return [
    ["prompt", oneLine(example.prompt, width)],
    [isSpoken ? "reply" : "call", oneLine(said, width)],
    ...faultFields(place + example.message, width),
  ];
}

function stepFields({ next }: RunFinding): Field[] {
  return next.map(({ text, paste }, index) => [
    index === 0 ? "next" : "or",
    { text, toCopy: paste, isCopyFolded: true },
  ]);
}

/** The most promising step and the entry of `known` share a line, which leaves room for one more finding. */
function briefStepFields({ next }: RunFinding): Field[] {
  const paste = next.find(({ kind }) => kind === "known")?.paste;
  return next.slice(0, 1).map(({ kind, text }) => {
    return ["next", { text: paste && kind !== "known" ? `${text} Or accept it:` : text, toCopy: paste }];
  });
}

/** The first few, and how many others there are. */
function firstOf(most: number, counts: [string, number][]): string {
  return withCounts(counts.slice(0, most)) + (counts.length > most ? ` and ${counts.length - most} more` : "");
}

/** The counts, with that of the example first, since it is the one that the reader sees. */
function exampleFirst(counts: [string, number][], own: string | undefined): [string, number][] {
  return counts.toSorted(([a], [b]) => Number(b === own) - Number(a === own));
}

function provocationsOf({ provokedBy, example }: RunFinding): [string, number][] {
  return exampleFirst(
    provokedBy.map(({ what, count }) => [what, count]),
    example.provokedBy,
  );
}

/** Six lines, or seven for a task. `width` is the room for a quoted text. */
export function briefFinding(
  finding: RunFinding,
  rank: number,
  commands: Commands,
  width: number,
  namesModel: boolean,
): Card {
  const source: Cell = {
    text:
      firstOf(1, provocationsOf(finding)) +
      (namesModel ? ` · on ${firstOf(1, exampleFirst(Object.entries(finding.models), finding.example.model))}` : ""),
    toCopy: command(`show ${finding.example.trial}`, commands),
  };
  return cardOf(finding, rank, [...exampleFields(finding, width), ["from", source], ...briefStepFields(finding)]);
}

export function fullFinding(finding: RunFinding, rank: number, commands: Commands): Card {
  const { parts, models, count, example } = finding;
  const places = parts.map((part): [string, number] => [`${placeOf(part)}: ${part.kind}`, part.count]);
  const partCell = (part: RunFinding["parts"][number]): Cell => ({
    text: `${placeOf(part)}: ${part.kind}`,
    aside: counted(part.count, "trial"),
    trials: { finding: `${rank}`, place: placeOfFault(part), fault: part.kind },
  });
  const from = provocationsOf(finding);
  const joined: Field[] = parts.length > 1 ? [["joins", { text: firstOf(8, places), items: parts.map(partCell) }]] : [];
  return cardOf(finding, rank, [
    ...exampleFields(finding, 400),
    ["from", { text: firstOf(4, from), items: from.map(([text, own]) => ({ text, aside: counted(own, "trial") })) }],
    ...joined,
    ["models", withCounts(Object.entries(models))],
    ...stepFields(finding),
    ["trials", { text: counted(count, "trial"), trials: { finding: `${rank}` } }],
    ["example", pointerTo(example.trial, commands)],
  ]);
}
