import { counted } from "../../core/base/text.js";
import type { FixResult, Improvement, Shift } from "../../core/domain/results/fix.js";
import { heading, list, paragraph, section, type Block, type Cell } from "../blocks.js";
import { pValue } from "../text.js";
import { describeChange } from "./comparison.js";

const tones = { better: "good", "no-evidence": "doubt", worse: "bad" } as const;
const labels: [Exclude<keyof Improvement, "errors">, string][] = [
  ["failures", "failures"],
  ["invalid", "invalid replies"],
  ["slips", "slips"],
  ["missedControls", "controls without their call"],
];

function shiftCell({ before, after, of }: Shift): Cell {
  return { text: `${before} → ${after}`, aside: `of ${of}` };
}

/** What the trials say does help, where no wording does. */
function otherCures({ models }: FixResult): string[] {
  const cures = models.flatMap(({ model, recovery: { count, of }, heldOut: { slips } }) => {
    if (of === 0) return [];
    const limit = slips.before ? ` No guard sees its ${counted(slips.before, "slip")}.` : "";
    return [
      `A guard (createGuard) stops every invalid call. Given its message, ${model} corrected or withdrew ${count} of ${of}.${limit}`,
    ];
  });
  const ranked = models
    .filter(({ heldOut }) => heldOut.failures.of > 0)
    .map(({ model, heldOut: { failures } }) => ({ model, ...failures }));
  ranked.sort((a, b) => a.before / a.of - b.before / b.of);
  const [best, worst] = [ranked[0], ranked.at(-1)];
  if (!best || !worst || worst.before === 0) return cures;
  if (best === worst) return [...cures, "Another model may do better. Name several with --model to see."];
  const choice = `The model matters: ${best.model} failed ${best.before} of ${best.of}, and ${worst.model} ${worst.before} of ${worst.of}.`;
  return best.before / best.of < 0.8 * (worst.before / worst.of) ? [...cures, choice] : cures;
}

export function fixBlocks(result: FixResult, written: string[]): Block[] {
  const { verdict, p, edits, dev, heldOut, models, system } = result;
  const { before, after, of, better, worse } = heldOut.failures;
  const devRows = dev.map(({ edits: ids, failures }) => [ids.join(" + "), shiftCell(failures)]);
  const rows = labels.map(([key, label]) => [label, ...models.map((model) => shiftCell(model.heldOut[key]))]);
  const numbers = edits.length
    ? `Held-out failures went from ${before} to ${after} of ${of}: better in ${counted(better, "case")} and worse in ${worse}, ${pValue(p)}.`
    : `No dev case failed, so nothing was proposed. ${before} of ${of} held-out trials failed.`;
  return [
    ...section(
      "Tried on dev cases",
      devRows.length ? [{ type: "table", head: ["edit", "failures"], rows: devRows }] : [],
    ),
    ...section("Proposed", list(edits.map(({ id, title }) => `${title} (${id})`))),
    ...section(
      "Proposed system prompt, to put into your suite and your agent",
      system === null ? [] : [paragraph(system)],
    ),
    ...section("These refuse calls that were valid before", list(result.tightened.map(describeChange))),
    ...section("Both sides were also judged by what the descriptions state", list(result.judgedBy.map(describeChange))),
    ...section("Held-out trials, before → after", [
      { type: "table", head: ["", ...models.map(({ model }) => model)], rows },
    ]),
    heading(`Verdict: ${verdict.replace("-", " ")}`, tones[verdict]),
    ...list([
      numbers,
      ...result.paidWith.map((price) => `That gain was paid for with ${price}.`),
      ...(verdict !== "better" && edits.length ? ["No wording was shown to help."] : []),
      ...(verdict === "better" ? [] : otherCures(result)),
      ...result.problems,
      ...written.map((file) => `Wrote ${file}.`),
    ]),
  ];
}
