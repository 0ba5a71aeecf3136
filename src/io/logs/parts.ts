// The parts that a message is made of, in every dialect. A framework may put one protocol's parts into another's messages.
import { hasCutMark } from "../../core/base/cut-marks.js";
import { isObject, type Json, type JsonObject } from "../../core/base/json.js";
import { pythonJsonText } from "../../core/base/python-json.js";
import type { LoggedCall, LoggedMessage } from "../../core/domain/log.js";
import { objectOr, textOr } from "../endpoint/protocols/loose.js";
import { idOr } from "./values.js";

/** Parsing the record has rounded such a number, so its digits are lost. */
const roundedInteger = /[:,[]-?\d{16,}[,\]}]/;

/** Arguments that do not parse are the model's fault, unless the log has cut them. */
export function argumentsOf(given: Json | undefined): string | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given !== "string") return pythonJsonText(given);
  if (given.endsWith("}")) return given;
  return hasCutMark(given) ? undefined : given;
}

export function callOf(id: Json | undefined, name: Json | undefined, given: Json | undefined): LoggedCall {
  return { id: idOr(id), name: textOr(name) ?? "", arguments: argumentsOf(given) };
}

/** A tool's output as text. Many wrap it: MCP in `content`, the AI SDK in `value`, and Responses in parts. */
function outputOf(output: Json | undefined): Pick<LoggedMessage, "text" | "isError" | "isPartial"> {
  if (output === undefined || output === null) return { text: "", isPartial: true };
  if (typeof output === "string") return { text: output };
  const { type, value, content, isError } = objectOr(output);
  if (value !== undefined && /^(error-)?(text|json)$|^content$/.test(textOr(type) ?? ""))
    return { ...outputOf(value), isError: `${type}`.startsWith("error") };
  const parts = isError === undefined ? output : (content ?? output);
  const isContent =
    Array.isArray(parts) &&
    parts.length > 0 &&
    parts.every((part) => /text|image|document|file|audio|resource/.test(textOr(objectOr(part).type) ?? ""));
  const texts = isContent ? parts.map((part) => textOr(objectOr(part).text)) : [];
  if (texts.some(Boolean) || (isContent && parts.some((part) => objectOr(part).source ?? objectOr(part).image_url)))
    return { text: texts.join("\n"), isError: isError === true, isPartial: texts.includes(undefined) };
  const text = JSON.stringify(output);
  return { text, isError: isError === true, isPartial: roundedInteger.test(text) };
}

export function resultOf(
  id: Json | undefined,
  name: Json | undefined,
  output: Json | undefined,
  isMarkedError = false,
): LoggedMessage {
  const { text, isError, isPartial } = outputOf(output);
  return { role: "tool", text, callId: idOr(id), toolName: textOr(name), isError: isMarkedError || isError, isPartial };
}

/** `unseen` is something that the model saw, and that is neither text nor a call. `unknown` may be anything. */
export type Part =
  | { text: string }
  | { call: LoggedCall; result?: LoggedMessage }
  | { result: LoggedMessage }
  | "unseen"
  | "unknown"
  | "nothing";

const hosted = (call: LoggedCall): LoggedCall => ({ ...call, isHosted: true });

function resultBlockOf({ tool_use_id: id, content = "", is_error: isError }: JsonObject): Part {
  return { result: resultOf(id, undefined, content, isError === true) };
}

/** The AI SDK's messages for a page have a call and its result in one part, whose type may name the tool. */
function invocationOf(part: JsonObject): Part {
  const { type, toolCallId: id, toolName = textOr(type)?.replace(/^tool-/, ""), state, errorText } = part;
  const isCut = state === "input-streaming" || state === "partial-call";
  const output = errorText ?? part.output ?? part.result;
  return {
    call: callOf(id, toolName, isCut ? undefined : (part.input ?? part.rawInput ?? part.args)),
    result: output === undefined ? undefined : resultOf(id, toolName, output, state === "output-error"),
  };
}

const partsByType = new Map<string, (part: JsonObject) => Part>([
  // Anthropic's Messages
  ["tool_use", ({ id, name, input }) => ({ call: callOf(id, name, input) })],
  ["tool_result", resultBlockOf],
  ["mcp_tool_use", ({ id, name, input }) => ({ call: hosted(callOf(id, name, input)) })],
  ["mcp_tool_result", resultBlockOf],
  // Responses. A custom tool takes any text.
  ["function_call", ({ call_id: id, callId, name, arguments: given }) => ({ call: callOf(id ?? callId, name, given) })],
  ["custom_tool_call", ({ call_id: id, name, input = null }) => ({ call: callOf(id, name, { input }) })],
  ["local_shell_call", ({ call_id: id, action }) => ({ call: callOf(id, "local_shell", action) })],
  ["function_call_output", ({ call_id: id, output }) => ({ result: resultOf(id, undefined, output) })],
  ["function_call_result", ({ callId, name, output }) => ({ result: resultOf(callId, name, [output ?? null].flat()) })],
  ["custom_tool_call_output", ({ call_id: id, output }) => ({ result: resultOf(id, undefined, output) })],
  [
    "mcp_call",
    ({ id, name, arguments: given, output, error }) => ({
      call: hosted(callOf(id, name, given)),
      result: resultOf(id, name, error ?? output, Boolean(error)),
    }),
  ],
  // OpenTelemetry and LangChain
  ["tool_call", ({ id, name, arguments: given, args }) => ({ call: callOf(id, name, given ?? args) })],
  ["tool_call_response", ({ id, name, response, result }) => ({ result: resultOf(id, name, response ?? result) })],
  // The AI SDK
  ["tool-invocation", ({ toolInvocation }) => invocationOf(objectOr(toolInvocation))],
  ["tool-call", ({ toolCallId, toolName, input, args }) => ({ call: callOf(toolCallId, toolName, input ?? args) })],
  [
    "tool-result",
    ({ toolCallId, toolName, output, result, isError }) => ({
      result: resultOf(toolCallId, toolName, output ?? result, isError === true),
    }),
  ],
]);

/** Gemini's and Bedrock's parts have no type, but a key that says what they are. */
function untypedPartOf(part: JsonObject): Part | undefined {
  const call = part.functionCall ?? part.function_call ?? part.toolUse;
  if (isObject(call)) return { call: callOf(call.id ?? call.toolUseId, call.name, call.args ?? call.input ?? {}) };
  const result = part.functionResponse ?? part.function_response ?? part.toolResult;
  if (!isObject(result)) return undefined;
  return {
    result: resultOf(
      result.id ?? result.toolUseId,
      result.name,
      result.response ?? result.content,
      result.status === "error",
    ),
  };
}

/** Media, sources, and the work of a provider's own tools, which have no schema of the user's. */
const typeWithoutCall =
  /image|audio|video|file|document|^(blob|uri|source|data-|citation|compaction|container_upload|item_reference)|^server_tool_|_(result|output|response)$|^(web_search|tool_search|code_interpreter|computer|shell|apply_patch)_call$|^mcp_list_tools$/;
const keyWithoutCall =
  /^(inline_?data|file_?data|executable_?code|code_?execution_?result|thought_?signature|image|video|document|citationsContent)$/i;

function holdsNoCall(part: JsonObject, type: string): boolean {
  if (type) return typeWithoutCall.test(type) || type === "text";
  const keys = Object.keys(part).filter((key) => part[key] !== null);
  return keys.length === 0 || keys.some((key) => keyWithoutCall.test(key));
}

export function partOf(part: Json): Part {
  if (typeof part === "string") return { text: part };
  if (!isObject(part)) return "nothing";
  const type = textOr(part.type) ?? "";
  const typed = partsByType.get(type)?.(part) ?? untypedPartOf(part);
  if (typed) return typed;
  if (part.toolCallId && part.state) return invocationOf(part);
  if (
    /thinking|reasoning|ghost_snapshot|step-start/.test(type) ||
    part.thought === true ||
    part.reasoningContent ||
    part.cachePoint
  )
    return "nothing";
  const text = part.text ?? part.refusal ?? (type === "text" ? part.content : undefined);
  if (typeof text === "string") return { text };
  return holdsNoCall(part, type) ? "unseen" : "unknown";
}
