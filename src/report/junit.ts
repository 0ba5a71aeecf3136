import { XMLBuilder } from "fast-xml-parser";
import { ownValue } from "../core/base/own-value.js";
import { oneLine } from "../core/base/text.js";
import type { FailureGroup } from "../core/domain/results/findings.js";
import type { GateEntry, Summary } from "../core/domain/results/summary.js";
import { describeGate, nameOfGate, verdictOfMiss } from "../core/metrics/verdict.js";
import { command, type Commands } from "./command.js";
import type { Report } from "./report.js";
import { placeOf } from "./text.js";

export interface TestSuite {
  name: string;
  tests: TestCase[];
  /** For a model, the time that its first replies took together. Each of its tests gets an equal share. */
  seconds?: number;
}

export interface TestCase {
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

function evidence({ model, entry, metric, tool }: GateEntry, summary: Summary, commands: Commands): string[] {
  const served = entry
    ? summary.models.filter(({ entries }) => entries.includes(entry)).map((row) => row.model)
    : [model];
  if (metric === "unjudged")
    return summary.unjudged
      .filter((group) => served.includes(group.model))
      .map(({ count, outcome, cause }) => `${count} ${outcome}: ${cause}`);
  if (metric === "controlCalls") return [];
  const countIn = ({ models }: FailureGroup): number =>
    served.reduce((sum, name) => sum + (ownValue(models, name) ?? 0), 0);
  return (metric === "slips" || metric === "expectations" ? summary.slips : summary.failures)
    .filter(
      (group) =>
        countIn(group) > 0 &&
        group.kind === (kindOfMetric[metric] ?? group.kind) &&
        group.tool === (tool ?? group.tool),
    )
    .slice(0, 20)
    .map(
      (group) =>
        `${placeOf(group)}: ${group.kind} (${countIn(group)}). ${group.example.message} ${command(`replay ${group.example.trial}`, commands)}`,
    );
}

function testOf(entry: GateEntry, summary: Summary, commands: Commands): TestCase {
  const name = `${nameOfGate(entry)}${entry.entry ? ", over all its trials" : ""}`;
  if (entry.rate === null) return { name, result: "skipped", message: "not measured" };
  if (entry.tooFew) return { name, result: "skipped", message: `too few trials: ${describeGate(entry)}` };
  if (entry.held) return { name };
  const result = verdictOfMiss(entry) === "fail" ? "failure" : "error";
  return { name, result, message: describeGate(entry), details: evidence(entry, summary, commands) };
}

function suiteOf({ name, tests: cases, seconds = 0 }: TestSuite): object {
  return {
    ...countsOf(name, cases, seconds),
    testcase: cases.map(({ name: own, result, message = "", details = [] }) => ({
      "@_classname": oneLine(name),
      "@_name": oneLine(own),
      "@_time": (seconds / cases.length).toFixed(3),
      ...(result && {
        [result]: { "@_message": oneLine(message, 700), "#text": details.map((line) => oneLine(line, 700)).join("\n") },
      }),
    })),
  };
}

function countsOf(name: string, cases: TestCase[], seconds: number): object {
  const count = (result: TestCase["result"]): number => cases.filter((test) => test.result === result).length;
  return {
    "@_name": oneLine(name),
    "@_tests": cases.length,
    "@_failures": count("failure"),
    "@_errors": count("error"),
    "@_skipped": count("skipped"),
    "@_time": seconds.toFixed(3),
  };
}

export function junitOf(name: string, suites: TestSuite[]): string {
  const seconds = suites.reduce((sum, suite) => sum + (suite.seconds ?? 0), 0);
  const testsuites = {
    ...countsOf(
      name,
      suites.flatMap(({ tests }) => tests),
      seconds,
    ),
    testsuite: suites.map(suiteOf),
  };
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return builder.build({ "?xml": { "@_version": "1.0", "@_encoding": "UTF-8" }, testsuites });
}

/** A test for each threshold of each model, so that the file is red exactly when the verdict is not `pass`. */
export function junit({ summary, commands }: Report): string[] {
  const names = new Set([...summary.models, ...summary.gate].map(({ model }) => model));
  const suites = [...names].map((name): TestSuite => ({
    name,
    tests: summary.gate.filter(({ model }) => model === name).map((entry) => testOf(entry, summary, commands)),
    seconds: (summary.models.find(({ model }) => model === name)?.totalMs ?? 0) / 1000,
  }));
  const others = summary.reasons.filter(({ kind }) => kind !== "threshold");
  const ofRun = others.map(({ kind, verdict, text }, index): TestCase => ({
    name: `${kind} ${index + 1}`,
    result: verdict === "fail" ? "failure" : "error",
    message: text,
  }));
  return [
    junitOf(`miscall ${summary.runId}`, [
      ...suites,
      { name: summary.name, tests: ofRun.length ? ofRun : [{ name: "run" }] },
    ]),
  ];
}
