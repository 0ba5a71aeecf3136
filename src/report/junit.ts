import { XMLBuilder } from "fast-xml-parser";
import { oneLine } from "../core/base/text.js";
import type { GateEntry, Summary } from "../core/domain/results/summary.js";
import { describeGate } from "../core/metrics/verdict.js";
import { command, type Commands } from "./command.js";
import type { Report } from "./report.js";
import { placeOf } from "./text.js";

interface TestCase {
  name: string;
  /** A `failure` is a missed threshold. An `error` means that too little could be judged. */
  result?: "failure" | "error" | "skipped";
  message?: string;
  details?: string[];
}

const kindOfMetric: Partial<Record<GateEntry["metric"], string>> = {
  enumEscape: "enum",
  requiredOmission: "required",
  omissionRecovery: "required",
  unknownProperty: "unknown-property",
};

function evidence({ model, metric, tool }: GateEntry, summary: Summary, commands: Commands): string[] {
  if (metric === "unjudged")
    return summary.unjudged
      .filter((group) => group.model === model)
      .map(({ count, outcome, cause }) => `${count} ${outcome}: ${cause}`);
  const groups = metric === "controlCalls" ? [] : metric === "slips" ? summary.slips : summary.failures;
  return groups
    .filter(
      (group) =>
        group.models[model] &&
        group.kind === (kindOfMetric[metric] ?? group.kind) &&
        group.tool === (tool ?? group.tool),
    )
    .slice(0, 20)
    .map(
      (group) =>
        `${placeOf(group)}: ${group.kind} (${group.models[model]}). ${group.example.message} ${command(`replay ${group.example.trial}`, commands)}`,
    );
}

function suiteOf(name: string, cases: TestCase[]): object {
  return {
    ...countsOf(name, cases),
    testcase: cases.map(({ name: own, result, message = "", details = [] }) => ({
      "@_classname": oneLine(name),
      "@_name": oneLine(own),
      ...(result && {
        [result]: { "@_message": oneLine(message, 700), "#text": details.map((line) => oneLine(line, 700)).join("\n") },
      }),
    })),
  };
}

function countsOf(name: string, cases: TestCase[]): object {
  const count = (result: TestCase["result"]): number => cases.filter((test) => test.result === result).length;
  return {
    "@_name": oneLine(name),
    "@_tests": cases.length,
    "@_failures": count("failure"),
    "@_errors": count("error"),
    "@_skipped": count("skipped"),
  };
}

/** A test for each threshold of each model, so that the file is red exactly when the verdict is not `pass`. */
export function junit({ summary, commands }: Report): string[] {
  const suites = summary.models.map(({ model }): [string, TestCase[]] => [
    model,
    summary.gate
      .filter((entry) => entry.model === model)
      .map((entry): TestCase => {
        const name = entry.tool ? `${entry.metric} of ${entry.tool}` : entry.metric;
        if (entry.held) return entry.rate === null ? { name, result: "skipped", message: "not measured" } : { name };
        return {
          name,
          result: entry.metric === "unjudged" ? "error" : "failure",
          message: describeGate(entry),
          details: evidence(entry, summary, commands),
        };
      }),
  ]);
  const others = summary.reasons.filter(({ kind }) => kind !== "threshold");
  const ofRun = others.map(({ kind, verdict, text }, index): TestCase => ({
    name: `${kind} ${index + 1}`,
    result: verdict === "fail" ? "failure" : "error",
    message: text,
  }));
  suites.push([summary.name, ofRun.length ? ofRun : [{ name: "run" }]]);
  const testsuites = {
    ...countsOf(
      `miscall ${summary.runId}`,
      suites.flatMap(([, cases]) => cases),
    ),
    testsuite: suites.map(([name, cases]) => suiteOf(name, cases)),
  };
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return [builder.build({ "?xml": { "@_version": "1.0", "@_encoding": "UTF-8" }, testsuites })];
}
