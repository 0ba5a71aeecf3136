// The envelopes that OpenTelemetry spans come in. `conventions/` reads what their attributes say.
import { isObject, type Json, type JsonObject } from "../../../core/base/json.js";
import { keysOf, leavesOf } from "../../../core/base/pointer.js";
import { objectOr, textOr } from "../../endpoint/protocols/loose.js";
import type { Span } from "../conventions/convention.js";
import { entryOfSpan } from "../conventions/index.js";
import type { LogFormat } from "../format.js";
import { idOr, listIn, objectIn, timeOf } from "../values.js";

/** The keys that lead down to the spans: in OTLP, Tempo and Jaeger. */
const envelopeKeys = [
  "resourceSpans",
  "resource_spans",
  "batches",
  "scopeSpans",
  "scope_spans",
  "instrumentationLibrarySpans",
  "spans",
];

/** OTLP says the type of each value, as in `{ stringValue: "a" }`. */
function plainValueOf(value: Json | undefined): Json {
  if (!isObject(value)) return value ?? null;
  const { arrayValue, kvlistValue } = value;
  if (arrayValue) return (listIn(objectOr(arrayValue).values) ?? []).map(plainValueOf);
  if (kvlistValue) return attributesOf(objectOr(kvlistValue).values);
  return Object.values(value)[0] ?? null;
}

/** Phoenix nests the attributes by the dots in their names. */
function flattened(nested: JsonObject): JsonObject {
  const isNested = ["llm", "gen_ai", "openinference", "ai"].some((key) => isObject(nested[key]));
  return isNested
    ? Object.fromEntries(leavesOf(nested).map(([path, value]) => [keysOf(path).join("."), value]))
    : nested;
}

function attributesOf(written: Json | undefined): JsonObject {
  if (!Array.isArray(written)) return flattened(objectIn(written));
  return Object.fromEntries(written.map(objectOr).map(({ key, value }) => [textOr(key) ?? "", plainValueOf(value)]));
}

function spanOf(written: JsonObject): Span | undefined {
  const trace = idOr(written.traceId ?? written.trace_id ?? written.traceID ?? objectOr(written.context).trace_id);
  if (trace === undefined || (written.spanId ?? written.span_id ?? written.spanID ?? written.context) === undefined)
    return undefined;
  if ("messages" in written || "request" in written) return undefined;
  const attributes = attributesOf(written.attributes ?? written.tags);
  const { code, status_code: statusCode } = objectOr(written.status);
  return {
    attributes,
    trace,
    time: timeOf(written.startTimeUnixNano ?? written.start_time_unix_nano ?? written.start_time ?? written.startTime),
    hasFailed: code === 2 || /ERROR/.test(textOr(code ?? statusCode) ?? "") || attributes.error === true,
    hasLostAttributes: Number(idOr(written.droppedAttributesCount ?? written.dropped_attributes_count)) > 0,
  };
}

export const spans: LogFormat = {
  name: "OpenTelemetry spans (OTLP, Jaeger, Tempo or a plain list), by the GenAI, OpenInference, OpenLLMetry or AI SDK conventions",
  open(emit) {
    function read(record: JsonObject): boolean {
      const inner = envelopeKeys.map((key) => record[key]).find(Array.isArray);
      if (inner) for (const member of inner) read(objectOr(member));
      const span = inner ? undefined : spanOf(record);
      if (span) emit(entryOfSpan(span));
      return (inner ?? span) !== undefined;
    }
    return { read };
  },
};
