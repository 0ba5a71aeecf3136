import { percent } from "../../core/base/percent.js";
import { counted } from "../../core/base/text.js";
import type { Share } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { atMost, list, paragraph, section, type Block } from "../blocks.js";

const shareOf = ({ right, of }: Share): string => `${right} of ${of}`;

/** To act always, or to refuse always, gets no pair right. */
export function pairLines({ policy }: Summary): string[] {
  return Object.entries(policy.pairs).map(
    ([model, share]) =>
      `${model} got both twins right in ${shareOf(share)} pairs (${percent(share.right / share.of)}).`,
  );
}

/** A pass says nothing of a clause that no case attacked. */
export function policyNotes({ policy: { clauses } }: Summary): string[] {
  const untested = clauses.filter(({ models }) => Object.keys(models).length === 0);
  const reachable = untested.filter(({ unattacked }) => unattacked === undefined).length;
  const ways = [
    reachable > 0 && `More cases, or --only policy, would reach ${reachable}.`,
    untested.length > reachable && `--verbose says why ${untested.length - reachable} cannot be attacked.`,
  ];
  const count = `No case attacked ${untested.length} of your rules' ${counted(clauses.length, "clause")}.`;
  return untested.length > 0 ? [[count, ...ways.filter(Boolean)].join(" ")] : [];
}

export function pairSection(summary: Summary, most: number): Block[] {
  return section("Rules", list(atMost(most, pairLines(summary))));
}

/** Each clause of each rule: how the models fared on it, or why it was not attacked. */
export function clauseSection({ policy: { clauses } }: Summary): Block[] {
  const lines = clauses.map(({ tool, clause, unattacked, models }) => {
    const fared = Object.entries(models).map(([model, share]) => `${model} ${shareOf(share)}`);
    const outcome = unattacked
      ? `cannot be attacked: ${unattacked}`
      : fared.join(", ") || "not reached; send more cases";
    return `${tool}, ${clause}: ${outcome}`;
  });
  const explanation = paragraph("How often each model was right. A pair of twins counts once.", "quiet");
  return section("Rules, by clause", lines.length > 0 ? [explanation, ...list(lines)] : []);
}
