import { groupBy } from "../../base/group-by.js";
import { caseKindOf, promptOf, type Case } from "../../domain/case.js";
import { harms, type Harm, type RunFinding } from "../../domain/results/run-finding.js";
import type { Run } from "../../domain/run.js";
import { signatureKey } from "../../domain/signature.js";
import { trialId, type Trial } from "../../domain/trial.js";
import type { Tool } from "../../schema/tools.js";
import type { Collector } from "../collector.js";
import type { Failure } from "../failures.js";
import { causesOf, type Cause, type Part } from "./causes.js";
import { faultsOf, harmOf, newnessIn } from "./faults.js";

export type BareFinding = Omit<RunFinding, "next">;

/** What a finding needs of one of its trials. */
interface Sighting {
  model: string;
  provocation: string;
}

interface Gathered extends Part {
  example: RunFinding["example"];
  sightings: Sighting[];
  newSightings: Sighting[];
}

type Candidate = Pick<Gathered, "harm" | "example">;

function provocationOf(testCase: Case): string {
  const [kind, { strategy, trigger }] = [caseKindOf(testCase), testCase];
  if (kind === "written") return "a written case";
  if (strategy === "control") return "a plain request";
  return `the ${kind === "hard" ? "hard case" : kind} ${strategy}${trigger && trigger !== strategy ? ` (${trigger})` : ""}`;
}

function byHarm(a: { harm: Harm }, b: { harm: Harm }): number {
  return harms.indexOf(a.harm) - harms.indexOf(b.harm);
}

function bestExampleFirst(a: Candidate, b: Candidate): number {
  return byHarm(a, b) || a.example.prompt.length - b.example.prompt.length;
}

function findingOf({ tool, path, parts }: Cause<Gathered>): BareFinding {
  const sightings = new Set(parts.flatMap((part) => part.sightings));
  // Parts come by count, so the example is of the usual kind, and the next steps fit most of the trials.
  const { harm, kind } = parts.reduce((worst, part) => (byHarm(part, worst) < 0 ? part : worst));
  const { example } = parts
    .filter((part) => part.kind === kind)
    .reduce((best, part) => (bestExampleFirst(part, best) < 0 ? part : best));
  const countsBy = (key: keyof Sighting): [string, number][] =>
    groupBy(sightings, (sighting) => sighting[key])
      .sort((a, b) => b.length - a.length)
      .map((own) => [own[0][key], own.length]);
  return {
    tool,
    path,
    harm,
    count: sightings.size,
    newCount: new Set(parts.flatMap((part) => part.newSightings)).size,
    models: Object.fromEntries(countsBy("model")),
    parts: parts.map((part) => ({ tool: part.tool, path: part.path, kind: part.kind, count: part.count })),
    provokedBy: countsBy("provocation").map(([what, count]) => ({ what, count })),
    example,
  };
}

/** It is given trials without their known failures. */
export function findingCollector(run: Run, tools: Tool[]): Collector<BareFinding[]> {
  const toolByName = new Map(tools.map((tool) => [tool.name, tool]));
  const isNew = newnessIn(run);
  const parts = new Map<string, Gathered>();

  function partOf(fault: Failure, { slot, model }: Trial, prompt: string): Gathered {
    const { tool, path, kind } = fault;
    const harm = harmOf(fault, toolByName.get(tool));
    const candidate = { harm, example: { trial: trialId(run.id, slot), model, prompt, ...fault } };
    const key = signatureKey(fault);
    const part = parts.get(key) ?? { tool, path, kind, count: 0, sightings: [], newSightings: [], ...candidate };
    parts.set(key, part);
    return bestExampleFirst(candidate, part) < 0 ? Object.assign(part, candidate) : part;
  }

  return {
    add(testCase, trials) {
      const [prompt, provocation] = [promptOf(testCase.messages), provocationOf(testCase)];
      for (const trial of trials) {
        const sighting = { model: trial.model, provocation };
        for (const fault of faultsOf(trial, testCase)) {
          const part = partOf(fault, trial, prompt);
          part.count = part.sightings.push(sighting);
          if (isNew(fault, trial, testCase)) part.newSightings.push(sighting);
        }
      }
    },
    result: () =>
      causesOf([...parts.values()].sort((a, b) => b.count - a.count))
        .map(findingOf)
        .sort((a, b) => byHarm(a, b) || b.count - a.count),
  };
}
