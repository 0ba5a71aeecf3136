import { distinct } from "../../core/base/json.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { Audit, Rates } from "../../core/domain/results/audit.js";
import { atMost, type Cell } from "../blocks.js";

type ToolRow = Audit["tools"][number];

const faultyCallsOf = ({ metrics: { passRate, slips } }: Rates): number => passRate.of - passRate.count + slips.count;

/** The tools that exist, the worst first: by their calls with a finding, and then by their errors. */
export function worstToolsFirst({ tools, groups }: Audit): ToolRow[] {
  const strays = new Map(groups.filter(({ kind }) => kind === "unknown-tool").map(({ tool, calls }) => [tool, calls]));
  // A tool that only some requests offered does exist.
  return tools
    .filter(({ tool, calls }) => (strays.get(tool) ?? -1) < calls)
    .sort((a, b) => faultyCallsOf(b) - faultyCallsOf(a) || b.metrics.errors.count - a.metrics.errors.count);
}

function findingsReason(row: ToolRow, { groups }: Audit): string[] {
  const kinds = distinct(groups.filter(({ tool }) => tool === row.tool).map(({ kind }) => kind));
  const faulty = faultyCallsOf(row);
  return faulty > 0
    ? [`A finding in ${faulty} of its ${counted(row.calls, "call")}: ${atMost(4, kinds).join(", ")}.`]
    : [];
}

function errorsReason({ tool, metrics: { errors: rate } }: ToolRow, { errors }: Audit): string[] {
  const commonest = errors.find((own) => own.tool === tool);
  if (!commonest) return [];
  const how = commonest.count === rate.count ? ":" : ", most often";
  return [`An error in ${rate.count} of its ${counted(rate.of, "result")}${how} "${oneLine(commonest.message, 100)}"`];
}

/** The worst tool, and why. There is none where no tool has a finding or an error. */
export function worstTool(audit: Audit): { name: Cell; why: string[] } | undefined {
  const [row] = worstToolsFirst(audit);
  const why = row ? [...findingsReason(row, audit), ...errorsReason(row, audit)] : [];
  return row && why.length > 0 ? { name: { text: row.tool, tone: "bad", trials: { tool: row.tool } }, why } : undefined;
}
