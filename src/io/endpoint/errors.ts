import { isObject, parseJson, type Json, type JsonObject } from "../../core/base/json.js";
import { valueAt } from "../../core/base/pointer.js";
import { nameIn } from "../../core/judge/leaks.js";
import { errorReply, type ErrorSeverity, type Reply } from "./reply.js";

/** The error in a body, in whichever of the vendors' shapes it is. */
export function errorIn(body: Json | undefined, failed: boolean): JsonObject | undefined {
  const top = Array.isArray(body) ? body[0] : body;
  if (!isObject(top)) return undefined;
  const error = top.error ?? valueAt(top, "/choices/0/error");
  // Some gateways send an error with every field blank beside a good completion.
  if (isObject(error) && Object.values(error).some(Boolean)) return error;
  if (typeof error === "string" && error) return { ...top, message: error };
  const standsAlone =
    top.object === "error" || (top.choices === undefined && typeof (top.message ?? top.detail) === "string");
  return failed || standsAlone ? top : undefined;
}

function messageIn(error: JsonObject): string {
  const asText = (part: Json): string => (typeof part === "string" ? part : JSON.stringify(part));
  const parts = [error.message ?? error.detail ?? error, valueAt(error, "/metadata/raw")];
  return parts
    .flatMap((part) => (part ? [asText(part)] : []))
    .join(": ")
    .replace(/\s+/g, " ")
    .slice(0, 500);
}

function rejected(message: string, written: string): Reply {
  const reason = `The provider could not use the call (${message}). Expected a well-formed call to one of the tools.`;
  const call = { name: nameIn(written), arguments: written, undelivered: { kind: "rejected" as const, reason } };
  return {
    kind: "answer",
    text: "",
    calls: [call],
    ...(written && { message: { role: "assistant", content: written } }),
  };
}

/** `said` is the prose that came in the call's place. */
export function rejectedFor(finishReason: string, said = ""): Reply {
  return { ...rejected(finishReason, ""), text: said, ...(said && { message: { role: "assistant", content: said } }) };
}

const filters =
  /(?<![\w.-])(content_filter|content_policy)|ResponsibleAIPolicy|data_inspection_failed|"flagged_input"|PROHIBITED_CONTENT|invalid_prompt.*flagged|flagged.*invalid_prompt/;

/** What servers say when they cannot read the call that the model wrote. */
const unreadableCall =
  /error parsing tool call|failed to parse (tool call|input at pos)|MALFORMED_FUNCTION_CALL|output that does not match the expected \S+ format|XML syntax error|expected element type </i;

const refusesSchema =
  /invalid_function_parameters|invalid (json )?schema|schema conversion failed|input_schema|function_?declarations\[|tools(\[\d+\]|\.\d+)|'tools'.*too long|schemas contains too many|too many strict tools/i;

/** Inside a stream, an error has a type and no status. */
const isRefusedRequest = /invalid_request_error|context_length_exceeded|invalid_prompt/;

const causes: [RegExp, ErrorSeverity, string][] = [
  [/in_flight_budget_exhausted/, "retryable", "too many requests are open"],
  [/or fewer max_tokens/, "model", "the credit does not cover a reply of any length; set max_tokens in params"],
  [/budget_exceeded|Budget has been exceeded/, "model", "its budget is spent"],
  // The word "quota" alone does not tell: Gemini and Azure use it for limits that pass.
  [
    /insufficient_quota|credit_balance|billing_hard_limit|credit balance is too low|insufficient (credits|balance)/i,
    "account",
    "no credit is left",
  ],
  [
    /(not|n't) support (tool|function)(?!_choice| choice)|no endpoints found that support tool|tool (use|calling) is not supported|requires --(jinja|enable-auto-tool-choice)/i,
    "model",
    "the model takes no tools",
  ],
  [refusesSchema, "model", "it refuses the tool schema"],
  [
    /model_not_found|invalid[ _]model|not a valid model|supported API model names/i,
    "access",
    "the model is not known there",
  ],
  [/API key not valid|incorrect API key/i, "access", "the key is refused"],
];

const byStatus = new Map<number, [ErrorSeverity, string]>([
  [401, ["access", "the key is missing or refused"]],
  [402, ["account", "no credit is left"]],
  [403, ["access", "access is refused"]],
  [404, ["access", "the model or the base URL is not found"]],
  [405, ["access", "the base URL takes no chat requests"]],
]);

/** Some errors are the model's fault in disguise, and a retry would erase the very thing that is measured. */
export function replyForError(error: JsonObject, httpStatus: number): Reply {
  // OpenRouter and LiteLLM each wrap the provider's own error.
  const raw =
    valueAt(error, "/metadata/raw") ??
    /Exception - (\{.*\})/s.exec(typeof error.message === "string" ? error.message : "")?.[1];
  const inner = errorIn(typeof raw === "string" ? parseJson(raw) : raw, true) ?? error;
  const message = messageIn(error);
  const written = typeof inner.failed_generation === "string" ? inner.failed_generation : undefined;
  if (inner.code === "tool_use_failed" && /did not call a tool/.test(message))
    return { kind: "answer", calls: [], text: written || message };
  if (/^(tool_use_failed|output_parse_failed)$/.test(String(inner.code)) || unreadableCall.test(message)) {
    return rejected(message, written ?? /raw='(.*)', err=/.exec(message)?.[1] ?? "");
  }
  const all = JSON.stringify(error).slice(0, 4000);
  // The message may quote a tool's name, which can be anything.
  if (filters.test(all) && !refusesSchema.test(all)) return { kind: "blocked", calls: [], text: message };

  const innerStatus = [error.code, error.status_code, error.status]
    .map(Number)
    .find((code) => code >= 400 && code < 600);
  const status = httpStatus === 200 ? (innerStatus ?? (isRefusedRequest.test(all) ? 400 : 502)) : httpStatus;
  const [severity, cause] = causes.find(([pattern]) => pattern.test(all))?.slice(1) ?? byStatus.get(status) ?? [];
  if (severity) return errorReply(severity as ErrorSeverity, `${cause} (${status}: ${message})`);
  const isRetryable = status >= 500 || [408, 409, 425, 429].includes(status);
  const reply = errorReply(isRetryable ? "retryable" : "request", `${status}: ${message}`);
  // Gemini sends no Retry-After, and a gateway may have wrapped its body in a string.
  const seconds = /retryDelay\W{1,9}(\d+(?:\.\d+)?)s/.exec(JSON.stringify(error))?.[1];
  return seconds === undefined ? reply : { ...reply, retryAfterMs: Number(seconds) * 1000 };
}
