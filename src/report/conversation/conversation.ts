import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import { parseJson } from "../../core/base/json.js";
import { keysOf, valueAt } from "../../core/base/pointer.js";
import { oneLine, printable } from "../../core/base/text.js";
import { caseKindOf, type Case } from "../../core/domain/case.js";
import type { Finding, Suspect } from "../../core/domain/finding.js";
import { textOfMessage, type Message } from "../../core/domain/message.js";
import type { Suite } from "../../core/domain/suite.js";
import type { FullTrial, JudgedCall, PlayedTurn, TurnWithSlips } from "../../core/domain/trial.js";
import { turnsWithSlips } from "../../core/metrics/turns.js";
import { differenceOf } from "./difference.js";
import type { Piece, ShownMessage } from "./shown.js";

/** A model may write a megabyte. `report --format jsonl` has all of it. */
const mostCharacters = 20_000;

function cut(text: string): string {
  return text.length > mostCharacters ? `${text.slice(0, mostCharacters)}…` : text;
}

function plainMessage(role: string, text: string): ShownMessage {
  return { role, pieces: [[printable(text)]] };
}

function faultLine({ kind, path, message }: Pick<Finding, "kind" | "path" | "message">): string {
  return printable(`${kind}${path && ` at ${path}`}: ${message}`);
}

function nodeAt(tree: Node | undefined, path: string): Node | undefined {
  return keysOf(path).reduce(
    (node, key) => node && findNodeAtLocation(node, [node.type === "array" ? Number(key) : key]),
    tree,
  );
}

/** The arguments, with each value marked that is at fault. */
function markedArguments({ arguments: whole, violations, slips, unjudged }: JudgedCall): Piece[] {
  const text = cut(whole);
  const faults = [...violations, ...slips];
  const tree = faults.some(({ path }) => path) && !unjudged ? parseTree(text) : undefined;
  const spans = faults.flatMap(({ path, kind }): [number, number][] => {
    if (path === "") return [[0, text.length]];
    const value = nodeAt(tree, path);
    const node = kind === "unknown-property" ? value?.parent : value;
    return node ? [[node.offset, node.offset + node.length]] : [];
  });
  const pieces: Piece[] = [];
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start < done) continue;
    pieces.push([printable(text.slice(done, start))], [printable(text.slice(start, end)), "mark"]);
    done = end;
  }
  return [...pieces, [printable(text.slice(done))]];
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
  { outcome, text, calls, slips, followUp = [] }: PlayedTurn & TurnWithSlips,
  testCase: Case,
  suspects: Suspect[],
): ShownMessage[] {
  const suspectLines = (evidence: string): string[] =>
    suspects.filter((own) => own.arguments === evidence).map((own) => `suspect: ${faultLine(own)}`);
  const role = outcome === "error" || outcome === "blocked" ? outcome : "assistant";
  const shownCall = (call: JudgedCall): ShownMessage[] => [
    {
      role: `calls ${oneLine(call.name, 80)}`,
      pieces: markedArguments(call),
      faults: [...[...call.violations, ...call.slips].map(faultLine), ...suspectLines(call.arguments)],
    },
    ...differencesIn(call, testCase),
  ];
  return [
    ...(text || calls.length === 0
      ? [{ ...plainMessage(role, cut(text) || "(nothing)"), faults: [...slips.map(faultLine), ...suspectLines(text)] }]
      : []),
    ...calls.flatMap(shownCall),
    ...followUp.filter((message) => message.role !== "assistant").flatMap(scripted),
  ];
}

export function systemMessages({ system }: Suite): ShownMessage[] {
  return system === undefined ? [] : [plainMessage("system", system)];
}

/** All that was said in a trial, but for the system prompt. */
export function conversationOf(testCase: Case, trial: FullTrial): ShownMessage[] {
  return [
    ...testCase.messages.flatMap(scripted),
    ...turnsWithSlips(trial).flatMap((turn, index) =>
      shownTurn(
        turn,
        testCase,
        trial.suspects.filter((own) => own.turn === index),
      ),
    ),
  ];
}

/** What sort of case it is, and how the trial ended. */
export function aboutTrial(testCase: Case, { outcome, correction }: FullTrial): string {
  const { strategy, trigger, wording, split, saved } = testCase;
  const facts = [
    caseKindOf(testCase),
    strategy,
    trigger,
    wording,
    split,
    saved && "a saved failure",
    outcome,
    correction && `then ${correction}`,
  ];
  return oneLine([...new Set(facts)].filter(Boolean).join(" · "));
}
