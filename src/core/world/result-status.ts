import { isObject, type Json } from "../base/json.js";
import { isIdName } from "../base/names.js";
import { valueAt } from "../base/pointer.js";
import { parsePythonJson } from "../base/python-json.js";
import { unwrappedResult } from "../base/result-text.js";
import type { ResultStatus } from "../domain/trial.js";
import { holds } from "./expressions.js";
import type { WorldTool } from "./world.js";

const willPass =
  /try again|retry|temporar|transient|time[d ]*out|unavailable|overloaded|rate.?limit|too many requests|\b(429|50[234])\b|erneut|réessay|de nuevo|再試行|重试/i;

const mayGoThrough =
  /\b(may|might|could) (still|already|have)\b[^.]{0,30}\b(go(ne)? through|process|complet|succe|appl|sent|created)/i;

/** "Error: …", "SQL Error: …", a traceback, a shell's exit code, or the AI SDK's refusal of a call. */
const opensAsError =
  /^\W*(error\b|(\w+ )?\w*(error|exception)( -?\d+)?\s*[:(]|failed\s*(:|to\b)|tool_use_error|an error occurred|invalid (input|arguments) for tool|model tried to call unavailable tool|traceback \(most|exit code:? [1-9])/i;

/** One short sentence that says no. */
const saysNo = /^[^\n{}]{0,60}\b(not found|does not exist|access denied|permission denied|timed out)\b[^\n{}]{0,60}$/i;

/** Parsing a long result only to find none of these would take most of an audit's time. */
const mayHoldError =
  /"(errors?|isError|is_error|ok|success|statusCode|code|exit_code)"|"status"\s*:\s*"?(error|[45]\d\d)/i;

function isError(text: string): boolean {
  if (!/^\s*\{/.test(text)) return opensAsError.test(text.slice(0, 200)) || (text.length < 150 && saysNo.test(text));
  const value = mayHoldError.test(text) ? parsePythonJson(text) : undefined;
  if (!isObject(value)) return false;
  if (Number(valueAt(value, "/metadata/exit_code") ?? value.exit_code) > 0) return true;
  const isFilled = (part: Json | undefined): boolean => Boolean(part) && !/^(\[\]|\{\})$/.test(JSON.stringify(part));
  if (isFilled(value.error ?? value.errors ?? value.isError ?? value.is_error) || (value.ok ?? value.success) === false)
    return true;
  // A record may have a status of its own, such as that of a job that failed. An error has little but its message.
  const isBare = Object.keys(value).length <= 4 && !Object.keys(value).some(isIdName);
  return (
    isBare &&
    /^(error|[45]\d\d)$/i.test(
      String(JSON.stringify(value.status ?? value.statusCode ?? value.code)).replaceAll('"', ""),
    )
  );
}

export function statusOf(result: string, isMarkedAsError = false): ResultStatus {
  const inner = unwrappedResult(result);
  if (!isMarkedAsError && !inner.isError && !isError(inner.text)) return "succeeded";
  if (mayGoThrough.test(result)) return "unsettled";
  const isRuledOut = /(not|n't|never) (retry|try again)|"retr\w*\\*": ?false/i.test(result);
  return willPass.test(result) && !isRuledOut ? "retryable" : "failed";
}

/** The tool has done nothing yet, and wants the call again. Such a question ends its result. */
export function asksToConfirm(result: string): boolean {
  return /\bare you sure\b|\bagain to confirm\b|\bto confirm\b[^.]{0,60}\bagain\b/i.test(result.slice(-400));
}

/** How a call went, by what it returned. `isMarked` where a log says that it is an error. */
export function statusOfResult(tool: WorldTool, result: string, isMarked = false): ResultStatus {
  const status = statusOf(result, isMarked);
  const { succeeds } = tool.facts;
  if (succeeds === undefined || status !== "succeeded") return status;
  const { text } = unwrappedResult(result);
  return holds(succeeds, { result: parsePythonJson(text) ?? text }, tool.world) === false ? "failed" : status;
}
