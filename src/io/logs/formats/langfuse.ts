import { isObject, type Json, type JsonObject } from "../../../core/base/json.js";
import { isRequest, type LoggedExecution, type LoggedRequest } from "../../../core/domain/log.js";
import { objectOr, textOr } from "../../endpoint/protocols/loose.js";
import { isAiSdkWrapper } from "../conventions/ai-sdk.js";
import type { Span } from "../conventions/convention.js";
import { entryOfSpan, sessionIn, toolsOfSpan } from "../conventions/index.js";
import { listOfMessagesIn, requestOf, toolsIn } from "../exchange.js";
import type { LogFormat } from "../format.js";
import { isMessage } from "../messages.js";
import { callOf, resultOf } from "../parts.js";
import { idOr, listIn, objectIn, timeOf, unpacked } from "../values.js";

function isObservation({ type, traceId, trace_id: id, startTime, start_time: start }: JsonObject): boolean {
  return (
    typeof type === "string" &&
    /^[A-Z]+$/.test(type) &&
    (traceId ?? id) !== undefined &&
    (startTime ?? start) !== undefined
  );
}

/** LangChain's handler lists the tools among the messages, each as if it were a result. */
function withToolsApart(input: Json | undefined): Json | undefined {
  const list = listIn(input);
  const isTool = (entry: Json): boolean =>
    objectOr(entry).role === "tool" && objectOr(objectOr(entry).content).type === "function";
  if (!list?.some(isTool)) return list ?? input;
  return {
    messages: list.filter((entry) => !isTool(entry)),
    tools: list.filter(isTool).map((entry) => objectOr(entry).content ?? null),
  };
}

function entryOf(observation: JsonObject, trace: JsonObject): LoggedRequest | LoggedExecution | undefined {
  const { type, name, input, output, model, level, statusMessage } = observation;
  const metadata = objectIn(observation.metadata);
  const attributes = objectIn(metadata.attributes);
  const span: Span = {
    attributes,
    time: timeOf(observation.startTime ?? observation.start_time),
    trace: idOr(observation.traceId ?? observation.trace_id),
    session: idOr(trace.sessionId ?? trace.session_id ?? observation.sessionId ?? observation.session_id),
    hasFailed: level === "ERROR",
  };
  // Langfuse keeps some of a span's attributes, and moves the others into `input` and `output`.
  const ofSpan = entryOfSpan(span);
  const { time, trace: id, session = sessionIn(attributes) } = span;
  if (type === "TOOL") {
    const own = ofSpan && !isRequest(ofSpan) ? ofSpan : undefined;
    const call = callOf(
      own?.call.id,
      own?.call.name ?? name,
      own?.call.arguments ?? (isObject(unpacked(input)) ? input : undefined),
    );
    const result = own?.result ?? resultOf(call.id, call.name, output ?? statusMessage, span.hasFailed);
    return { call, result, time, trace: id, session };
  }
  if (type !== "GENERATION") return ofSpan;
  const told = ofSpan && isRequest(ofSpan) ? ofSpan : undefined;
  if (told?.hasReply && told.messages.length > 1) return told;
  // The AI SDK's outer span, and an application's own, only sum up the requests beneath them.
  if (
    isAiSdkWrapper(attributes) ||
    !(model ?? observation.providedModelName ?? observation.provided_model_name ?? told ?? isMessageList(input))
  )
    return undefined;
  const tools =
    told?.tools ?? toolsOfSpan(attributes) ?? toolsIn(metadata) ?? toolsIn(objectIn(observation.modelParameters));
  return (
    requestOf(withToolsApart(input), output, {
      tools,
      model: told?.model ?? textOr(model),
      time,
      trace: id,
      session,
    }) ?? told
  );
}

function isMessageList(input: Json | undefined): boolean {
  return (listIn(input) ?? listOfMessagesIn(objectIn(input)))?.some(isMessage) ?? false;
}

/** A trace with its observations, from the API or the page's download; or observations alone. */
export const langfuse: LogFormat = {
  name: "Langfuse traces and observations",
  open: (emit) => ({
    read(record) {
      const observations = Array.isArray(record.observations) ? record.observations : isObservation(record) && [record];
      if (!observations) return false;
      for (const observation of observations.filter(isObject))
        emit(entryOf(observation, objectOr(record.trace ?? record)));
      return true;
    },
  }),
};
