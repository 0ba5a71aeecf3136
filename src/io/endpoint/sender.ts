import type { JsonObject } from "../../core/base/json.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import { protocolOf } from "./protocols/index.js";
import type { Exchange, Reply } from "./reply.js";
import { requestBytes } from "./request-bytes.js";
import { throughSdk } from "./sdk-sender.js";
import type { Transport } from "./transport.js";

/** The headers that differ from one request to the next. */
export type Labels = Record<string, string>;

/** Sends one request, and gives the response as it came, or an error reply where none did. */
export type Send = (body: JsonObject, labels?: Labels) => Promise<Exchange | Reply>;

export function urlOf(entry: ModelEntry, baseUrl: string): string {
  const [[base, ownQuery], [path, query]] = [baseUrl.split("?"), protocolOf(entry).path(entry).split("?")];
  const queries = [query, ownQuery].filter(Boolean).join("&");
  return `${base}${path}${queries && `?${queries}`}`;
}

/** OpenAI's two protocols go through its SDK. */
export async function createSender(
  entry: ModelEntry,
  baseUrl: string,
  headers: Record<string, string>,
  transport: Transport,
): Promise<Send> {
  const own = { accept: "application/json", "content-type": "application/json", "user-agent": "miscall", ...headers };
  if (entry.protocol === undefined || entry.protocol === "responses") return throughSdk(entry, baseUrl, own, transport);
  const url = urlOf(entry, baseUrl);
  return (body, labels) => transport.post(url, { ...own, ...labels }, requestBytes(body));
}
