import { applyEdits, findNodeAtLocation, parseTree, visit } from "jsonc-parser";
import type { Json } from "./json.js";
import { child, keysOf, withValueAt } from "./pointer.js";

// JSON.parse rounds an integer past 2^53, so that two different IDs can come out as one number.

export function isBigInteger(digits: string): boolean {
  return /^-?\d{16,}$/.test(digits) && !Number.isSafeInteger(Number(digits));
}

/** The integers past 2^53 in valid JSON text, each with its pointer and its digits. */
export function bigIntegersIn(text: string): [path: string, digits: string][] {
  const found: [string, string][] = [];
  if (!/\d{16}/.test(text)) return found;
  visit(text, {
    onLiteralValue(value, offset, length, _line, _column, keys) {
      const written = text.slice(offset, offset + length);
      if (typeof value === "number" && isBigInteger(written)) found.push([keys().reduce<string>(child, ""), written]);
    },
  });
  return found;
}

/** Parsed JSON with each integer past 2^53 as a string of the digits that it has in `text`. Such values compare exactly. */
export function withExactIntegers<T extends Json>(parsed: T, text: string): T {
  return bigIntegersIn(text).reduce((value, [path, digits]) => withValueAt(value, path, digits), parsed);
}

/** Whether parsing the digits and writing the number out again gives another integer. */
export function isRoundedByParsing(digits: string): boolean {
  const number = Number(digits);
  return String(number) !== digits || BigInt(number) !== BigInt(digits);
}

/** JSON text with these digits in place of the rounded numbers at their pointers. */
export function withDigitsWritten(text: string, integers: [path: string, digits: string][]): string {
  const tree = integers.length > 0 ? parseTree(text) : undefined;
  const edits = integers.flatMap(([path, digits]) => {
    const keys = keysOf(path).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    const node = tree && findNodeAtLocation(tree, keys);
    return node ? [{ offset: node.offset, length: node.length, content: digits }] : [];
  });
  return applyEdits(text, edits);
}
