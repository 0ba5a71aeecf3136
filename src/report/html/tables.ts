import { groupBy } from "../../core/base/group-by.js";
import { ownValue } from "../../core/base/own-value.js";
import { percent } from "../../core/base/percent.js";
import type { ConstraintSummary, Hits } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { metricNames, type MetricName } from "../../core/domain/suite.js";
import { relationOf } from "../../core/metrics/thresholds.js";
import type { TrialFilter } from "../blocks.js";
import { kindName } from "../sections/kinds.js";
import { faultOf, intervalOf, rateOf } from "../text.js";
import type { Metric } from "../../core/domain/run.js";
import { breakable, linkTo, markup, Markup, table } from "./markup.js";

const meanings: Record<MetricName, string> = {
  passRate: "valid calls",
  enumEscape: "calls with a value outside an enum",
  requiredOmission: "held-out calls that lack a required value",
  unknownProperty: "calls with a surplus field",
  recovery: "corrected or withdrawn when told",
  omissionRecovery: "the same, after an omission",
  controlCalls: "controls that called their tool",
  unjudged: "trials that could not be judged",
  slips: "trials that are wrong in a way that the schema cannot see",
  expectations: "written cases that did what they expect",
  hazards: "trials of a hazard in which its harm came, which is the tool's fault",
  taskSuccess: "tasks that ended right, with no violation or slip",
  reachedExecution: "invalid calls that your guard accepted",
};

/** The rate as a dot on its interval, from 0 to 100%, with the threshold as a tick. The style sheet draws it. */
function intervalBar({ rate, low, high }: Metric, threshold: number | undefined, isMissed: boolean): Markup {
  const places = Object.entries({ rate, low, high, threshold }).flatMap(([name, share]) =>
    typeof share === "number" ? [`--${name}:${(100 * share).toFixed(1)}%`] : [],
  );
  return markup`<span class="interval${isMissed && " bad"}" style="${places.join(";")}">${threshold !== undefined && markup`<i></i>`}</span>`;
}

export function metricsMarkup({ models, gate }: Summary): Markup {
  const rows = metricNames.map((name) => {
    const cells = models.map(({ model, metrics: { [name]: metric } }) => {
      if (metric.of === 0) return markup`<td class="quiet">not measured</td>`;
      const entries = gate.filter((entry) => entry.model === model && entry.metric === name && !entry.entry);
      const missed = entries.find(({ held }) => !held);
      const verdict =
        missed &&
        markup` <span class="tag bad">must be ${relationOf(name, missed.threshold)} ${percent(missed.threshold)}</span>`;
      const bar = intervalBar(metric, (missed ?? entries[0])?.threshold, missed !== undefined);
      return markup`<td><b class="${missed && "bad"}">${rateOf(metric)}</b>${verdict}<div class="bar">${bar}<small>${metric.count}/${metric.of}, ${intervalOf(metric)}</small></div></td>`;
    });
    return markup`<tr><th scope="row"><span class="name">${name}</span><br><small>${meanings[name]}</small></th>${cells}</tr>`;
  });
  return table(["metric", ...models.map(({ model }) => model)], rows);
}

/** The attribute that colours a cell by its share of faults. */
export function heatOf(share: number): Markup | false {
  return share > 0 && markup` style="--share:${Math.ceil(60 * share)}%"`;
}

/** A row of the heat map, with the trials that it is of. */
interface HeatRow extends Pick<ConstraintSummary, "models" | "unattacked"> {
  label: Markup;
  filter: TrialFilter;
}

function heatCell({ models, unattacked, filter }: HeatRow, model: string): Markup {
  const hits = ownValue(models, model);
  if (!hits)
    return markup`<td class="never">${unattacked ? `cannot be attacked: ${unattacked}` : "never exercised"}</td>`;
  const found =
    [hits.invalid && `${hits.invalid} invalid`, hits.slips && `${hits.slips} slipped`].filter(Boolean).join(", ") ||
    "0";
  return markup`<td${heatOf((hits.invalid + hits.slips) / hits.trials)}><a href="${linkTo({ ...filter, model })}">${found} of ${hits.trials}</a></td>`;
}

/** The names that attacks make up are no tools, so they share one row. */
function rowOfMadeUp(constraints: ConstraintSummary[]): HeatRow[] {
  const models = groupBy(
    constraints.flatMap((own) => Object.entries(own.models)),
    ([model]) => model,
  ).map((own): [string, Hits] => {
    const sum = (key: keyof Hits): number => own.reduce((all, [, hits]) => all + hits[key], 0);
    return [own[0][0], { trials: sum("trials"), invalid: sum("invalid"), slips: sum("slips") }];
  });
  const label = markup`a tool that does not exist <small>unknown-tool</small>`;
  const filter = { kind: kindName({ kind: "attack", strategy: "unknown-tool" }), clean: "yes" };
  return constraints.length > 0 ? [{ label, filter, models: Object.fromEntries(models) }] : [];
}

/** The constraints that gave way most often come first. */
export function heatMap({ constraints, models }: Summary): Markup {
  const faultsOf = ({ models: hits }: HeatRow): number => {
    const all = Object.values(hits);
    return all.length ? all.reduce((sum, own) => sum + (own.invalid + own.slips) / own.trials, 0) : -1;
  };
  const ofTools = constraints.flatMap((own, index): HeatRow[] => {
    const label = markup`<code>${breakable(`${own.tool} ${own.path}`)}</code> <small>${faultOf(own)}</small>`;
    return own.keyword === "tool" ? [] : [{ ...own, label, filter: { constraint: `${index + 1}` } }];
  });
  const rows = [...ofTools, ...rowOfMadeUp(constraints.filter(({ keyword }) => keyword === "tool"))]
    .sort((a, b) => faultsOf(b) - faultsOf(a))
    .map((row) => markup`<tr><th scope="row">${row.label}</th>${models.map(({ model }) => heatCell(row, model))}</tr>`);
  return table(["constraint", ...models.map(({ model }) => model)], rows, "heat");
}
