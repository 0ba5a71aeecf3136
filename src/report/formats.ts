import { jsonText } from "../core/base/text.js";
import { jsonl } from "./jsonl.js";
import { outlineOf } from "./outline.js";
import type { Report } from "./report.js";
import { renderTerminal } from "./terminal.js";

/** A format gives its text in pieces, so that a large run is never in memory at once. */
type Format = (report: Report) => Iterable<string>;

function terminal({ summary, commands, screen }: Report): string[] {
  const { title, details, numbers, verdict } = outlineOf(summary, commands);
  return [renderTerminal([...title, ...details, ...numbers, ...verdict], screen)];
}

/** Each is loaded when it is asked for, since some need large libraries. */
export const formats: Record<string, () => Promise<Format> | Format> = {
  terminal: () => terminal,
  json: () => (report) => [jsonText(report.summary, 2)],
  jsonl: () => jsonl,
  csv: async () => (await import("./csv.js")).csv,
  junit: async () => (await import("./junit.js")).junit,
  markdown: async () => (await import("./markdown.js")).markdown,
  html: async () => (await import("./html/html.js")).html,
};
