import { InputError } from "../../core/base/input-error.js";
import type { Case, Split } from "../../core/domain/case.js";
import type { FixResult } from "../../core/domain/results/fix.js";
import type { ModelEntry, Suite } from "../../core/domain/suite.js";
import type { Trial } from "../../core/domain/trial.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { generateCases } from "../../core/generate/generate.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { fixVerdictOf, improvementOf, type TrialsByCase } from "../../core/metrics/improvement.js";
import { diffTools } from "../../core/schema/diff.js";
import type { Tool } from "../../core/schema/tools.js";
import { requestTemplate } from "../../io/endpoint/request.js";
import type { Store } from "../../io/store/store.js";
import { withConnection, type Connection, type Host } from "../run/connect.js";
import { inLaneOrder } from "../run/lanes.js";
import { startSideRun } from "../run/side-run.js";
import { applied, choose, failedCases, usable, type EditTester } from "./choose.js";
import { draftedEdit } from "./draft.js";
import type { Edit, Proposal } from "./proposal.js";
import { rewordings } from "./reword.js";
import { sourceEdit } from "./sources.js";
import { tightenings } from "./tighten.js";

export interface FixHost extends Host {
  onRequest?(step: string, sent: number, budget: number): void;
}

const requestsPerModel = 800;
const leastPerModel = 60;
/** These are sent first, to learn how many requests a trial takes. */
const pilotCases = 5;

/** Of each model's requests. The dev cases are sent three times and the held-out ones twice; a little is left for retries. */
const shares = { dev: 0.11, panels: 0.24, heldOut: 0.18, corrections: 0.04 };

function faultsByTool(trialsByCase: TrialsByCase): Map<string, string[]> {
  const faults = new Map<string, string[]>();
  for (const testCase of failedCases(trialsByCase)) {
    const found = (trialsByCase.get(testCase) ?? []).flatMap((trial) => (trial ? allFailuresOf(trial) : []));
    for (const { tool, text } of found.length
      ? found.map(({ tool, path, message }) => ({ tool, text: `${path}: ${message}` }))
      : [{ tool: testCase.tool ?? "", text: "It was not called when it should have been." }]) {
      faults.set(tool, [...(faults.get(tool) ?? []), text]);
    }
  }
  return faults;
}

function casesOf(suite: Suite, intended: Tool[], split: Split, count: number): Case[] {
  const written = suite.cases
    .filter((testCase) => !testCase.saved && testCase.split === split)
    .slice(0, Math.floor(count / 2));
  const wordings = suite.wordings.filter((wording) => wording.split === split);
  const seed = suite.seed + (split === "dev" ? 0 : 1);
  return [
    ...written,
    ...generateCases(caseSourceOf(intended, suite), { count: count - written.length, seed, wordings, mix: suite.mix }),
  ];
}

/**
 * Chooses edits on dev cases, and tests them once on held-out cases. Both sides are judged by one schema: the
 * original with all that its descriptions state made into constraints, since that is what its author meant.
 */
export async function fix(
  suite: Suite,
  tools: Tool[],
  drafter: ModelEntry | undefined,
  store: Store,
  host: FixHost,
): Promise<{ result: FixResult; proposal?: Proposal }> {
  const agent = [...suite.models, drafter].find((entry) => entry?.agent);
  if (agent)
    throw new InputError(
      `fix edits the tools that a model is shown, and the agent ${agent.name} has its own. Name its model with --model.`,
    );
  const entries = [...suite.models.keys()];
  const maxRequests = host.maxRequests ?? requestsPerModel * entries.length;
  const each = maxRequests / entries.length;
  if (each < leastPerModel)
    throw new InputError(
      `fix needs at least ${leastPerModel} requests for each model: raise --max-requests to ${leastPerModel * entries.length} or more.`,
    );
  const original: Proposal = { tools, system: suite.system };
  const stricter = usable(tightenings(suite.lint), original);
  const intended = applied(stricter, original).tools;

  return withConnection(
    { ...suite, models: [...suite.models, ...(drafter ? [drafter] : [])] },
    { ...host, maxRequests },
    async (connection) => {
      const corrections = entries.map(() => Math.floor(each * shares.corrections));

      const turnCounts: number[] = [];
      /** How many trials a share of each model's requests pays for. A model that looks things up takes several for one. */
      const trialsFor = (share: number): number => {
        const turnsPerTrial = turnCounts.reduce((sum, turns) => sum + turns, 0) / turnCounts.length || 1;
        return Math.floor((each * share) / turnsPerTrial);
      };

      async function measure(proposal: Proposal, cases: Case[], step: string, correct = false): Promise<TrialsByCase> {
        const run = await startSideRun(
          "fix",
          store,
          connection,
          { ...suite, system: proposal.system },
          proposal.tools,
          intended,
        );
        const trialsByCase: TrialsByCase = new Map(cases.map((testCase) => [testCase, []]));
        const send = async (entry: number, testCase: Case): Promise<void> => {
          const mayCorrect = (): boolean => correct && (corrections[entry] = (corrections[entry] ?? 0) - 1) >= 0;
          const trial = await run.send(entry, testCase, mayCorrect);
          // Only one side gets correction turns, so their slips cannot be compared.
          (trialsByCase.get(testCase) ?? [])[entry] = trial && {
            ...trial,
            slips: trial.slips.filter(({ inCorrection }) => !inCorrection),
          };
          if (trial) turnCounts.push(trial.turns.filter(({ isCorrection }) => !isCorrection).length);
          host.onRequest?.(step, connection.budget.sent(), maxRequests);
        };
        await inLaneOrder(connection.lanes, (_, own) =>
          Promise.all(
            cases.flatMap((testCase) =>
              own.filter((entry) => entries.includes(entry)).map((entry) => send(entry, testCase)),
            ),
          ),
        );
        return trialsByCase;
      }

      const tester: EditTester = { original, entries, measure };
      const devCases = casesOf(suite, intended, "dev", trialsFor(shares.dev));
      const step = "the original on dev cases";
      const pilot = await measure(original, devCases.slice(0, pilotCases), step);
      const baseline = new Map([
        ...pilot,
        ...(await measure(original, devCases.slice(pilotCases, trialsFor(shares.dev)), step)),
      ]);
      const faults = faultsByTool(baseline);
      const failing = new Set(faults.keys());
      const drafted = drafter && (await draftWith(connection, drafter, entries.length, tools, faults));
      // A drafted description replaces the old one, so it comes before the edits that add to it.
      const edits = [
        ...stricter,
        ...usable([...(drafted ? [drafted] : []), ...rewordings(failing), sourceEdit(failing, suite)], original),
      ];
      const choice = await choose(edits, baseline, trialsFor(shares.panels), tester);

      const heldOut = casesOf(suite, intended, "held-out", trialsFor(shares.heldOut));
      const before = await measure(original, heldOut, "the original on held-out cases", true);
      const after = choice?.edits.length
        ? await measure(choice.proposal, heldOut, "the proposal on held-out cases")
        : before;
      const overall = improvementOf(before, after, entries);
      const models = suite.models.map(({ name }, entry) => ({
        model: name,
        heldOut: improvementOf(before, after, [entry]),
        recovery: recoveryOf([...before.values()].map((trials) => trials[entry])),
      }));
      const tightened = (edited: Tool[]): FixResult["tightened"] =>
        diffTools({ tools, closeObjects: false }, { tools: edited, closeObjects: false }).filter(
          ({ effect }) => effect === "tightened",
        );
      const result: FixResult = {
        ...fixVerdictOf(overall, models),
        requests: connection.budget.sent(),
        edits: (choice?.edits ?? []).map(({ id, title }) => ({ id, title })),
        tightened: tightened(choice?.proposal.tools ?? tools),
        judgedBy: tightened(intended).filter(({ keyword }) => keyword !== "additionalProperties"),
        system: choice?.proposal.system === suite.system ? null : (choice?.proposal.system ?? null),
        dev: choice?.tried ?? [],
        heldOut: overall,
        models,
        problems: [
          ...Object.entries(connection.givenUp).map(([name, cause]) => `${name} was given up: ${cause}.`),
          ...(connection.budget.stopped.aborted
            ? [`It stopped early, because ${connection.budget.stopped.reason}.`]
            : []),
          ...(drafter && !drafted && faults.size ? [`${drafter.name} gave no draft that could be read.`] : []),
        ],
      };
      return { result, proposal: choice?.proposal };
    },
  );
}

function draftWith(
  connection: Connection,
  drafter: ModelEntry,
  entry: number,
  tools: Tool[],
  faults: Map<string, string[]>,
): Promise<Edit | undefined> {
  const ask = connection.asker(entry, requestTemplate(drafter, [], undefined), []);
  return draftedEdit(ask, tools, faults);
}

function recoveryOf(trials: (Trial | undefined)[]): { count: number; of: number } {
  const endings = trials.flatMap((trial) =>
    trial?.correction && trial.correction !== "unjudged" ? [trial.correction] : [],
  );
  return { count: endings.filter((ending) => ending !== "repeated").length, of: endings.length };
}
