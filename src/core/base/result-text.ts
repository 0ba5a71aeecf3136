// Loggers write a tool's answer out with the wrapping that it travelled in.
import { isObject, type Json } from "../base/json.js";
import { parsePythonJson } from "../base/python-json.js";

export interface Unwrapped {
  text: string;
  /** The wrapping marks it as an error. */
  isError: boolean;
}

/** MCP's block, a list of them or a whole result; or the one key under which Gemini and others put any output. */
const opensAsWrapping =
  /^\s*(\[\s*)?\{\s*"(type"\s*:\s*"text"|(text|content|isError|is_error|_?meta|annotations|structuredContent|jsonrpc|result|output|response)")/;

/** The same, as Python prints them. */
const opensAsPrinted = /^\s*(\[?(TextContent\(|\{?'?type'?(=|: )'text')|CallToolResult\(|\{'content': \[|_?meta=)/;
const printedText = /\btext(?:=|': )(?:'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)")/;

const wrapperKeys = ["result", "output", "response", "content", "text"];

function innerOf(value: Json | undefined): Unwrapped | undefined {
  if (Array.isArray(value)) return isObject(value[0]) && value[0].type === "text" ? innerOf(value[0]) : undefined;
  if (!isObject(value)) return undefined;
  if (value.type === "text" && typeof value.text === "string") return { text: value.text, isError: false };
  const ofBlocks = Array.isArray(value.content) ? innerOf(value.content) : undefined;
  if (ofBlocks) return { text: ofBlocks.text, isError: (value.isError ?? value.is_error) === true };
  if (value.jsonrpc) return innerOf(value.result);
  const [key = "", ...others] = Object.keys(value);
  const only = others.length === 0 && wrapperKeys.includes(key) ? value[key] : undefined;
  if (only === undefined) return undefined;
  return { text: typeof only === "string" ? only : JSON.stringify(only), isError: false };
}

function innerOfPrinted(text: string): Unwrapped | undefined {
  const [, single, double] = printedText.exec(text) ?? [];
  const inner = (single ?? double)?.replace(/\\(.)/g, (_, character: string) => (character === "n" ? "\n" : character));
  return inner === undefined ? undefined : { text: inner, isError: /\bis_?error(=|': )True\W*$/i.test(text) };
}

/** What the tool itself said. Of several blocks that is the first, where an error would stand. */
export function unwrappedResult(result: string): Unwrapped {
  let [text, isError] = [result, false];
  for (let depth = 0; depth < 4; depth++) {
    const inner = opensAsWrapping.test(text)
      ? innerOf(parsePythonJson(text))
      : opensAsPrinted.test(text) && innerOfPrinted(text);
    if (!inner) break;
    [text, isError] = [inner.text, isError || inner.isError];
  }
  return { text, isError };
}
