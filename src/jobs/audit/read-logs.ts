import { InputError } from "../../core/base/input-error.js";
import type { LogEntry, Unread } from "../../core/domain/log.js";
import type { Audit } from "../../core/domain/results/audit.js";
import { logFilesOf } from "../../io/logs/files.js";
import { logFormats } from "../../io/logs/formats/index.js";
import { nameOfLog } from "../../io/logs/lines.js";
import { readLog } from "../../io/logs/read-log.js";

export interface Reading extends Pick<Audit, "files" | "records" | "unread" | "unreadPlaces"> {
  /** Those in which one unread place may hold many records. */
  brokenFiles: string[];
  /** In characters. */
  size: { all: number; unread: number };
}

export interface ReadingOptions {
  /** Files that a folder of logs may hold too, such as that of the tools. */
  notLogs?: string[];
  /** `total` is 0 for standard input. */
  onProgress?(bytes: number, total: number): void;
}

const mostPlaces = 100;

function nothingReadable(what: string, first: Unread | undefined): InputError {
  const cause = first ? `Line ${first.line}: ${first.reason}.` : "It is empty.";
  const formats = logFormats.map(({ name }) => `  - ${name}`).reverse();
  return new InputError(
    [
      `Nothing in ${what} could be read. ${cause} miscall reads these, as JSON or JSONL in UTF-8, gzipped or not:`,
      ...formats,
    ].join("\n"),
  );
}

/** Reads the logs once, as a stream. A conversation may go on from one file into the next. */
export async function readLogs(
  paths: string[],
  onEntry: (entry: LogEntry) => void,
  { onProgress, notLogs }: ReadingOptions,
): Promise<Reading> {
  const files = logFilesOf(paths, notLogs);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const unreadPlaces: Unread[] = [];
  const brokenFiles = new Set<string>();
  let [unread, bytes, known, partlyRead] = [0, 0, 0, 0];
  const size = { all: 0, unread: 0 };

  for (const { path, isNamed } of files) {
    const places: Unread[] = [];
    let count = 0;
    const { known: own, characters } = await readLog(path, {
      onEntry,
      onUnread(place, { characters: lost = 0, mayHoldMany, isPart }) {
        size.unread += lost;
        if (isPart) partlyRead++;
        if (++count <= mostPlaces) places.push(place);
        if (mayHoldMany) brokenFiles.add(nameOfLog(path));
      },
      onBytes: (read) => onProgress?.((bytes += read), total),
    });
    if (own === 0 && isNamed) throw nothingReadable(nameOfLog(path), places[0]);
    known += own;
    size.all += characters;
    unread += count;
    const listed =
      own === 0 && count > 0 ? [{ file: path, line: 1, reason: "nothing in the file could be read" }] : places;
    unreadPlaces.push(...listed.slice(0, mostPlaces - unreadPlaces.length));
  }
  if (known === 0) throw nothingReadable(paths.join(", "), unreadPlaces[0]);
  const records = known + unread - partlyRead;
  return { files: files.map(({ path }) => path), records, unread, unreadPlaces, brokenFiles: [...brokenFiles], size };
}
