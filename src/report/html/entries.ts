import { gzipSync } from "node:zlib";
import { groupBy } from "../../core/base/group-by.js";
import { oneLine } from "../../core/base/text.js";
import type { Case } from "../../core/domain/case.js";
import { constraintKey, constraintOf } from "../../core/domain/constraint.js";
import { signatureKey } from "../../core/domain/finding.js";
import { promptOf } from "../../core/domain/message.js";
import { isJudged, trialId, type FullTrial } from "../../core/domain/trial.js";
import { faultsOf, isShortfall, newnessIn, testOf } from "../../core/metrics/findings/faults.js";
import { knownFailures } from "../../core/metrics/known.js";
import { command } from "../command.js";
import { aboutTrial, conversationOf, systemMessages } from "../conversation/conversation.js";
import type { Report } from "../report.js";
import { titleOfFinding } from "../sections/run-findings.js";
import { faultOf, placeOf } from "../text.js";
import type { Entry, Shared } from "./page/data.js";

const entriesPerPack = 1000;

/** The page has every trial with a fault, and every flipped one. Of the other attacks and the unjudged, it has this many. */
export const mostFaultless = 2000;

/** Gzipped JSON in base64, which keeps the file small and leaves nothing in it that could be markup. */
function packed(value: unknown): string {
  return gzipSync(JSON.stringify(value)).toString("base64");
}

export function packedShared({ run, summary, commands }: Report): string {
  const shared: Shared = {
    runId: run.id,
    system: systemMessages(run.suite),
    commands: {
      show: command("show ID", commands),
      replay: command("replay ID", commands),
      report: command("report ID --out ID.html", commands),
    },
    earlierRuns: [...new Set(summary.history.flatMap(({ points }) => points.map(({ runId }) => runId)))],
    findings: summary.findings.map(titleOfFinding),
    constraints: summary.constraints.map((constraint) => `${placeOf(constraint)}: ${faultOf(constraint)}`),
    servedBy: summary.models.flatMap(({ model, entries }) =>
      entries.map((entry): [string, string] => [oneLine(entry), oneLine(model)]),
    ),
  };
  return packed(shared);
}

/** Returns the function that makes a trial's entry, if the page is to have it. */
function entryMaker({ run, summary }: Report): (testCase: Case, trial: FullTrial, prompt: string) => Entry | undefined {
  const findingOf = new Map(
    summary.findings.flatMap(({ parts }, index) => parts.map((part) => [signatureKey(part), index + 1])),
  );
  const constraintNumbers = new Map(
    summary.constraints.map((constraint, index) => [constraintKey(constraint), index + 1]),
  );
  const flipsOf = new Map(
    groupBy(summary.baseline?.flips ?? [], ({ trial }) => trial).map((own) => [own[0].trial, own]),
  );
  const [isNew, known] = [newnessIn(run), knownFailures(run)];
  let faultless = 0;

  return (testCase, trial, prompt) => {
    const { tool, target, saved } = testCase;
    const id = trialId(run.id, trial.slot);
    const faults = faultsOf(trial, testCase);
    const open = saved ? [] : run.suite.known?.length ? faultsOf(known.without(trial), testCase) : faults;
    const newIn = open.flatMap((fault) => (isNew(fault, trial, testCase) && testOf(fault.kind)) || []);
    const flippedIn = (flipsOf.get(id) ?? []).map(({ direction, test }) => (direction === "worse" ? test : direction));
    const since = [...new Set([...newIn, ...flippedIn].flatMap((own) => (own === "better" ? [own] : ["worse", own])))];
    const isNeeded = faults.length > 0 || open.length > 0 || since.length > 0 || saved;
    if (!isNeeded && !((target || !isJudged(trial.outcome)) && faultless++ < mostFaultless)) return undefined;

    const shown = faults.length > 0 ? faults : open;
    const shortfalls = faults.filter(isShortfall);
    const isKnown = !saved && faults.length > 0 && open.length === 0;
    return {
      id,
      model: oneLine(trial.model),
      tools: [...new Set(shown.length > 0 ? shown.map((fault) => oneLine(fault.tool)) : [oneLine(tool ?? "")])],
      faults: [...new Set(shown.map(({ kind }) => kind))],
      findings: open.flatMap((fault) => findingOf.get(signatureKey(fault)) ?? []),
      constraint:
        tool && target && !saved ? constraintNumbers.get(constraintKey(constraintOf(tool, target))) : undefined,
      since,
      title: shown.length > 0 ? [...new Set(shown.map(placeOf))].join(", ") : trial.outcome,
      prompt,
      about: [
        aboutTrial(testCase, trial),
        ...(isKnown ? ["known"] : []),
        ...shortfalls.map(({ message }) => oneLine(message)),
      ].join(" · "),
      conversation: conversationOf(testCase, trial),
    };
  };
}

export function* packedEntries(report: Report): Generator<string> {
  const entryOf = entryMaker(report);
  const pack: Entry[] = [];
  for (const { case: testCase, trials } of report.cases()) {
    const prompt = oneLine(promptOf(testCase.messages), 160);
    pack.push(...trials.flatMap((trial) => entryOf(testCase, trial, prompt) ?? []));
    if (pack.length >= entriesPerPack) yield packed(pack.splice(0));
  }
  if (pack.length > 0) yield packed(pack);
}
