import { equal, type Json } from "../../core/base/json.js";
import { valuesMatching } from "../../core/base/pointer.js";
import { isWritten, type Case } from "../../core/domain/case.js";
import { suiteChanges, type Suite } from "../../core/domain/suite.js";
import { definitionOf, type ToolDefinition } from "../../core/domain/tool.js";
import { converted } from "../../core/generate/convert.js";
import { planJudge } from "../../core/generate/plan-judge.js";
import { reused } from "../../core/generate/reuse.js";
import { hasExpectation } from "../../core/metrics/expectation.js";
import { readTool, type Tool } from "../../core/schema/tools.js";
import { worldOf } from "../../core/world/describe.js";
import type { World } from "../../core/world/world.js";

/** A suite with its tools read. */
export interface Setting {
  suite: Suite;
  tools: Tool[];
}

/** All that a model sees of a tool. */
const asSent = ({ name, description = "", parameters }: ToolDefinition): Json => ({ name, description, parameters });

/** A model answers only for the schema that it was sent. What the suite says about a tool besides is today's. */
function toolsToJudgeBy(then: Suite, today: Setting): Tool[] {
  const byName = new Map(today.tools.map((tool) => [tool.name, tool]));
  return then.tools.map((sent) => {
    const present = byName.get(sent.name);
    if (!present) return readTool(sent);
    return equal(asSent(sent), asSent(present)) ? present : readTool({ ...sent, readOnly: present.readOnly });
  });
}

const sentKeys: (keyof Suite)[] = [
  ...(["name", "system", "generate", "mix", "levels", "values", "links", "seed", "repeats", "wordings"] as const),
  ...(["results", "backend", "confirm", "maxTurns"] as const),
];

/** Today's suite, but for all that decided what the models were sent. */
export function settingToJudgeBy(then: Suite, today: Setting): Setting {
  const tools = toolsToJudgeBy(then, today);
  const models = then.models.map((sent) => {
    const present = today.suite.models.find(({ name }) => name === sent.name);
    return present ? { ...sent, thresholds: present.thresholds, family: present.family } : sent;
  });
  const sent = Object.fromEntries(sentKeys.map((key) => [key, then[key]]));
  return { suite: { ...today.suite, ...sent, tools: tools.map(definitionOf), models }, tools };
}

/** Flags often set these, so a suite that differs from its run in them has not changed. */
const setByFlags = ["name", "models", "generate", "mix", "levels", "seed", "repeats"];

/** The parts of today's suite that only a new run can test. */
export function keysNotApplied(then: Suite, used: Suite, today: Suite): string[] {
  const sentTools = new Set(then.tools.map(({ name }) => name));
  const comparable = { ...today, tools: today.tools.filter(({ name }) => sentTools.has(name)) };
  const sentCases = new Set(then.cases.map(({ id }) => id));
  return [
    ...suiteChanges(used, comparable, { withHosts: false }).filter((key) => !setByFlags.includes(key)),
    ...(today.cases.some((testCase) => isWritten(testCase) && !sentCases.has(testCase.id)) ? ["cases"] : []),
  ];
}

/** A value that the world now has as one of its own was not made up blindly. */
function settled({ blind, ...testCase }: Case, world: World): Case {
  const isDeclared = (path: string): boolean =>
    valuesMatching(testCase.asked, path).every(([, value]) =>
      world
        .tool(testCase.tool ?? "")
        ?.declaredValues(path)
        ?.includes(value),
    );
  const left = blind?.filter((path) => !isDeclared(path));
  return left?.length ? { ...testCase, blind: left } : testCase;
}

/** Returns the function that gives a stored case with what it expects today, or why it no longer applies. */
export function caseUpdater(then: Suite, { suite, tools }: Setting): (stored: Case) => Case | { reason: string } {
  const written = new Map(suite.cases.filter(isWritten).map((testCase) => [testCase.id, testCase]));
  const world = worldOf(tools, suite);
  const judge = planJudge(world.tools, suite);
  // A new rule may forbid what a control asks, and a lifted one allow what an attack asks.
  const allowsOtherwise = suiteChanges(then, suite, { withHosts: false }).some((key) =>
    /^(rules|closeObjects)$/.test(key),
  );
  return (stored) => {
    if (!isWritten(stored))
      return allowsOtherwise ? reused(stored, world, judge) : settled(converted(stored, world), world);
    const present = written.get(stored.id);
    if (present) return { ...present, messages: stored.messages, rows: stored.rows, onBackend: stored.onBackend };
    return hasExpectation(stored) ? { reason: "the suite no longer has that written case" } : stored;
  };
}
