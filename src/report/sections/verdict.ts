import { groupBy } from "../../core/base/group-by.js";
import { percent } from "../../core/base/percent.js";
import type { GateEntry, Summary } from "../../core/domain/results/summary.js";
import type { Verdict } from "../../core/domain/run.js";
import { relationOf } from "../../core/metrics/thresholds.js";
import { nameOfGate, verdictOfMiss } from "../../core/metrics/verdict.js";
import { atMost, type Cell, type Tone } from "../blocks.js";
import { command, pointerTo, type Commands } from "../command.js";

export const verdictTones: Record<Verdict, Tone> = { pass: "good", fail: "bad", inconclusive: "doubt" };

const signs = { "at least": "≥", "at most": "≤", below: "<" };

export function thresholdText({ metric, threshold }: GateEntry): string {
  return `${signs[relationOf(metric, threshold)]} ${percent(threshold)}`;
}

/** Whether a served model keeps to the gate, and if not, in what it misses. */
export function gateCell(model: string, { gate, models, baseline, reasons }: Summary): Cell {
  const row = models.find((own) => own.model === model);
  const entries = row?.entries ?? [];
  const isOwn = ({ model: name, entry }: GateEntry): boolean => (entry ? entries.includes(entry) : name === model);
  const unmet = gate.filter((entry) => isOwn(entry) && !entry.held);
  const compared = baseline?.models.filter((own) => entries.includes(own.model)).map(({ verdict }) => verdict) ?? [];
  const missed = [
    ...unmet
      .filter((entry) => verdictOfMiss(entry) === "fail")
      .map(({ metric, entry }) => (entry ? `${metric} of ${entry}` : metric)),
    ...(compared.includes("regressed") ? ["the baseline"] : []),
  ];
  if (missed.length > 0) return { text: "misses", aside: [...new Set(missed)].join(", "), tone: "bad" };
  const hasShownNothing = row?.metrics.passRate.of === 0 && row.metrics.expectations.of === 0;
  const isInDoubt = reasons.some(
    ({ kind, model: about }) => kind === "unfinished" || kind === "stored" || [model, ...entries].includes(about ?? ""),
  );
  const isOpen = unmet.length > 0 || hasShownNothing || isInDoubt;
  return isOpen ? { text: "undecided", tone: "doubt" } : { text: "holds" };
}

/** The reasons for the verdict, with one line for all the thresholds that a model misses. Those lines come last. */
export function shortReasons({ reasons, gate }: Summary): string[] {
  const misses = groupBy(
    gate.filter(({ held }) => !held),
    ({ model, entry }) => `${model}\n${entry}`,
  ).map((own) => {
    const isOfPart = ({ tool, strategy }: GateEntry): number => Number((tool ?? strategy) !== undefined);
    const each = own
      .toSorted((a, b) => isOfPart(a) - isOfPart(b))
      .map((entry) => `${nameOfGate(entry)} ${percent(Number(entry.rate))} (needs ${thresholdText(entry)})`);
    return `${own[0].model}${own[0].entry ? ", over all its trials" : ""}: ${atMost(5, each).join(", ")}`;
  });
  const others = reasons.filter(({ kind }) => kind !== "threshold");
  return [...others.map(({ text }) => text), ...misses];
}

/** The one command that helps most now. */
export function nextCommand(
  { runId, reasons, findings, baseline, shard, unjudged, suspects: [doubted] }: Summary,
  commands: Commands,
): Cell {
  const step = (text: string, words: string): Cell => ({ text, toCopy: command(words, commands) });
  const [first, lost] = [findings.find(({ newCount }) => newCount > 0) ?? findings[0], unjudged[0]];
  if (!first && reasons.some(({ canResume }) => canResume))
    return { text: "Give the same command again, and add:", toCopy: `--resume-run ${runId}` };
  if (shard) return step("Join the shards:", "merge SHARD.db...");
  if (first)
    return pointerTo(first.example.trial, commands, `Read the worst ${first.newCount > 0 ? "new " : ""}finding:`);
  if (doubted) return pointerTo(doubted.example.trial, commands, "Read the commonest suspect:");
  if (reasons.length > 0 && lost) return pointerTo(lost.trial, commands, "See why a trial was not judged:");
  if (reasons.length > 0 || baseline) return step("See all the figures:", `report ${runId} --verbose`);
  return step("Keep this run to compare later ones with:", `baseline ${runId} --out baseline.json`);
}
