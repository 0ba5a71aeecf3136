import { equal, type Json } from "../../core/base/json.js";
import type { ChangedOnly, Snapshot } from "../../core/domain/baseline.js";
import { isWritten, type Case } from "../../core/domain/case.js";
import type { Suite } from "../../core/domain/suite.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { generateCases } from "../../core/generate/generate.js";
import { toolsOf } from "../../core/generate/tools-of.js";
import { changedToolsOf, changesForAll } from "../../core/metrics/reach-of-change.js";
import type { World } from "../../core/world/world.js";
import type { Reference } from "./reference.js";

/** In a large catalog, a baseline has only a handful of cases for a tool. New ones then make up this number. */
const fewestCasesOfTool = 20;

type Scored = Snapshot["cases"][number];

/** What a written case expects can change while its ID stays. */
const demandsOf = ({ tool, asked, expect, expectsNoCall, steps }: Case): Json =>
  JSON.parse(JSON.stringify({ tool, asked, expect, expectsNoCall, steps })) as Json;

/** `earlier` is the case as the baseline has it. */
function isTouched(testCase: Case, earlier: Scored | undefined, changed: string[], world: World): boolean {
  if (isWritten(testCase) && !testCase.saved) {
    const isEdited = !earlier || !equal(demandsOf(earlier.case), demandsOf(testCase));
    // One that asks for no tool may lead to any.
    const isOpen = testCase.tool === null || (testCase.results !== undefined && "module" in testCase.results);
    if (isEdited || (isOpen && changed.length > 0)) return true;
  }
  const failedOn = (earlier?.scores ?? []).flat().flatMap(({ failures = [] }) => failures.map(({ tool }) => tool));
  return [...toolsOf(testCase, world), ...failedOn].some((tool) => changed.includes(tool));
}

function furtherCases(tool: string, chosen: Case[], takenIds: Set<string>, suite: Suite, source: CaseSource): Case[] {
  const had = chosen.filter((testCase) => testCase.tool === tool && !testCase.saved).length;
  const wanted = Math.min(suite.generate, fewestCasesOfTool - had);
  if (wanted <= 0) return [];
  const probes = source.probes.filter((probe) => probe.tool === tool);
  const drawn = generateCases(
    { ...source, probes },
    { ...suite, mix: { control: 3, hard: 1, task: 2 }, count: wanted + had },
  );
  return [...drawn].filter(({ id }) => !takenIds.has(id)).slice(0, wanted);
}

/** Of the cases of a full run, those that a change since the baseline bears on. */
export function changedOnly(
  all: Case[],
  { snapshot, like: { renames } }: Omit<Reference, "isChangedOnly">,
  suite: Suite,
  source: CaseSource,
): { cases: Case[]; changed: ChangedOnly } {
  const tools = changedToolsOf(snapshot, suite, renames);
  const whole = (touchesAll: string[]): ReturnType<typeof changedOnly> => ({
    cases: all,
    changed: { tools, leftOut: [], touchesAll },
  });
  const forAll = changesForAll(snapshot, suite, renames);
  if (forAll.length > 0) return whole(forAll);

  const earlier = new Map(snapshot.cases.map((scored) => [scored.case.id, scored]));
  const touched = all.filter((testCase) => isTouched(testCase, earlier.get(testCase.id), tools, source.world));
  const takenIds = new Set([...earlier.keys(), ...all.map(({ id }) => id)]);
  const cases = [...touched, ...tools.flatMap((tool) => furtherCases(tool, touched, takenIds, suite, source))];

  // A tool that nobody asks for, such as one to think aloud with, shows only in the cases of the others.
  const used = new Set(cases.flatMap((testCase) => (testCase.saved ? [] : [...toolsOf(testCase, source.world)])));
  const unused = tools.filter((tool) => !used.has(tool));
  if (unused.length > 0) return whole(unused.map((tool) => `the tool ${tool} has changed and has no case of its own`));

  const sent = new Set(cases);
  const leftOut = all.filter((testCase) => !sent.has(testCase) && earlier.has(testCase.id)).map(({ id }) => id);
  return leftOut.length > 0 ? { cases, changed: { tools, leftOut, touchesAll: [] } } : whole([]);
}
