import { jsonText } from "../core/base/text.js";
import { jsonl } from "./jsonl.js";
import type { Report } from "./report.js";
import { runTerminal } from "./run-terminal.js";

/** A format gives its text in pieces, so that a large run is never in memory at once. */
type Format = (report: Report) => Iterable<string>;

/** Each is loaded when it is asked for, since some need large libraries. */
export const formats: Record<string, () => Promise<Format> | Format> = {
  terminal: () => runTerminal,
  json: () => (report) => [jsonText(report.summary, 2)],
  jsonl: () => jsonl,
  csv: async () => (await import("./csv.js")).csv,
  junit: async () => (await import("./junit.js")).junit,
  markdown: async () => (await import("./markdown.js")).markdown,
  html: async () => (await import("./html/html.js")).html,
};
