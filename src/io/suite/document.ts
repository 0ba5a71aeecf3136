import { readFileSync, statSync } from "node:fs";
import { createParser } from "eventsource-parser";
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { isNode, LineCounter, parseDocument, Scalar, visit } from "yaml";
import { bigIntegersIn, isBigInteger } from "../../core/base/big-integers.js";
import { InputError, messageOf } from "../../core/base/input-error.js";
import { isObject, oversize, parseJson, type Json } from "../../core/base/json.js";
import { limits } from "../../core/base/limits.js";
import { wordsOf } from "../../core/base/names.js";
import { child, isWithin, keysOf, withValueAt } from "../../core/base/pointer.js";
import type { GivenFunctions } from "../../core/domain/suite.js";
import type { Tool } from "../../core/schema/tools.js";

export interface Document {
  file: string;
  value: Json;
  /** Names a JSON key that is given twice. Real tool files have those, and the last counts, as in their own programs. */
  twice?: string;
  /**
   * What the file says where `value` cannot tell, by pointer: the digits of an integer past 2^53, and `""` where a YAML
   * key has nothing after it, which `value` holds as `null`.
   */
  written?: Map<string, string>;
  /** The file is JSONL or an event stream, and `value` is the list of its records. */
  isSeries?: boolean;
  /** By tool, where the tools came with schemas that can check more than JSON Schema says. */
  validators?: Map<string, Tool["refusalOf"]>;
  functions?: GivenFunctions;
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

/** Each record's text with its line, if the text is JSONL or an event stream. That may follow the headers of its response. */
function recordsIn(text: string, file: string): { text: string; line: number }[] | undefined {
  const lines = text
    .split("\n")
    .map((own, index) => ({ text: own, line: index + 1 }))
    .filter((own) => own.text.trim() !== "");
  if (/^\s*(event:|data:|id:|:|HTTP\/)/.test(text) && /^data: ?\{/m.test(text)) {
    const events: string[] = [];
    createParser({ onEvent: ({ data }) => events.push(data) }).feed(`${text.trimStart()}\n\n`);
    const lineAt = lineFinder(text);
    return events
      .filter((data) => data.startsWith("{"))
      .map((data) => ({ text: data, line: lineAt(text.indexOf(data.slice(0, 20))) }));
  }
  const isRecord = (index: number): boolean => isObject(parseJson(lines[index]?.text ?? ""));
  return isRecord(0) && (isRecord(1) || /\.(jsonl|ndjson)$/i.test(file)) ? lines : undefined;
}

function readSeries(records: { text: string; line: number }[], file: string): Document {
  const value = records.map(({ text, line }) => {
    const record = parseJson(text);
    const problem = record === undefined ? "is not JSON" : oversize(record);
    if (problem) throw new InputError(`${file}:${line}: this record ${problem}.`);
    return record ?? null;
  });
  const written = records.flatMap(({ text }, index) =>
    bigIntegersIn(text).map(([at, digits]) => [`/${index}${at}`, digits] as const),
  );
  return {
    file,
    value,
    isSeries: true,
    written: new Map(written),
    lineOf: (pointer) => records[Number(keysOf(pointer)[0])]?.line,
  };
}

/** Reads YAML, JSON with comments and trailing commas, JSONL, or a saved event stream. */
export function readDocument(file: string): Document {
  const text = readText(file).replace(/\r\n?/g, "\n");
  if (text.trim() === "") throw new InputError(`${file} is empty.`);
  if (text.trimStart().startsWith("```"))
    throw new InputError(`${file} is wrapped in a Markdown code fence. Delete the lines with \`\`\`.`);
  const records = recordsIn(text, file);
  if (records) return readSeries(records, file);
  try {
    const { value, twice, offsetOf } =
      /\.ya?ml$/i.test(file) || !/^\s*[[{/]/.test(text) ? readYaml(text, file) : readJson(text, file);
    const tooLarge = oversize(value);
    if (tooLarge) throw new InputError(`${file} ${tooLarge}.`);
    const lineAt = lineFinder(text);
    const lineOf = (pointer: string): number | undefined => {
      const keys = keysOf(pointer).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
      const offset = keys
        .map((_, cut) => offsetOf(keys.slice(0, keys.length - cut)))
        .find((found) => found !== undefined);
      return offset === undefined ? undefined : lineAt(offset);
    };
    return { file, ...plainJsonOf(value), twice, lineOf };
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`${file} is nested more than ${limits.nesting} levels deep.`);
    throw error;
  }
}

/** Stands for a YAML key's missing value, until its place has been noted. */
const blank = Symbol("blank");

function plainJsonOf(parsed: unknown): Pick<Document, "value" | "written"> {
  const written = new Map<string, string>();
  function note(node: unknown, pointer: string): void {
    if (node === blank || typeof node === "bigint") written.set(pointer, node === blank ? "" : String(node));
    else if (typeof node === "object" && node !== null)
      for (const [key, inner] of Object.entries(node)) note(inner, child(pointer, key));
  }
  note(parsed, "");
  const plain = (_: string, node: unknown): unknown =>
    node === blank ? null : typeof node === "bigint" ? Number(node) : node;
  return { value: JSON.parse(JSON.stringify(parsed ?? null, plain)) as Json, written };
}

/** A suite that is given as a value. A BigInt in it keeps its digits, as in a file. */
export function documentOf(value: unknown): Document {
  return { file: "suite", ...plainJsonOf(value), lineOf: () => undefined };
}

/** The integers past 2^53 in a part of a document, each with its pointer within that part. */
export function bigIntegersAt({ written = new Map<string, string>() }: Document, pointer: string): [string, string][] {
  return [...written].flatMap(([at, digits]) =>
    isBigInteger(digits) && isWithin(at, pointer) ? [[at.slice(pointer.length), digits]] : [],
  );
}

interface Parsed {
  value: unknown;
  twice?: string;
  offsetOf(keys: (string | number)[]): number | undefined;
}

/** Returns the function that gives the line of an offset. Lint asks it for every finding. */
function lineFinder(text: string): (offset: number) => number {
  let ends: number[] | undefined;
  return (offset) => {
    ends ??= Array.from(text.matchAll(/\n/g), ({ index }) => index);
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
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
    throw new InputError(`${file}:${lineFinder(text)(error.offset)}: this is not JSON: ${problem} at ${near}.`);
  }
  const repeated = repeatedKey(tree);
  const twice = repeated && `${file}:${lineFinder(text)(repeated.offset)}: the key "${repeated.value}" is given twice.`;
  const value = getNodeValue(tree) as Json;
  const exact = bigIntegersIn(text).reduce(
    (sofar, [at, digits]) => withValueAt(sofar, at, BigInt(digits) as never),
    value,
  );
  return { value: exact, twice, offsetOf: (keys) => findNodeAtLocation(tree, keys)?.offset };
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
  visit(document, {
    Pair(_, pair) {
      pair.value ??= new Scalar(blank);
    },
    Scalar(key, node) {
      if (key === "value" && node.value === null && node.source === "") node.value = blank;
      if (key !== "key" && typeof node.value === "number" && node.source && isBigInteger(node.source))
        node.value = BigInt(node.source);
    },
  });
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
