import { auditCollector } from "../../src/core/audit/collector.js";
import { readTools } from "../../src/core/schema/tools.js";
import { recordReader } from "../../src/io/logs/read-log.js";
import { recordSplitter } from "../../src/io/logs/records.js";
import { plainScreen } from "../../src/cli/output.js";
import { auditLogs } from "../../src/jobs/audit/audit.js";
import { auditFormats } from "../../src/report/audit/formats.js";
import { project } from "../support/cli.js";
import { chat, tools } from "./formats.js";

export const asLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");
export const given = { tools: readTools(tools), excluded: [], closeObjects: true };

/** Audits a log's text or records, with no file between. */
export function audit(log, setting = {}, window = undefined) {
  const collector = auditCollector({ startedAt: "2028-03-15", masks: [], ...setting }, window);
  const unread = [];
  const reader = recordReader("log", { onEntry: collector.add, onUnread: ({ line }) => unread.push(line) });
  const splitter = recordSplitter(reader);
  (typeof log === "string" ? log : asLines(log)).split("\n").forEach((line) => splitter.add(line));
  splitter.end();
  reader.end();
  const result = collector.result();
  return { ...result, unread, kinds: result.findings.map(({ kind }) => kind) };
}
export const kindsIn = (steps, more = { tools }, setting = {}) =>
  audit([{ messages: chat(steps), ...more }], setting).kinds;

export const ask = "Refund the order of ana@example.org.";
export const find = ["find_order", { email: "ana@example.org" }, '{"order_id":"A-1042"}'];
export const refund = (order_id, result = "Refunded.", cents = 100) => ["refund_order", { order_id, cents }, result];
export const [missing, tooMuch] = [refund("A-7777", "Error: no such order"), refund("A-1042", "Error: too much", 900)];
export const faulty = [
  ask,
  find,
  missing,
  missing,
  tooMuch,
  refund("A-1042"),
  refund("A-1042"),
  { says: "It is refunded." },
];

export const auditOfFile = (text, setting = {}) =>
  auditLogs([project({ "log.jsonl": text }).path("log.jsonl")], { masks: [], ...setting });

export const rendered = async (result, format, verbose = true) =>
  [...(await auditFormats[format](result, {}, plainScreen, verbose))].join("");
