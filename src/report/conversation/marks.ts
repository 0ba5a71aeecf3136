import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import { keysOf } from "../../core/base/pointer.js";
import { printable } from "../../core/base/text.js";
import type { Finding } from "../../core/domain/finding.js";
import { receiptIn } from "../../core/domain/receipt.js";
import type { Piece } from "./shown.js";

export function faultLine({ kind, path, message }: Pick<Finding, "kind" | "path" | "message">): string {
  return printable(`${kind}${path && ` at ${path}`}: ${message}`);
}

function nodeAt(tree: Node | undefined, path: string): Node | undefined {
  return keysOf(path).reduce(
    (node, key) => node && findNodeAtLocation(node, [node.type === "array" ? Number(key) : key]),
    tree,
  );
}

/** The arguments, with each value marked that is at fault. */
export function markedArguments(text: string, faults: Pick<Finding, "kind" | "path">[]): Piece[] {
  const tree = faults.some(({ path }) => path) ? parseTree(text) : undefined;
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

/** A last message, with the words of its receipt marked. One that has no receipt is marked whole. */
export function markedReceipt(text: string): Piece[] {
  const { before, words } = receiptIn(text) ?? { before: "", words: text };
  return [[before], [words, "mark"], [text.slice(before.length + words.length)]];
}
