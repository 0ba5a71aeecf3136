import { oneLine } from "../core/base/text.js";
import { tell } from "./output.js";

export interface StatusLine {
  /** The text is made only when it is shown. */
  update(text: () => string): void;
  /** A line that stays, above the status. */
  note(line: string): void;
  clear(): void;
}

/** One line on standard error that is rewritten in a terminal. In a log, it is a plain line now and then. */
export function statusLine(): StatusLine {
  const { stderr } = process;
  const interval = stderr.isTTY ? 100 : 10_000;
  let shownAt = stderr.isTTY ? -Infinity : performance.now();
  let shown = "";
  const draw = (text: string): void => {
    if (stderr.isTTY && (shown || text)) stderr.write(`\r\x1b[K${oneLine(text, (stderr.columns || 80) - 2)}`);
    shown = text;
  };
  return {
    update(text) {
      if (performance.now() - shownAt < interval) return;
      shownAt = performance.now();
      if (stderr.isTTY) draw(text());
      else tell(text());
    },
    note(line) {
      const status = shown;
      draw("");
      tell(line);
      draw(status);
    },
    clear: () => draw(""),
  };
}

/** How much of some logs has been read. */
export function progressLine(bytes: number, total: number): string {
  const read = `${Math.round(bytes / 1e6)} MB`;
  if (total === 0) return `${read} read`;
  const filled = Math.min(30, Math.round((30 * bytes) / total));
  return `[${"#".repeat(filled)}${"-".repeat(30 - filled)}] ${read} of ${Math.round(total / 1e6)} MB`;
}
