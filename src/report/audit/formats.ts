import { jsonText } from "../../core/base/text.js";
import type { Audit } from "../../core/domain/results/audit.js";
import type { FullAudit } from "../../core/domain/results/transcript.js";
import { heading, type Block } from "../blocks.js";
import type { Commands } from "../command.js";
import type { TestCase } from "../junit.js";
import { fittedTerminal, type Screen } from "../terminal.js";
import { auditOutline, auditTitleOf, limitsOf, type Room } from "./outline.js";
import { worstToolsFirst } from "./tools.js";

type AuditFormat = (
  audit: FullAudit,
  commands: Commands,
  screen: Screen,
  verbose: boolean,
) => Promise<Iterable<string>> | string[];

const columns = [
  "kind",
  "tool",
  "path",
  "message",
  "model",
  "file",
  "conversation",
  "turn",
  "request",
  "arguments",
] as const;

const fullRoom: Room = { groups: Infinity, rows: 200, examples: 5, lines: 200 };

/** Each is tried in turn, until the report fits. The last always does. */
const rooms: Room[] = [
  { groups: 5, rows: 5, examples: 1, lines: 5 },
  { groups: 5, rows: 5, examples: 1, lines: 3, isTight: true },
  { groups: 3, rows: 3, examples: 1, lines: 1, isTight: true },
  { groups: 3, rows: 2, examples: 1, lines: 0, isTight: true },
  { groups: 2, rows: 2, examples: 1, lines: 0, isTight: true },
  { groups: 2, rows: 0, examples: 1, lines: 0, isTight: true },
];

function terminal(audit: Audit, commands: Commands, screen: Screen, verbose: boolean): string[] {
  function blocksFor(room: Room): Block[] {
    const { verdict, details } = auditOutline(audit, commands, room);
    return [heading(auditTitleOf(audit)), ...details, ...verdict];
  }
  return [fittedTerminal(verbose ? [fullRoom] : rooms, blocksFor, screen)];
}

async function markdown(audit: Audit, commands: Commands): Promise<string[]> {
  const { markdownOf } = await import("../markdown.js");
  const { verdict, details } = auditOutline(audit, commands, { groups: 25, rows: 15, examples: 2, lines: 15 });
  return [markdownOf(auditTitleOf(audit), [...verdict, ...details], [])];
}

/** A test for each tool, which fails with its findings. */
async function junit(audit: Audit): Promise<string[]> {
  const { junitOf } = await import("../junit.js");
  const existing = new Set(worstToolsFirst(audit).map(({ tool }) => tool));
  const testNameOf = (tool: string): string => (existing.has(tool) ? tool : "tools that do not exist");
  const tests = [...new Set(audit.tools.map(({ tool }) => testNameOf(tool)))].map((name): TestCase => {
    const own = audit.groups.filter((group) => testNameOf(group.tool) === name);
    const details = own.map(
      ({ path, kind, count, example }) =>
        `${path} ${kind} (${count}). ${example.message} ${example.file}, ${example.conversation}`,
    );
    return own.length > 0
      ? { name, result: "failure", message: [...new Set(own.map(({ kind }) => kind))].join(", "), details }
      : { name };
  });
  const doubt: TestCase = {
    name: "audit",
    result: "error",
    message: `inconclusive: ${audit.doubts.join(" ")}`,
    details: limitsOf(audit),
  };
  // A tool with no finding is not known to be sound, where too little was judged.
  const shown = audit.doubts.length > 0 ? [doubt, ...tests.filter(({ result }) => result)] : tests;
  return [junitOf(`miscall ${audit.auditId}`, [{ name: "audit", tests: shown }])];
}

/** An empty list would read as a pass, so each reason for doubt has a line too. */
function linesOf({ findings, doubts }: Audit): Record<(typeof columns)[number], string | number | null>[] {
  const blank = { tool: "", path: "", model: "", file: "", conversation: "", turn: null, request: "", arguments: "" };
  return [...findings, ...doubts.map((message) => ({ kind: "inconclusive", message, ...blank }))];
}

async function csv(audit: Audit): Promise<string[]> {
  const { csvRows } = await import("../csv.js");
  return [csvRows([[...columns], ...linesOf(audit).map((line) => columns.map((column) => line[column] ?? undefined))])];
}

/** The formats of a run. Where those have a trial a line, these have a finding. */
export const auditFormats: Record<string, AuditFormat> = {
  terminal,
  json: (audit) => [jsonText({ ...audit, transcripts: undefined }, 2)],
  jsonl: (audit) => linesOf(audit).map((line) => jsonText(line)),
  csv,
  junit,
  markdown,
  html: async (audit) => (await import("./html.js")).auditHtml(audit),
};
