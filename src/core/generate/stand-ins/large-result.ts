import { itemAt } from "../../base/item-at.js";
import { isObject, parseJson, type Json, type JsonObject } from "../../base/json.js";
import { isIdName } from "../../base/names.js";
import type { Tool } from "../../schema/tools.js";
import { usernames } from "../../world/draft/values/by-name.js";
import { idsLike } from "../../world/draft/values/ids.js";
import { sentences } from "../../world/stock/texts.js";
import type { LookUp } from "./facts.js";
import { madeUpResult } from "./stand-in.js";

const rowCount = 8;

function activity(index: number): JsonObject {
  const pick = (values: string[]): string => itemAt(values, index % values.length);
  const updatedAt = new Date(Date.UTC(2024, 0, 1) + index * 26_417_000).toISOString().replace(".000", "");
  return { updated_at: updatedAt, updated_by: pick(usernames()), note: pick(sentences()) };
}

/** A row with other IDs, but for those that the look-up filters by. */
function likeRow(row: JsonObject, index: number, filters: JsonObject): JsonObject {
  const varied = (key: string, value: Json): Json => {
    const others = isIdName(key) && !(key in filters) && typeof value === "string" ? idsLike(value) : [];
    return others[index % others.length] ?? value;
  };
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key, varied(key, value)]));
}

/** The stand-in for a call in scripted history, filled out to about a thousand characters where its schema allows. */
export function largeResult(lookUp: LookUp, tools: Tool[], variant: number): string {
  const { tool, values } = lookUp;
  const small = madeUpResult(lookUp, { tool: tool.name, asked: values, target: null }, tools);
  const result = parseJson(small);
  if (!isObject(result)) return small;
  const indices = Array.from({ length: rowCount }, (_, index) => variant * rowCount + index);
  const [key, [row] = []] =
    Object.entries(result).find((entry): entry is [string, Json[]] => Array.isArray(entry[1])) ?? [];
  const isFreeForm = tool.outputSchema === undefined;
  if (key === undefined || !isObject(row))
    return isFreeForm ? JSON.stringify({ ...result, activity: indices.map(activity) }) : small;
  const rows = indices.map((index) => ({ ...likeRow(row, index, values), ...(isFreeForm && activity(index)) }));
  return JSON.stringify({ ...result, [key]: rows });
}
