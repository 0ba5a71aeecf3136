import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

export function recordingsIn(file: string) {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A call with its arguments parsed. Those that were cut off stay text. */
export function parsedCall({ name, arguments: text }): unknown {
  try {
    return { name, value: JSON.parse(text) };
  } catch {
    return { name, text };
  }
}

export function expectedOutcomes(file: string): Map<string, string> {
  const idsByOutcome = parse(readFileSync(join(import.meta.dirname, file), "utf8"));
  return new Map(
    Object.entries<string>(idsByOutcome).flatMap(([outcome, ids]) => ids.split(" ").map((id) => [id, outcome])),
  );
}
