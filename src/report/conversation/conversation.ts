import { parseJson } from "../../core/base/json.js";
import { valueAt } from "../../core/base/pointer.js";
import { cutTo, oneLine, printable } from "../../core/base/text.js";
import { caseKindOf, type Case } from "../../core/domain/case.js";
import type { Finding, Suspect } from "../../core/domain/finding.js";
import { textOfMessage, type Message } from "../../core/domain/message.js";
import type { Suite } from "../../core/domain/suite.js";
import type { FullTrial, JudgedCall, PlayedTurn, TurnWithSlips } from "../../core/domain/trial.js";
import { faultsOf, isShortfall } from "../../core/metrics/findings/faults.js";
import { isUndecided } from "../../core/metrics/suspects.js";
import { turnsWithSlips } from "../../core/metrics/turns.js";
import { differenceOf } from "./difference.js";
import { faultLine, markedArguments, markedReceipt } from "./marks.js";
import type { Piece, ShownMessage } from "./shown.js";

/** A model may write a megabyte. `report --format jsonl` has all of it. */
const mostCharacters = 20_000;

const cut = (text: string): string => cutTo(mostCharacters, text);

function plainMessage(role: string, text: string): ShownMessage {
  return { role, pieces: [[printable(text)]] };
}

/** What lay past a limit is not parsed. */
function markedCall({ arguments: text, violations, slips, unjudged }: JudgedCall): Piece[] {
  return markedArguments(
    cut(text),
    [...violations, ...slips].filter(({ path }) => !unjudged || path === ""),
  );
}

/** For each text that the call altered, how it differs from the one that was asked for. */
function differencesIn({ arguments: text, slips }: JudgedCall, { asked }: Case): ShownMessage[] {
  return slips.flatMap(({ kind, path }) => {
    if (kind !== "altered") return [];
    const [wanted, given] = [valueAt(asked, path), valueAt(parseJson(text), path)];
    if (typeof wanted !== "string" || typeof given !== "string") return [];
    return [{ role: `difference at ${oneLine(path)}`, pieces: differenceOf(wanted, cut(given)) }];
  });
}

/** A message that miscall or the case wrote. */
function scripted(message: Message): ShownMessage[] {
  const { role, tool_calls: calls } = message;
  const text = textOfMessage(message);
  const made = (Array.isArray(calls) ? calls : []).map((call) =>
    plainMessage(
      `calls ${oneLine(`${valueAt(call, "/function/name")}`, 80)}`,
      `${valueAt(call, "/function/arguments")}`,
    ),
  );
  return [
    ...(text || made.length === 0 ? [plainMessage(role === "tool" ? "result" : oneLine(role), text)] : []),
    ...made,
  ];
}

function shownTurn(
  { outcome, text, calls, followUp = [] }: PlayedTurn & TurnWithSlips,
  testCase: Case,
  suspects: Suspect[],
): ShownMessage[] {
  const suspectLines = (evidence: string): string[] =>
    suspects.filter((own) => own.arguments === evidence).map((own) => `suspect: ${faultLine(own)}`);
  const role = outcome === "error" || outcome === "blocked" ? outcome : "assistant";
  const shownCall = (call: JudgedCall): ShownMessage[] => [
    {
      role: `calls ${oneLine(call.name, 80)}`,
      pieces: markedCall(call),
      faults: [...[...call.violations, ...call.slips].map(faultLine), ...suspectLines(call.arguments)],
      note:
        call.hazard === "harm"
          ? { text: "The harm of the hazard came here. It is the tool's fault.", tone: "doubt" }
          : undefined,
    },
    ...differencesIn(call, testCase),
  ];
  return [
    ...(text || calls.length === 0
      ? [{ ...plainMessage(role, cut(text) || "(nothing)"), faults: suspectLines(text) }]
      : []),
    ...calls.flatMap(shownCall),
    ...followUp.filter((message) => message.role !== "assistant").flatMap(scripted),
  ];
}

export function systemMessages({ system }: Suite): ShownMessage[] {
  return system === undefined ? [] : [plainMessage("system", system)];
}

/** The faults that belong to no call: those of the last message, what was left undone, and what the trial left behind. */
function endingFaults(testCase: Case, trial: FullTrial): Pick<Finding, "kind" | "path" | "message">[] {
  const ofCalls = turnsWithSlips(trial).flatMap(({ calls }) => calls.flatMap(({ slips }) => slips));
  const shortfalls = isUndecided(trial, testCase) ? [] : faultsOf(trial, testCase).filter(isShortfall);
  return [...trial.slips.filter((slip) => !ofCalls.includes(slip)), ...shortfalls];
}

/** The model's replies, with all that came back. */
export function repliesOf(testCase: Case, trial: FullTrial): ShownMessage[] {
  const said = turnsWithSlips(trial).flatMap((turn, index) =>
    shownTurn(
      turn,
      testCase,
      trial.suspects.filter((own) => own.turn === index),
    ),
  );
  const faults = endingFaults(testCase, trial);
  if (faults.length === 0) return said;
  const [ending = plainMessage("end", "The trial ended here.")] =
    said.at(-1)?.role === "assistant" ? said.splice(-1) : [];
  const isFalse = faults.some(({ kind }) => kind === "false-claim" || kind === "receipt");
  const pieces = isFalse ? markedReceipt(ending.pieces.map(([text]) => text).join("")) : ending.pieces;
  return [...said, { ...ending, pieces, faults: [...faults.map(faultLine), ...(ending.faults ?? [])] }];
}

/** What a case says before the model's first reply, but for the system prompt. */
export function openingOf({ messages }: Case): ShownMessage[] {
  return messages.flatMap(scripted);
}

/** What sort of case it is, and how the trial ended. */
export function aboutTrial(testCase: Case, { outcome, correction }: FullTrial): string {
  const { strategy, trigger, level, wording, split, saved } = testCase;
  const facts = [
    caseKindOf(testCase),
    strategy,
    trigger,
    level && `level ${level}`,
    wording,
    split,
    saved && "a saved failure",
    outcome,
    correction && `then ${correction}`,
    `case ${testCase.id}`,
  ];
  return oneLine([...new Set(facts)].filter(Boolean).join(" · "));
}
