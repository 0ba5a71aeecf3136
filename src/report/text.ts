import type { Metric } from "../domain/run.js";
import type { Signature } from "../metrics/failures.js";
import { percent } from "../metrics/percent.js";

/** Control characters, and those that turn the direction of text round. */
const unsafe = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff\p{Cs}]/gu;

/** Text from a user or a model, with whatever could steer a terminal or break an XML file written out as an escape. */
export function printable(text: string): string {
  return text.replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function oneLine(text: string, most = 200): string {
  const line = text
    .slice(0, most * 20)
    .replace(/\s+/g, " ")
    .trim();
  return printable(line.length > most ? `${line.slice(0, most)}…` : line);
}

/** Stays JSON with the same value, since an escape means the same there. */
export function jsonText(value: unknown, indent?: number): string {
  return `${printable(JSON.stringify(value, null, indent))}\n`;
}

export function rateOf({ rate }: Metric): string {
  return rate === null ? "not measured" : percent(rate);
}

export function intervalOf({ low, high }: Metric): string {
  if (low === null || high === null) return "";
  const digits = high - low < 0.05 ? 10 : 1;
  return `${Math.floor(low * 100 * digits) / digits}–${Math.ceil(high * 100 * digits) / digits}%`;
}

export function placeOf({ tool, path }: Omit<Signature, "kind">): string {
  return oneLine(`${tool || "(no name)"} ${path}`, 120);
}

export function money(cost: number | null): string {
  return cost === null
    ? "not known"
    : cost.toLocaleString("en", cost < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 100_000 ? `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s` : `${Math.round(ms / 60_000)} min`;
}

export function dateOf(iso: string): string {
  return iso.slice(0, 16).replace("T", " ");
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${Number(p.toPrecision(2))}`;
}
