import { percent } from "../../core/base/percent.js";
import type { ConstraintSummary } from "../../core/domain/results/coverage.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { metricNames, type MetricName } from "../../core/domain/suite.js";
import { relationOf } from "../../core/metrics/thresholds.js";
import { faultOf, intervalOf, rateOf } from "../text.js";
import type { Metric } from "../../core/domain/run.js";
import { linkTo, markup, Markup, table } from "./markup.js";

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
        markup` <span class="tag">must be ${relationOf(name, missed.threshold)} ${percent(missed.threshold)}</span>`;
      const bar = intervalBar(metric, (missed ?? entries[0])?.threshold, missed !== undefined);
      return markup`<td><b class="${missed && "bad"}">${rateOf(metric)}</b>${verdict}<div class="bar">${bar}<small>${metric.count}/${metric.of}, ${intervalOf(metric)}</small></div></td>`;
    });
    return markup`<tr><th scope="row"><span class="name">${name}</span><br><small>${meanings[name]}</small></th>${cells}</tr>`;
  });
  return table(["metric", ...models.map(({ model }) => model)], rows);
}

function heatCell({ models, unattacked }: ConstraintSummary, number: number, model: string): Markup {
  const hits = Object.hasOwn(models, model) ? models[model] : undefined;
  if (!hits)
    return markup`<td class="never">${unattacked ? `cannot be attacked: ${unattacked}` : "never exercised"}</td>`;
  const heat = Math.round((60 * (hits.invalid + hits.slips)) / hits.trials);
  const found =
    [hits.invalid && `${hits.invalid} invalid`, hits.slips && `${hits.slips} slipped`].filter(Boolean).join(", ") ||
    "0";
  const link = linkTo({ constraint: `${number}`, model });
  return markup`<td${heat > 0 && markup` style="--share:${heat}%"`}><a href="${link}">${found} of ${hits.trials}</a></td>`;
}

/** The constraints that gave way most often come first. */
export function heatMap({ constraints, models }: Summary): Markup {
  const heatOf = ({ models: hits }: ConstraintSummary): number => {
    const all = Object.values(hits);
    return all.length ? all.reduce((sum, own) => sum + (own.invalid + own.slips) / own.trials, 0) : -1;
  };
  const rows = constraints
    .map((constraint, index) => ({ constraint, number: index + 1 }))
    .sort((a, b) => heatOf(b.constraint) - heatOf(a.constraint))
    .map(
      ({ constraint, number }) =>
        markup`<tr><th scope="row"><code>${constraint.tool} ${constraint.path}</code> <small>${faultOf(constraint)}</small></th>${models.map(({ model }) => heatCell(constraint, number, model))}</tr>`,
    );
  return table(["constraint", ...models.map(({ model }) => model)], rows, "heat");
}
