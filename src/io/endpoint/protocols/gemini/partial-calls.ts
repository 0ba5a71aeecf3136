import type { Part, PartialArg } from "@google/genai";
import { isObject, type Json, type JsonObject } from "../../../../core/base/json.js";
import { child, valueAt, withValueAt } from "../../../../core/base/pointer.js";
import { objectsIn, textOr, type Loose } from "../loose.js";

/** Sets the value at a path such as `$.stops[0].city`. A text comes in pieces. */
function withPiece(args: JsonObject, { jsonPath, stringValue, numberValue, boolValue }: Loose<PartialArg>): JsonObject {
  const steps = [...(textOr(jsonPath) ?? "").matchAll(/\.([^.[]+)|\[(\d+)\]|\[['"](.*?)['"]\]/g)].slice(0, 64);
  let [path, filled] = ["", args];
  for (const [, name, index, quoted] of steps) {
    if (index !== undefined && !Array.isArray(valueAt(filled, path)) && path !== "")
      filled = withValueAt(filled, path, []);
    path = child(path, name ?? index ?? quoted ?? "");
  }
  const value: Json =
    typeof stringValue === "string"
      ? (textOr(valueAt(filled, path)) ?? "") + stringValue
      : (numberValue ?? boolValue ?? null);
  return path === "" ? args : withValueAt(filled, path, value);
}

/** Vertex can stream a call's arguments: a part with the name, then parts with pieces, until one does not continue. */
export function withPartialCallsJoined(parts: Loose<Part>[]): Loose<Part>[] {
  const joined: Loose<Part>[] = [];
  for (const part of parts) {
    const open = joined.at(-1)?.functionCall?.willContinue ? joined.at(-1) : undefined;
    const { functionCall: call } = part;
    if (!isObject(call) || !(open ?? call.willContinue ?? call.partialArgs)) {
      joined.push(part);
      continue;
    }
    const { partialArgs, willContinue, ...rest } = call as NonNullable<Loose<Part>["functionCall"]>;
    const args = objectsIn(partialArgs).reduce(withPiece, (open?.functionCall?.args ?? {}) as JsonObject);
    if (open) joined.pop();
    joined.push({ ...open, ...part, functionCall: { ...open?.functionCall, ...rest, args, willContinue } as never });
  }
  return joined;
}
