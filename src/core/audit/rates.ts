import type { Signature } from "../domain/finding.js";
import { auditMetricNames, type AuditMetricName, type Rates } from "../domain/results/audit.js";
import { isSlipKind } from "../domain/slip.js";
import { isDelivered } from "../domain/trial.js";
import { isUnparsed } from "../domain/violation.js";
import { traitsOf } from "../metrics/tally.js";
import type { Tool } from "../schema/tools.js";
import { metricOf, type Count } from "../stats/interval.js";
import type { AuditedCall } from "./judge-thread.js";

type Counts = { calls: number } & Record<AuditMetricName, Count>;

const traits = new WeakMap<Tool, { hasEnum: boolean; hasRequired: boolean }>();

/** What each metric makes of a call. It does not count in one that gives `undefined`. */
function observationsOf(
  { judged, tool, status }: AuditedCall,
  open: Signature[],
): Partial<Record<AuditMetricName, boolean>> {
  const errors = status && status !== "succeeded";
  if (judged.unjudged) return { errors };
  const own = traits.get(tool) ?? traitsOf(tool);
  traits.set(tool, own);
  const has = (wanted: string): boolean => open.some(({ kind }) => kind === wanted);
  const isValid = open.every(({ kind }) => isSlipKind(kind));
  const wasChecked = !tool.isUnknown && !judged.violations.some(isUnparsed);
  return {
    // With no schema a call can fail but never pass, so a rate of those would say nothing.
    passRate: tool.isUnknown && !judged.violations.some(({ kind }) => kind === "unknown-tool") ? undefined : isValid,
    enumEscape: wasChecked && own.hasEnum ? has("enum") : undefined,
    requiredOmission: wasChecked && own.hasRequired ? has("required") : undefined,
    unknownProperty: wasChecked ? has("unknown-property") : undefined,
    slips: isValid ? open.length > 0 : undefined,
    errors,
  };
}

/** A model can make up names without end. */
const mostRows = 2000;

/** Rates by each of the things that a call is counted under. */
export function rateCollector<Key extends string>(
  keys: Key[],
): {
  /** `open` are the call's failures that are not accepted. */
  add(call: AuditedCall, open: Signature[], names: Record<Key, string | undefined>): void;
  result(key: Key): [name: string, rates: Rates][];
} {
  const tables = new Map(keys.map((key) => [key, new Map<string, Counts>()]));
  const noCounts = (): Counts =>
    ({
      calls: 0,
      ...Object.fromEntries(auditMetricNames.map((name) => [name, { count: 0, of: 0, units: 0 }])),
    }) as Counts;
  return {
    add(call, open, names) {
      const observed = observationsOf(call, open);
      for (const [key, table] of tables) {
        const own = names[key];
        if (own === undefined) continue;
        const name = table.size < mostRows || table.has(own) ? own : "(others)";
        const counts = table.get(name) ?? noCounts();
        table.set(name, counts);
        if (isDelivered(call.judged)) counts.calls++;
        for (const metric of auditMetricNames) {
          if (observed[metric] === undefined) continue;
          counts[metric].units = ++counts[metric].of;
          if (observed[metric]) counts[metric].count++;
        }
      }
    },
    result: (key) =>
      [...(tables.get(key) ?? [])]
        .sort(([a, first], [b, second]) => second.calls - first.calls || a.localeCompare(b, "en"))
        .map(([name, counts]) => {
          const metrics = Object.fromEntries(auditMetricNames.map((metric) => [metric, metricOf(counts[metric])]));
          return [name, { calls: counts.calls, metrics: metrics as Rates["metrics"] }];
        }),
  };
}
