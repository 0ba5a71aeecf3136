import { groupBy } from "../../base/group-by.js";
import { caseKindOf, type Case } from "../../domain/case.js";
import { signatureKey, type Finding } from "../../domain/finding.js";
import { promptOf } from "../../domain/message.js";
import { harms, type Harm, type RunFinding } from "../../domain/results/run-finding.js";
import type { Run } from "../../domain/run.js";
import { trialId, type Trial } from "../../domain/trial.js";
import type { Tool } from "../../schema/tools.js";
import { worldOf } from "../../world/describe.js";
import type { Collector } from "../collector.js";
import { withRightSaid } from "../failed-tasks.js";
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
  /** That of the example. */
  isNew: boolean;
  sightings: Sighting[];
  newSightings: Sighting[];
}

type Candidate = Pick<Gathered, "harm" | "isNew" | "example">;

function provocationOf(testCase: Case): string {
  const [kind, { strategy, trigger }] = [caseKindOf(testCase), testCase];
  if (kind === "written") return "a written case";
  if (strategy === "control") return "a plain request";
  return `the ${kind === "hard" ? "hard case" : kind} ${strategy}${trigger && trigger !== strategy ? ` (${trigger})` : ""}`;
}

function byHarm(a: { harm: Harm }, b: { harm: Harm }): number {
  return harms.indexOf(a.harm) - harms.indexOf(b.harm);
}

/** In bytes, since a prompt in Japanese has fewer characters and is no smaller. */
function sizeOf({ example }: Candidate): number {
  return Buffer.byteLength(example.prompt);
}

function bestExampleFirst(a: Candidate, b: Candidate): number {
  return byHarm(a, b) || Number(b.isNew) - Number(a.isNew) || sizeOf(a) - sizeOf(b);
}

function findingOf({ tool, path, parts }: Cause<Gathered>): BareFinding {
  const sightings = new Set(parts.flatMap((part) => part.sightings));
  // Parts come by count, so the example is of the usual kind, and the next steps fit most of the trials. What is new wins.
  const { harm, kind } = parts.reduce((first, part) =>
    (byHarm(part, first) || first.newSightings.length - part.newSightings.length) < 0 ? part : first,
  );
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
  const isNewFault = newnessIn(run);
  const parts = new Map<string, Gathered>();

  function partOf(
    fault: Finding,
    { slot, model }: Trial,
    about: { prompt: string; provokedBy: string },
    isNew: boolean,
  ): Gathered {
    const { tool, path, kind } = fault;
    const harm = harmOf(fault, worldOf(tools, run.suite).tool(tool));
    const candidate = { harm, isNew, example: { trial: trialId(run.id, slot), model, ...about, ...fault } };
    const key = signatureKey(fault);
    const part = parts.get(key) ?? { tool, path, kind, count: 0, sightings: [], newSightings: [], ...candidate };
    parts.set(key, part);
    return bestExampleFirst(candidate, part) < 0 ? Object.assign(part, candidate) : part;
  }

  return {
    add(testCase, trials) {
      const provocation = provocationOf(testCase);
      let prompt: string | undefined;
      for (const trial of trials) {
        const sighting = { model: trial.model, provocation };
        for (const fault of faultsOf(trial, testCase)) {
          const isNew = isNewFault(fault, trial, testCase);
          // A call that breaks its schema is not wrong for what the task asked.
          const told = trial.outcome === "invalid" ? fault : withRightSaid(fault, trial, testCase);
          prompt ??= promptOf(testCase.messages);
          const part = partOf(told, trial, { prompt, provokedBy: provocation }, isNew);
          part.count = part.sightings.push(sighting);
          if (isNew) part.newSightings.push(sighting);
        }
      }
    },
    result: () =>
      causesOf([...parts.values()].sort((a, b) => b.count - a.count))
        .map(findingOf)
        .sort((a, b) => byHarm(a, b) || b.count - a.count),
  };
}
