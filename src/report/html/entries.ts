import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import { gzipSync } from "node:zlib";
import { keysOf } from "../../core/base/pointer.js";
import { oneLine, printable } from "../../core/base/text.js";
import { promptOf, type Case, type Message } from "../../core/domain/case.js";
import { isSlipKind, type Slip } from "../../core/domain/slip.js";
import { trialId, type FullTrial, type JudgedCall, type PlayedTurn } from "../../core/domain/trial.js";
import { taskFailureOf } from "../../core/metrics/failed-tasks.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { turnsWithSlips } from "../../core/metrics/turns.js";
import { command } from "../command.js";
import type { Report } from "../report.js";
import { placeOf } from "../text.js";

/** One message of a conversation. The pieces of its text are plain and marked in turn. */
export interface ShownMessage {
  role: string;
  pieces: string[];
  faults?: string[];
}

/** A trial with a violation or a slip, or a task that did not end right, as the page's script gets it. */
export interface Entry {
  model: string;
  tools: string[];
  kinds: string[];
  title: string;
  prompt: string;
  about: string;
  replay: string;
  conversation: ShownMessage[];
}

function nodeAt(tree: Node | undefined, path: string): Node | undefined {
  return keysOf(path).reduce(
    (node, key) => node && findNodeAtLocation(node, [node.type === "array" ? Number(key) : key]),
    tree,
  );
}

function shownCall({ name, arguments: whole, violations, slips, unjudged }: JudgedCall): ShownMessage {
  const text = whole.slice(0, 20_000);
  const faults = [...violations, ...slips];
  const tree = faults.some(({ path }) => path) && !unjudged ? parseTree(text) : undefined;
  const spans = faults.flatMap(({ path, kind }) => {
    const value = nodeAt(tree, path);
    const node = kind === "unknown-property" ? value?.parent : value;
    return path === "" ? [[0, text.length]] : node ? [[node.offset, node.offset + node.length]] : [];
  });
  const cuts = [0];
  for (const [start = 0, end = 0] of spans.sort(([a = 0], [b = 0]) => a - b))
    if (start >= (cuts.at(-1) ?? 0)) cuts.push(start, end);
  return {
    role: `calls ${oneLine(name, 80)}`,
    pieces: cuts.map((cut, index) => printable(text.slice(cut, cuts[index + 1]))),
    faults: faults.map(({ kind, path, message }) => printable(`${kind}${path && ` at ${path}`}: ${message}`)),
  };
}

function shownTurn({ text, calls, slips, followUp = [] }: PlayedTurn & { slips: Slip[] }): ShownMessage[] {
  const faults = slips.map(({ kind, message }) => printable(`${kind}: ${message}`));
  return [
    ...(text ? [{ role: "assistant", pieces: [printable(text.slice(0, 20_000))], faults }] : []),
    ...calls.map(shownCall),
    ...followUp.filter(({ role }) => role !== "assistant").map(shownMessage),
  ];
}

function shownMessage({ role, content, tool_calls: calls }: Message): ShownMessage {
  return { role, pieces: [printable(typeof content === "string" ? content : JSON.stringify(content ?? calls))] };
}

function entryOf({ run, commands }: Report, testCase: Case, trial: FullTrial): Entry | undefined {
  const faults = allFailuresOf(trial);
  const unfinished = faults.length === 0 ? taskFailureOf(trial, testCase) : undefined;
  const failures = unfinished ? [{ ...unfinished, tool: testCase.tool ?? "", path: "" }] : faults;
  if (failures.length === 0) return undefined;
  const about = [
    testCase.strategy,
    testCase.wording,
    testCase.split,
    unfinished?.message,
    testCase.saved && "a saved failure",
    trial.correction && `then ${trial.correction}`,
  ];
  return {
    model: oneLine(trial.model),
    tools: [...new Set(failures.map(({ tool }) => oneLine(tool)))],
    kinds: [...new Set(failures.map(({ kind }) => (isSlipKind(kind) ? `slip: ${kind}` : kind)))],
    title: failures.map(placeOf).join(", "),
    prompt: oneLine(promptOf(testCase.messages), 160),
    about: oneLine(about.filter(Boolean).join(" · ")),
    replay: command(`replay ${trialId(run.id, trial.slot)}`, commands),
    conversation: [
      ...(run.suite.system === undefined ? [] : [shownMessage({ role: "system", content: run.suite.system })]),
      ...testCase.messages.map(shownMessage),
      ...turnsWithSlips(trial).flatMap(shownTurn),
    ],
  };
}

const entriesPerPack = 1000;

/** The entries as gzipped JSON in base64, which keeps the file small and leaves nothing in it that could be markup. */
export function* packedEntries(report: Report): Generator<string> {
  const pack: Entry[] = [];
  const packed = (): string => gzipSync(JSON.stringify(pack.splice(0))).toString("base64");
  for (const { case: testCase, trials } of report.cases()) {
    pack.push(...trials.flatMap((trial) => entryOf(report, testCase, trial) ?? []));
    if (pack.length >= entriesPerPack) yield packed();
  }
  if (pack.length) yield packed();
}
