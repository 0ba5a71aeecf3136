import { counted, oneLine } from "../../core/base/text.js";
import type { FailureGroup, KnownSummary } from "../../core/domain/results/findings.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { atMost, list, paragraph, section, type Block, type Field } from "../blocks.js";
import { pointerTo, type Commands } from "../command.js";
import { faultOf, placeOf, withCounts } from "../text.js";

const mostGroups = 25;

function cardOf(group: FailureGroup, commands: Commands): Block {
  const { prompt, message, trial } = group.example;
  const fields: Field[] = [
    ["prompt", prompt],
    [group.kind === "false-claim" ? "reply" : "call", group.example.arguments],
    ["fault", message],
    ["models", withCounts(Object.entries(group.models))],
    ["example", pointerTo(trial, commands)],
  ];
  return {
    type: "card",
    title: `${placeOf(group)}: ${group.kind}`,
    aside: counted(group.count, "trial"),
    tone: "quiet",
    fields,
  };
}

function describeKnown({ tool, path, kind, case: id, model, reason, until, status, failures }: KnownSummary): string {
  const what = [id && `case ${id}`, tool, path, kind, model && `on ${model}`].filter(Boolean).join(" ");
  const trials = failures.reduce((sum, { count }) => sum + count, 0);
  const outcome = {
    accepted: `accepted ${counted(trials, "time")}${until ? `, until ${until}` : ""}`,
    expired: `EXPIRED after ${until}, so it accepts nothing`,
    unmatched: "matched nothing in this run",
  }[status];
  return `${what}: ${outcome}. ${reason}`;
}

export function knownSection({ known }: Summary, commands: Commands): Block[] {
  const cards = known
    .flatMap(({ failures }) => failures)
    .slice(0, mostGroups)
    .map((group) => cardOf(group, commands));
  return section("Known failures, apart from the gate", [...list(known.map(describeKnown)), ...cards]);
}

export function unjudgedSection({ unjudged }: Summary): Block[] {
  return section(
    "Not judged",
    list(
      atMost(
        10,
        unjudged.map(({ model, outcome, count, cause }) => `${model}, ${count} ${outcome}: ${cause}`),
      ),
    ),
  );
}

export function unansweredSection({ unanswered }: Summary): Block[] {
  const cards = unanswered.map(({ prompt, replies }): Block => {
    const fields = Object.entries(replies).map(([model, text]): [string, string] => ["reply", `${model}: ${text}`]);
    return { type: "card", title: oneLine(prompt), fields };
  });
  return section("Written cases that ended without a call", cards);
}

export function coverageSection({ constraints }: Summary): Block[] {
  if (constraints.length === 0) return [];
  const impossible = constraints.filter(({ unattacked }) => unattacked);
  const exercised = constraints.filter(({ models }) => Object.keys(models).length).length;
  const untried = constraints.filter(({ untried, models }) => untried && !Object.keys(models).length).length;
  const unreached = constraints.length - exercised - impossible.length - untried;
  const counts = [
    `${exercised} of ${constraints.length} constraints were attacked.`,
    unreached > 0 && `${unreached} more can be, with more cases.`,
    untried > 0 && `${untried} are of tools that a run of this size does not attack.`,
    impossible.length > 0 && `${impossible.length} cannot be:`,
  ];
  const reasons = impossible.map(
    (constraint) => `${placeOf(constraint)} ${faultOf(constraint)}: ${constraint.unattacked}`,
  );
  return section("Coverage", [paragraph(counts.filter(Boolean).join(" ")), ...list(atMost(8, reasons))]);
}
