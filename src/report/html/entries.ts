// A run's trials, as the rows of its page.
import { groupsByKey } from "../../core/base/group-by.js";
import { distinct } from "../../core/base/json.js";
import { oneLine } from "../../core/base/text.js";
import type { Case } from "../../core/domain/case.js";
import type { Finding } from "../../core/domain/finding.js";
import { promptOf } from "../../core/domain/message.js";
import type { Flip } from "../../core/domain/results/comparison.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { isJudged, trialId, type FullTrial, type Trial } from "../../core/domain/trial.js";
import { faultsOf, newnessIn, testOf } from "../../core/metrics/findings/faults.js";
import { harmIn } from "../../core/metrics/hazards.js";
import { knownFailures } from "../../core/metrics/known.js";
import { isUndecided } from "../../core/metrics/suspects.js";
import type { Tone } from "../blocks.js";
import { command } from "../command.js";
import { aboutTrial, openingOf, repliesOf, systemMessages } from "../conversation/conversation.js";
import { departureOf } from "../conversation/departure.js";
import type { ShownBaseline } from "../conversation/shown.js";
import type { Report } from "../report.js";
import { titleOfFinding } from "../sections/run-findings.js";
import { suspectsByFact, titleOfSuspects } from "../sections/suspects.js";
import { faultOf, placeOf } from "../text.js";
import { facetFinder } from "./facets.js";
import type { Entry, Shared } from "./page/data.js";

/** The page has every trial with a fault or a suspect, and every flipped one. Of the other attacks, twins and unjudged trials, it has this many. */
export const mostFaultless = 2000;

export function sharedOf({ run, summary, commands }: Report): Shared {
  return {
    noun: "trial",
    scopes: {
      finding: summary.findings.map((finding, index) => `${index + 1}. ${titleOfFinding(finding)}`),
      suspect: suspectsByFact(summary).map(titleOfSuspects),
      constraint: summary.constraints.map((constraint) => `${placeOf(constraint)}: ${faultOf(constraint)}`),
      rule: summary.policy.clauses.map(({ tool, clause }) => oneLine(`${tool}: ${clause}`)),
    },
    system: systemMessages(run.suite),
    commands: [command("show ID", commands), command("replay ID", commands)],
    servedBy: summary.models.flatMap(({ model, entries }) =>
      entries.map((entry): [string, string] => [oneLine(entry), oneLine(model)]),
    ),
    history: {
      runId: run.id,
      earlierRuns: distinct(summary.history.flatMap(({ points }) => points.map(({ runId }) => runId))),
      command: command("report ID --out ID.html", commands),
    },
  };
}

/** The trials that the page links to, although they may have no fault. */
function linkedTrials({ unjudged, guard, rejudged }: Summary): Set<string> {
  return new Set(
    [...unjudged, ...(guard?.valid.examples ?? []), ...(rejudged?.trials ?? [])].map(({ trial }) => trial),
  );
}

function baselineOf(flip: Flip, opening: number, { summary, baselineTrials }: Report): ShownBaseline {
  const [runId, found] = [`${summary.baseline?.baselineRunId}`, baselineTrials?.(flip)];
  if (found) {
    const title = `The baseline: ${trialId(runId, found.trial.slot)}, ${oneLine(found.trial.model)}`;
    return { opening, title, replies: repliesOf(found.case, found.trial) };
  }
  const absence = `Its reply cannot be shown. A baseline file holds no replies, and this database does not have ${baselineTrials ? "this case of " : ""}the run ${oneLine(runId)}.`;
  return { opening, title: "The baseline", replies: [], absence };
}

const tagged = (texts: string[], tone: Tone): Entry["tags"] => texts.map((text) => [text, tone]);

/** Returns the function that makes a trial's entry, if the page is to have it. */
function entryMaker(report: Report): (testCase: Case, trial: FullTrial) => Entry | undefined {
  const { run, summary } = report;
  const flipsOf = groupsByKey(summary.baseline?.flips ?? [], ({ trial }) => trial);
  const [isNew, known, facetsOf, linked] = [
    newnessIn(run),
    knownFailures(run),
    facetFinder(summary),
    linkedTrials(summary),
  ];
  let faultless = 0;

  return (testCase, trial) => {
    const { target, twin, task, saved, right } = testCase;
    const id = trialId(run.id, trial.slot);
    const provenIn = (own: Trial): Finding[] => (isUndecided(own, testCase) ? [] : faultsOf(own, testCase));
    const faults = provenIn(trial);
    const open = saved ? [] : run.suite.known?.length ? provenIn(known.without(trial, testCase)) : faults;
    const shown = faults.length > 0 ? faults : open;
    const doubts = [...(trial.suspects.length > 0 ? ["suspect"] : []), ...(harmIn(trial) ? ["hazard"] : [])];
    const flips = flipsOf.get(id) ?? [];
    const newIn = open.flatMap((fault) => (isNew(fault, trial, testCase) && testOf(fault.kind)) || []);
    const flippedIn = flips.map(({ direction, test }) => (direction === "worse" ? test : direction));
    const since = distinct([...newIn, ...flippedIn].flatMap((own) => (own === "better" ? [own] : ["worse", own])));
    const isClean = shown.length + doubts.length === 0;
    const isNeeded = !isClean || since.length > 0 || saved || linked.has(id);
    const isWanted = (target ?? twin ?? task?.rule) || !isJudged(trial.outcome);
    if (!isNeeded && !(isWanted && faultless++ < mostFaultless)) return undefined;

    const [kinds, opening] = [distinct(shown.map(({ kind }) => kind)), openingOf(testCase)];
    const changes = [...(since.includes("worse") ? ["new"] : []), ...(since.includes("better") ? ["better"] : [])];
    const isKnown = !saved && faults.length > 0 && open.length === 0;
    return {
      id,
      facets: { ...facetsOf(testCase, trial, shown, open), fault: [...kinds, ...doubts], since },
      isClean,
      tags: [...tagged(kinds, "bad"), ...tagged([...doubts, ...changes], "doubt")],
      title: distinct([...shown, ...trial.suspects].map(placeOf)).join(", ") || trial.outcome,
      asides: [oneLine(trial.model), id],
      prompt: oneLine(promptOf(testCase.messages), 160),
      about: `${aboutTrial(testCase, trial)}${isKnown ? " · known" : ""}`,
      conversation: [...opening, ...repliesOf(testCase, trial)],
      right: right && oneLine(right, Infinity),
      departure: departureOf(testCase, trial, run.suite),
      baseline: flips[0] && baselineOf(flips[0], opening.length, report),
    };
  };
}

export function* entriesOf(report: Report): Generator<Entry> {
  const entryOf = entryMaker(report);
  for (const { case: testCase, trials } of report.cases())
    yield* trials.flatMap((trial) => entryOf(testCase, trial) ?? []);
}
