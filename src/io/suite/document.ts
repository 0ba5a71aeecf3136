import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { readFileSync, statSync } from "node:fs";
import { isNode, LineCounter, parseDocument } from "yaml";
import { InputError, messageOf } from "../../core/base/input-error.js";
import { oversize, type Json } from "../../core/base/json.js";
import { limits } from "../../core/base/limits.js";
import { keysOf } from "../../core/base/pointer.js";
import { wordsOf } from "../../core/prose/words.js";

export interface Document {
  file: string;
  value: Json;
  /** Names a JSON key that is given twice. Real tool files have those, and the last counts, as in their own programs. */
  twice?: string;
  /** The line of the value at a pointer, or of the nearest value around it. */
  lineOf(pointer: string): number | undefined;
}

export function placeIn(document: Document, pointer: string): string {
  const line = document.lineOf(pointer);
  return line === undefined ? document.file : `${document.file}:${line}`;
}

export function readText(file: string, mostBytes: number = limits.fileBytes): string {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found) throw new InputError(`${file}: there is no such file.`);
  if (found.isDirectory()) throw new InputError(`${file} is a folder. Name a file in it.`);
  if (found.size > mostBytes) throw new InputError(`${file} is larger than the limit of ${mostBytes / 2 ** 20} MiB.`);
  const bytes = readFileSync(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8, not as UTF-16 or in a legacy encoding.`);
  }
}

/** Reads YAML, or JSON with comments and trailing commas. */
export function readDocument(file: string): Document {
  const text = readText(file).replace(/\r\n?/g, "\n");
  if (text.trim() === "") throw new InputError(`${file} is empty.`);
  if (text.trimStart().startsWith("```"))
    throw new InputError(`${file} is wrapped in a Markdown code fence. Delete the lines with \`\`\`.`);
  try {
    const { value, twice, offsetOf } =
      /\.ya?ml$/i.test(file) || !/^\s*[[{/]/.test(text) ? readYaml(text, file) : readJson(text, file);
    const tooLarge = oversize(value);
    if (tooLarge) throw new InputError(`${file} ${tooLarge}.`);
    const lineOf = (pointer: string): number | undefined => {
      const keys = keysOf(pointer).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
      const offset = keys
        .map((_, cut) => offsetOf(keys.slice(0, keys.length - cut)))
        .find((found) => found !== undefined);
      return offset === undefined ? undefined : lineAt(text, offset);
    };
    return { file, value: JSON.parse(JSON.stringify(value ?? null)) as Json, twice, lineOf };
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`${file} is nested more than ${limits.nesting} levels deep.`);
    throw error;
  }
}

interface Parsed {
  value: unknown;
  twice?: string;
  offsetOf(keys: (string | number)[]): number | undefined;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const inner of node.children ?? []) {
    const key = node.type === "object" ? inner.children?.[0] : undefined;
    const repeated = key && seen.size === seen.add(key.value).size ? key : repeatedKey(inner);
    if (repeated) return repeated;
  }
  return undefined;
}

function readJson(text: string, file: string): Parsed {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error = { error: 4, offset: 0 }] = errors;
  if (!tree || errors.length) {
    const near = JSON.stringify(text.slice(error.offset, error.offset + 20).split("\n")[0]);
    const problem = wordsOf(printParseErrorCode(error.error)).join(" ");
    throw new InputError(`${file}:${lineAt(text, error.offset)}: this is not JSON: ${problem} at ${near}.`);
  }
  const repeated = repeatedKey(tree);
  const twice = repeated && `${file}:${lineAt(text, repeated.offset)}: the key "${repeated.value}" is given twice.`;
  return { value: getNodeValue(tree), twice, offsetOf: (keys) => findNodeAtLocation(tree, keys)?.offset };
}

function readYaml(text: string, file: string): Parsed {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const [error] = document.errors;
  if (error) {
    const problem = error.code === "MULTIPLE_DOCS" ? "it holds more than one document" : error.message;
    const { line } = lineCounter.linePos(error.pos[0]);
    const unseen = text.split("\n")[line - 1]?.includes("\u00a0") ? " The line holds a no-break space." : "";
    throw new InputError(`${file}:${line}: this is not YAML: ${problem}.${unseen}`);
  }
  const offsetOf: Parsed["offsetOf"] = (keys) => {
    const node = document.getIn(keys, true);
    return isNode(node) ? node.range?.[0] : undefined;
  };
  try {
    return { value: document.toJS({ maxAliasCount: limits.yamlAliases }), offsetOf };
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    const excessive = /excessive alias/i.test(messageOf(cause));
    throw new InputError(
      `${file}: ${excessive ? `its aliases expand past the limit of ${limits.yamlAliases}` : messageOf(cause)}.`,
    );
  }
}
