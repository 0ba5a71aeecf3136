import { groupRuns } from "../../core/base/group-by.js";
import { nameAt } from "../../core/base/pointer.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { Audit, Chain, Rates } from "../../core/domain/results/audit.js";
import type { Metric } from "../../core/domain/run.js";
import { atMost, heading, list, paragraph, section, type Block, type Cell } from "../blocks.js";
import { command, type Commands } from "../command.js";
import { suspectsTitle } from "../sections/suspects.js";
import { verdictTones } from "../sections/verdict.js";
import { intervalOf, rateOf } from "../text.js";
import { errorCards, errorLines, findingCards, suspectCards } from "./cards.js";
import { worstTool, worstToolsFirst } from "./tools.js";

/** How much of each list a format has room for. */
export interface Room {
  groups: number;
  rows: number;
  examples: number;
  /** Of the chains, the unserved requests and the notes. */
  lines: number;
  /** An error gets a line, and no card. */
  isTight?: true;
}

export function auditTitleOf({ auditId, conversations, calls }: Audit): string {
  return `Audit ${auditId}: ${counted(calls, "call")} in ${counted(conversations, "conversation")}`;
}

function ratesTable(title: "model" | "tool" | "day", rows: [string, Rates][], most: number): Block[] {
  const shown = (["passRate", "slips", "errors"] as const).filter((name) =>
    rows.some(([, { metrics }]) => metrics[name].of > 0),
  );
  const cellOf = (metric: Metric): Cell =>
    metric.of > 0
      ? { text: rateOf(metric), aside: `${metric.count}/${metric.of}, ${intervalOf(metric)}` }
      : { text: "" };
  const cells = rows
    .slice(0, most)
    .map(([name, { calls, metrics }]) => [
      title === "day" ? name : { text: name, trials: { [title]: name } },
      `${calls}`,
      ...shown.map((own) => cellOf(metrics[own])),
    ]);
  const rest = rows.length > most ? [[`and ${rows.length - most} more`, ...["", ...shown].map(() => "")]] : [];
  return rows.length > 0 ? [{ type: "table", head: [title, "calls", ...shown], rows: [...cells, ...rest] }] : [];
}

export function ratesSection(audit: Audit, most: number): Block[] {
  const { models, days } = audit;
  return section("Rates, with counts and 95% intervals", [
    ...ratesTable(
      "model",
      models.map((row) => [row.model, row]),
      most,
    ),
    ...ratesTable(
      "tool",
      worstToolsFirst(audit).map((row) => [row.tool, row]),
      most,
    ),
    ...ratesTable("day", days.length > 1 ? days.toReversed().map((row) => [row.day, row]) : [], most),
  ]);
}

export function chainSection({ chains }: Audit, most: number): Block[] {
  return section("Chains that one tool could replace", list(atMost(most, chains.map(describeChain))));
}

function describeChain({ tools, flows, conversations, turnsSaved }: Chain): string {
  const passed = flows.map(({ path, example }) => `${nameAt(path)} (${oneLine(example, 40)})`).join(", then ");
  return `${tools.join(" → ")}: ${counted(conversations, "conversation")}, passing ${passed}. One tool would save ${counted(turnsSaved, "turn")}.`;
}

export function unservedLines(
  { unserved }: Audit,
  { lines: most, examples }: Pick<Room, "lines" | "examples">,
): string[] {
  const lines = groupRuns(unserved, ({ group }) => group).map((own) => {
    const handedOver = own.filter(({ endedIn }) => endedIn === "hand-over").length;
    const quoted = [...new Set(own.map(({ request }) => `"${oneLine(request, 110)}"`))].slice(0, examples);
    return `${own.length} × ${own[0].group}${handedOver > 0 ? ` (${handedOver} handed over)` : ""}: ${quoted.join(", ")}`;
  });
  return atMost(most, lines);
}

/** What the audit could not see, and so does not vouch for. */
export function limitsOf(audit: Audit): string[] {
  const { doubts, callsWithoutSchema, unjudgedCalls, callsAfterGaps, unread, unreadPlaces, known } = audit;
  const places = unreadPlaces.slice(0, 3).map(({ file, line, reason }) => `${file}:${line}: ${reason}`);
  const notes = [
    ...doubts,
    callsWithoutSchema > 0 &&
      `No usable schema is known for ${counted(callsWithoutSchema, "call")}, so only what needs none was judged. Give the tools with --tools.`,
    unjudgedCalls > 0 &&
      `The log lacks the arguments or the name of ${counted(unjudgedCalls, "call")}, which could not be judged.`,
    callsAfterGaps > 0 &&
      `The log lacks some of what the model saw before ${counted(callsAfterGaps, "call")}, so no ID there is called invented.`,
    unread > 0 && `Not read, ${counted(unread, "record")}: ${places.join("; ")}.`,
    ...known.map(({ tool, path, kind, status, count, until }) => {
      const outcome = {
        accepted: `accepted ${counted(count, "time")}`,
        expired: `EXPIRED after ${until}`,
        unmatched: "matched nothing",
      }[status];
      return `Known, ${[tool, path, kind].filter(Boolean).join(" ")}: ${outcome}.`;
    }),
  ];
  return notes.filter((note) => typeof note === "string");
}

export function verdictLine({ verdict, doubts, groups, faultyCalls }: Audit): string {
  const found = groups.reduce((sum, { count }) => sum + count, 0);
  const inCalls = faultyCalls < found ? ` in ${counted(faultyCalls, "call")}` : "";
  const andDoubts = verdict === "fail" && doubts.length > 0 ? ", and inconclusive about the rest" : "";
  return `Verdict: ${verdict}, with ${counted(found, "finding")}${inCalls}${andDoubts}`;
}

export const savingNote = "With --save-cases FILE, each finding becomes a case that a suite can include.";

/** What a report of an audit says, in parts. */
export function auditOutline(audit: Audit, commands: Commands, room: Room): Record<"verdict" | "details", Block[]> {
  const { auditId, verdict, doubts, groups, errors } = audit;
  const firstOf = (cards: Block[], most: number): Block[] =>
    cards.length > most ? [...cards.slice(0, most), paragraph(`And ${cards.length - most} more.`, "quiet")] : cards;
  const worst = worstTool(audit);
  const page = {
    text: "All of it, with the conversations:",
    toCopy: command(`report ${auditId} --out audit.html`, commands),
  };
  const next = [...(groups.length + errors.length > 0 ? [page] : []), ...(groups.length > 0 ? [savingNote] : [])];
  return {
    verdict: [
      heading(verdictLine(audit), verdictTones[verdict]),
      ...list([...atMost(doubts.length + room.lines + 1, limitsOf(audit)), ...next]),
    ],
    details: [
      ...(worst ? section(`The worst tool: ${worst.name.text}`, list(worst.why)) : []),
      ...(room.rows > 0 ? ratesSection(room.isTight ? { ...audit, days: [] } : audit, room.rows) : []),
      ...section("Findings", firstOf(findingCards(audit), room.groups)),
      ...section(suspectsTitle, firstOf(suspectCards(audit), room.isTight ? 1 : room.groups)),
      ...section(
        "Errors that the tools returned. These are no findings",
        room.isTight
          ? list(atMost(room.lines + 2, errorLines(audit)))
          : firstOf(errorCards(audit), Math.min(room.groups, room.rows)),
      ),
      ...(room.lines > 0 ? chainSection(audit, room.lines) : []),
      ...section(
        "Requests that got no call, or a hand-over. These are no findings",
        room.lines > 0 ? list(unservedLines(audit, room)) : [],
      ),
    ],
  };
}
