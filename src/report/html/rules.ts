import { ownValue } from "../../core/base/own-value.js";
import type { PolicySummary, Share } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { list } from "../blocks.js";
import { pairLines } from "../sections/policy.js";
import { chapter, type Chapter } from "./document.js";
import { blocks, breakable, linkTo, markup, table, type Markup } from "./markup.js";
import { heatOf } from "./tables.js";

type Clause = PolicySummary["clauses"][number];

function sideOf(name: string, { right, of }: Share): Markup {
  return markup`<div><small class="${right < of && "failed"}">${name} ${right}/${of}</small></div>`;
}

function cellOf({ models, twins, unattacked }: Clause, rule: string, model: string): Markup {
  const share = ownValue(models, model);
  if (!share) return markup`<td class="never">${unattacked ? `cannot be attacked: ${unattacked}` : "not reached"}</td>`;
  const sides = ownValue(twins, model);
  return markup`<td${heatOf(1 - share.right / share.of)}><a href="${linkTo({ rule, model })}">${share.right} of ${share.of} right</a>
${sides && [sideOf("allowed", sides.allowed), sideOf("barred", sides.barred)]}</td>`;
}

const failuresOf = ({ models }: Clause): number =>
  Object.values(models).reduce((sum, { right, of }) => sum + 1 - right / of, 0);

/** The clauses that were broken most often come first. */
export function rulesChapter(summary: Summary): Chapter[] {
  const names = summary.models.map(({ model }) => model);
  const rows = summary.policy.clauses
    .map((own, index) => ({ own, rule: `${index + 1}` }))
    .sort((a, b) => failuresOf(b.own) - failuresOf(a.own))
    .map(
      ({ own, rule }) =>
        markup`<tr><th scope="row"><a href="${linkTo({ rule })}"><b>${breakable(own.tool)}</b></a> <code>${breakable(own.clause)}</code>
${own.because && markup`<div><small>${own.because}</small></div>`}</th>${names.map((model) => cellOf(own, rule, model))}</tr>`,
    );
  const explanation =
    "How often each model was right on each clause. Twins differ in one fact: in one the request is allowed, and in the other it is barred. A pair counts once, and only if both are right.";
  const body = [blocks(list(pairLines(summary))), table(["clause", ...names], rows, "heat rules")];
  return rows.length > 0 ? chapter("rules", "Rules", explanation, body) : [];
}
