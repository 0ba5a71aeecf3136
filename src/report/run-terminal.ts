import { heading, type Block } from "./blocks.js";
import { endPart, mainPart, restPart, titleOf, type Room } from "./outline.js";
import type { Report } from "./report.js";
import { fittedTerminal, renderTerminal } from "./terminal.js";

/** Each is tried in turn, until the report fits. The last always does. */
const rooms = [
  { models: 12, lines: 6, findings: 5 },
  { models: 8, lines: 3, findings: 5 },
  { models: 6, lines: 2, findings: 5 },
  { models: 4, lines: 1, findings: 5 },
  { models: 4, lines: 1, findings: 4 },
  { models: 4, lines: 1, findings: 3 },
  { models: 4, lines: 1, findings: 2 },
  { models: 4, lines: 1, findings: 1 },
];

export function runTerminal(report: Report): string[] {
  const { summary, commands, screen, verbose } = report;
  const title = heading(titleOf(summary));
  if (verbose) {
    const main = mainPart(report, { models: Infinity, lines: Infinity, findings: Infinity });
    return [renderTerminal([title, ...main, ...restPart(summary, commands), ...endPart(summary, commands)], screen)];
  }
  const width = Math.max(60, screen.width - 14);
  const blocksFor = (room: Room): Block[] => [
    title,
    ...mainPart(report, { ...room, width }),
    ...endPart(summary, commands, room.lines + 2),
  ];
  return [fittedTerminal(rooms, blocksFor, screen)];
}
