import { signatureKey, type Signature } from "../../domain/finding.js";
import type { FailureGroup } from "../../domain/results/findings.js";
import type { NextStep } from "../../domain/results/run-finding.js";
import type { Summary } from "../../domain/results/summary.js";
import type { Suite } from "../../domain/suite.js";
import type { EntriesFor, Entry } from "./accepting.js";
import { adviceByKind, guardAdvice } from "./advice.js";
import type { BareFinding } from "./collector.js";

/** Gives what lint finds at a failure's place, and could explain it. */
export type Explainer = (failure: Signature) => FailureGroup["findings"];

export interface Circumstances extends Pick<Summary, "models" | "guard" | "ranking"> {
  suite: Suite;
  explain: Explainer;
  entriesFor: EntriesFor;
}

type Step = (finding: BareFinding, circumstances: Circumstances) => NextStep[];

/** A lint finding explains a cause only if it is about the example, which is what the reader sees. */
const mendSchema: Step = ({ tool, example }, { explain }) =>
  explain(example).map(({ rule, message }) => ({
    kind: "lint",
    text: `${tool === null ? `${example.tool} ${example.path}`.trim() + ": " : ""}${message} (${rule})`,
  }));

const advise: Step = ({ example }) => {
  const text = example.advice ?? adviceByKind[example.kind];
  return text ? [{ kind: "advice", text }] : [];
};

/** What every provider's strict mode enforces. Some leave bounds and patterns unchecked. */
const heldByStrictMode = ["enum", "required", "unknown-property", "type", "malformed"];

const useStrictMode: Step = ({ example, models: counts }, { models, suite }) => {
  const names = models.filter(({ model }) => Object.hasOwn(counts, model)).flatMap(({ entries }) => entries);
  const lax = suite.models.filter(
    ({ name, strict, local, agent }) => names.includes(name) && !(strict ?? local ?? agent),
  );
  if (lax.length === 0 || !heldByStrictMode.includes(example.kind)) return [];
  const whom = lax.map(({ name }) => name).join(", ");
  return [{ kind: "strict", text: `Try strict mode on ${whom}. Then run again, since a forced value can be a slip.` }];
};

const useGuard: Step = ({ parts }, { guard }) => {
  const stoppable = parts.filter(({ kind }) => !adviceByKind[kind]).map(signatureKey);
  if (stoppable.length === 0) return [];
  if (!guard) return [{ kind: "guard", text: guardAdvice }];
  const leaks = guard.reached.some((reached) => stoppable.includes(signatureKey(reached)));
  return [
    {
      kind: "guard",
      text: leaks ? "Your guard accepts such calls. Mend it." : "Your guard accepted none of the invalid calls here.",
    },
  ];
};

/** With fewer trials than this, another model's clean record may well be luck. */
const leastToCompare = 5;

/** A model that calls nothing is free of most faults too, so the other one must also rank higher. */
const useOtherModel: Step = ({ count, models: counts }, { ranking, suite }) => {
  const [best] = ranking.models.ranked;
  if (!best || count < leastToCompare || Object.hasOwn(counts, best.name)) return [];
  const hadEveryCase = ranking.models.ranked.every(({ clean }) => clean.of <= best.clean.of);
  // Failures that are accepted of one model are not counted, so its record may only look clean.
  const isOnEqualTerms = hadEveryCase && !suite.known?.some(({ model }) => model !== undefined);
  return isOnEqualTerms ? [{ kind: "model", text: `${best.name} never did this, and ranks first.` }] : [];
};

function entryText(entry: Entry): string {
  const named = Object.entries(entry).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `{ ${named.join(", ")}, reason: "WHY" }`;
}

const accept: Step = ({ parts }, { suite, entriesFor }) => {
  const entries = [...new Set(parts.flatMap(entriesFor).map(entryText))].join(", ");
  const where = suite.known?.length ? "add the items to the suite's known" : "accept it in the suite";
  return [{ kind: "known", text: `If you can live with it, ${where}:`, paste: `known: [${entries}]` }];
};

export function nextStepsFor(finding: BareFinding, circumstances: Circumstances): NextStep[] {
  const steps = [
    ...(finding.example.advice ? [advise, mendSchema] : [mendSchema, advise]),
    useStrictMode,
    useGuard,
    useOtherModel,
    accept,
  ];
  return steps.flatMap((step) => step(finding, circumstances));
}
