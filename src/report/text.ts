import { percent } from "../core/base/percent.js";
import { oneLine } from "../core/base/text.js";
import type { Target } from "../core/domain/constraint.js";
import type { Signature } from "../core/domain/finding.js";
import type { Metric } from "../core/domain/run.js";
import { kindOf } from "../core/domain/violation.js";

/** "a (2), b (1)". */
export function withCounts(counts: [name: string, count: number][]): string {
  return counts.map(([name, count]) => `${name} (${count})`).join(", ");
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

/** The fault that breaks a constraint, by the name that it has everywhere, and then the keyword if that says more. */
export function faultOf({ keyword, rule }: Target): string {
  const kind = rule ? "rule" : kindOf(keyword);
  return kind === keyword || kind === "unknown-tool" || kind === "unknown-property" ? kind : `${kind} (${keyword})`;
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

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${Number(p.toPrecision(2))}`;
}
