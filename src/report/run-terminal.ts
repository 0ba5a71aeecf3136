import { heading } from "./blocks.js";
import { endPart, mainPart, restPart, titleOf } from "./outline.js";
import type { Report } from "./report.js";
import { renderTerminal } from "./terminal.js";

const mostLines = 60;

/** Each is tried in turn, until the report fits. The last always does. */
const rooms = [
  { models: 12, lines: 6, findings: 5 },
  { models: 8, lines: 3, findings: 5 },
  { models: 6, lines: 2, findings: 5 },
  { models: 4, lines: 1, findings: 5 },
  { models: 4, lines: 1, findings: 4 },
  { models: 4, lines: 1, findings: 3 },
];

export function runTerminal({ summary, commands, screen, verbose }: Report): string[] {
  const title = heading(titleOf(summary));
  if (verbose) {
    const main = mainPart(summary, commands, { models: Infinity, lines: Infinity, findings: Infinity });
    return [renderTerminal([title, ...main, ...restPart(summary, commands), ...endPart(summary, commands)], screen)];
  }
  let text = "";
  for (const room of rooms) {
    const main = mainPart(summary, commands, { ...room, width: Math.max(60, screen.width - 14) });
    text = renderTerminal([title, ...main, ...endPart(summary, commands, room.lines + 2)], screen);
    if (text.split("\n").length <= mostLines) break;
  }
  return [text];
}
