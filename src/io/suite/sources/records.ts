import type { Json, JsonObject } from "../../../core/base/json.js";
import { valueAt } from "../../../core/base/pointer.js";
import { findTools } from "../../../core/schema/tools.js";
import type { Document } from "../document.js";
import { at } from "../tools.js";

/**
 * The tools in a series of records: logged requests, or the events of a `tools/list` reply. Records repeat a tool, and
 * its last form counts. A record with no tools, such as a reply, is passed over.
 */
export function toolsOfRecords({ file, value, isSeries }: Document): Document | undefined {
  if (!Array.isArray(value) || !(isSeries || value.some(isRequest))) return undefined;
  const found = value.flatMap((record, index) =>
    at(
      () => `${file}, record ${index + 1}`,
      () => findTools(record).map((tool) => [tool.name, valueAt(record, tool.at) ?? null] as const),
    ),
  );
  const tools = [...new Map(found)].map(([name, tool]) => ({ name, ...(tool as JsonObject) }));
  return { file, value: tools, lineOf: () => undefined };
}

function isRequest(record: Json): boolean {
  return ["/messages", "/input", "/contents", "/request/tools", "/body/tools"].some((path) =>
    Array.isArray(valueAt(record, path)),
  );
}
