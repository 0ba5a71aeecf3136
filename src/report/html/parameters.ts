import { groupBy } from "../../core/base/group-by.js";
import type { RunFinding } from "../../core/domain/results/run-finding.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { placeOfFault } from "../sections/run-findings.js";
import { withCounts } from "../text.js";
import { chapter, type Chapter } from "./document.js";
import { breakable, linkTo, markup, table } from "./markup.js";

type Parts = RunFinding["parts"];

const countOf = (parts: Parts): number => parts.reduce((sum, { count }) => sum + count, 0);

function kindsOf(parts: Parts): string {
  const kinds = groupBy(parts, ({ kind }) => kind).sort((a, b) => countOf(b) - countOf(a));
  return withCounts(kinds.map((own) => [own[0].kind, countOf(own)]));
}

/** Every parameter with a fault, the one with most first. A finding may join many of them, and hide which is worst. */
export function parametersChapter({ findings }: Summary): Chapter[] {
  const ranked = groupBy(
    findings.flatMap(({ parts }) => parts).filter(({ path }) => path !== ""),
    placeOfFault,
  ).sort((a, b) => countOf(b) - countOf(a));
  const most = countOf(ranked[0] ?? []);
  const rows = ranked.map((parts, index) => {
    const [place, count] = [placeOfFault(parts[0]), countOf(parts)];
    return markup`<tr><th scope="row"><small>${index + 1}.</small> <a href="${linkTo({ place })}"><code>${breakable(place)}</code></a></th>
<td><div class="bar">${count}<span class="amount" style="--share:${(count / most).toFixed(2)}"></span></div></td><td>${kindsOf(parts)}</td></tr>`;
  });
  const explanation = "Ranked by their count of faults, on all models. Faults of a whole call are not among these.";
  return rows.length > 0
    ? chapter("parameters", "Parameters", explanation, table(["parameter", "faults", "kinds"], rows, "long"))
    : [];
}
