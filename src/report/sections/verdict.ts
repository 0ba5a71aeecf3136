import { groupBy } from "../../core/base/group-by.js";
import { percent } from "../../core/base/percent.js";
import type { GateEntry, Summary } from "../../core/domain/results/summary.js";
import type { Verdict } from "../../core/domain/run.js";
import { relationOf } from "../../core/metrics/thresholds.js";
import { nameOfGate } from "../../core/metrics/verdict.js";
import type { Cell, Tone } from "../blocks.js";
import { command, type Commands } from "../command.js";

export const verdictTones: Record<Verdict, Tone> = { pass: "good", fail: "bad", inconclusive: "doubt" };

const signs = { "at least": "≥", "at most": "≤", below: "<" };

export function thresholdText({ metric, threshold }: GateEntry): string {
  return `${signs[relationOf(metric, threshold)]} ${percent(threshold)}`;
}

/** Whether a served model keeps to the gate, and if not, in what it misses. */
export function gateCell(model: string, { gate, models, baseline }: Summary): Cell {
  const entries = models.find((row) => row.model === model)?.entries ?? [];
  const isOwn = ({ model: name, entry }: GateEntry): boolean => (entry ? entries.includes(entry) : name === model);
  const missed = gate.filter((entry) => isOwn(entry) && !entry.held).map(({ metric }): string => metric);
  if (baseline?.models.some((own) => entries.includes(own.model) && own.verdict === "regressed"))
    missed.push("the baseline");
  return missed.length > 0
    ? { text: "misses", aside: [...new Set(missed)].join(", "), tone: "bad" }
    : { text: "holds" };
}

/** The reasons for the verdict, with one line for all the thresholds that a model misses. Regressions come first. */
export function shortReasons({ reasons, gate }: Summary): string[] {
  const misses = groupBy(
    gate.filter(({ held }) => !held),
    ({ model, entry }) => `${model}\n${entry}`,
  ).map((own) => {
    const each = own.map(
      (entry) => `${nameOfGate(entry)} ${percent(Number(entry.rate))} (needs ${thresholdText(entry)})`,
    );
    return `${own[0].model}${own[0].entry ? ", over all its trials" : ""}: ${each.join(", ")}`;
  });
  const others = reasons.filter(({ kind }) => kind !== "threshold");
  return [...others.map(({ text }) => text), ...misses];
}

/** The one command that helps most now. */
export function nextCommand(
  { runId, reasons, findings, baseline, shard, unjudged }: Summary,
  commands: Commands,
): Cell {
  const step = (text: string, words: string): Cell => ({ text, toCopy: command(words, commands) });
  const [first, lost] = [findings.find(({ newCount }) => newCount > 0) ?? findings[0], unjudged[0]];
  if (shard) return step("Join the shards:", "merge SHARD.db...");
  if (first) return step(`Read the worst ${first.newCount > 0 ? "new " : ""}finding:`, `show ${first.example.trial}`);
  if (reasons.length > 0 && lost) return step("See why a trial was not judged:", `show ${lost.trial}`);
  if (reasons.length > 0 || baseline) return step("See all the figures:", `report ${runId} --verbose`);
  return step("Keep this run to compare later ones with:", `baseline ${runId} --out baseline.json`);
}
