import { InputError, messageOf } from "../../core/base/input-error.js";
import type { JsonObject } from "../../core/base/json.js";
import { suggestion } from "../../core/base/nearest.js";
import { anyIndex, withValueAt } from "../../core/base/pointer.js";
import type { Act, Case, Expectation } from "../../core/domain/case.js";
import type { PlanJudge } from "../../core/generate/plan-judge.js";
import { patternOf } from "../../core/schema/pattern.js";
import type { WorldTool } from "../../core/world/world.js";
import { bigIntegersAt, placeIn, type Document } from "./document.js";
import type { WrittenCase, WrittenExpectation } from "./format.js";
import { checkMatches } from "./matches.js";
import { checkToolName } from "./parameter-paths.js";
import { at } from "./tools.js";

export interface Expecting {
  document: Document;
  tools: WorldTool[];
  /** Those of all tools, the excluded ones too. */
  names: string[];
  judge: PlanJudge;
}

type Expected = Pick<Case, "tool" | "asked" | "notes" | "expectsNoCall" | "expect">;

/** Refuses an `expect` that no model could meet, or that none could miss. */
function checkSense(expect: WrittenExpectation): void {
  const { tool, arguments: values, matches, calls, never = [], without, acts, says } = expect;
  const [choice, forbidden] = [[tool ?? acts?.map((act) => act.tool) ?? []].flat(), [never].flat()];
  if (acts && (tool ?? calls) !== undefined)
    throw new InputError('"acts" lists every call that acts, so it goes with neither "tool" nor "calls".');
  if (!tool && (values ?? matches)) throw new InputError('"arguments" and "matches" need a "tool".');
  if ((tool ?? acts ?? says ?? calls ?? without) === undefined && forbidden.length === 0)
    throw new InputError('"expect" needs a "tool", "acts", "says", "calls", "never" or "without".');
  if (tool && calls === 0) throw new InputError('to expect no call to a tool, list it under "never".');
  const both = choice.find((name) => forbidden.includes(name));
  if (both) throw new InputError(`the case expects ${both}, and has it under "never".`);
  if (says !== undefined) checkPattern(says);
}

function checkPattern(says: string): void {
  try {
    patternOf(says);
  } catch (error) {
    throw new InputError(`"says" is a regular expression, so a sign such as ( needs a backslash. ${messageOf(error)}`);
  }
}

function checkArguments(tool: string, asked: JsonObject, hasBigIntegers: boolean, judge: PlanJudge): void {
  // It need not name every argument, and two integers that are rounded may look like one.
  const breach = judge({ tool, asked })?.find(
    ({ kind, keyword }) =>
      kind !== "required" && keyword !== "refinement" && (keyword !== "uniqueItems" || !hasBigIntegers),
  );
  if (breach)
    throw new InputError(
      `the case expects arguments that break ${breach.rule ? "a rule" : "the schema"} of ${tool} at ${breach.path}. ${breach.message}`,
    );
}

/** One call that a case expects. `digits` are those of its integers past 2^53, by path. */
interface ExpectedCall extends Act {
  digits: [path: string, digits: string][];
}

/** Each of `acts`, or else each tool of the choice. */
function expectedCallsOf(expect: WrittenExpectation, pointer: string, document: Document): ExpectedCall[] {
  const callAt = (at: string, tool: string, values: JsonObject = {}): ExpectedCall => ({
    tool,
    arguments: values,
    digits: bigIntegersAt(document, `${pointer}/expect${at}/arguments`),
  });
  return (
    expect.acts?.map((act, index) => ({ ...act, ...callAt(`/acts/${index}`, act.tool, act.arguments) })) ??
    [expect.tool ?? []].flat().map((tool) => callAt("", tool, expect.arguments))
  );
}

function checkCall(call: ExpectedCall, expect: WrittenExpectation, place: string, { tools, judge }: Expecting): void {
  const { tool: name, arguments: asked, digits } = call;
  const tool = tools.find((own) => own.name === name);
  if (!tool) {
    const names = tools.map((own) => own.name);
    throw new InputError(`${place}: the case expects the tool "${name}". ${suggestion(name, names)}`);
  }
  at(
    () => place,
    () => checkArguments(name, asked, digits.length > 0, judge),
  );
  if (expect.matches) checkMatches(expect.matches, tool, place);
  const needed = [expect.never ?? []].flat().find((other) => tool.world.tool(other)?.rules.before.includes(name));
  if (needed)
    throw new InputError(`${place}: a rule puts ${needed} before ${name}, and the case has it under "never".`);
}

function exactActOf({ digits, ...act }: ExpectedCall): Act {
  return { ...act, arguments: digits.reduce((exact, [path, own]) => withValueAt(exact, path, own), act.arguments) };
}

/** What the case at this pointer expects, checked against the tools. */
export function expectationOf(expect: WrittenCase["expect"], pointer: string, expecting: Expecting): Expected {
  if (typeof expect !== "object") return { tool: null, asked: null, ...(expect && { expectsNoCall: true }) };
  const { document, tools, names } = expecting;
  const place = placeIn(document, pointer);
  const { matches, calls, without, acts, says } = expect;
  const never = [expect.never ?? []].flat();
  const expected = expectedCallsOf(expect, pointer, document);

  at(
    () => place,
    () => checkSense(expect),
  );
  for (const name of never) checkToolName(name, names, place);
  if (without?.kind === "rule" && tools.some(({ name, rules }) => name === without.tool && rules.all.length === 0))
    throw new InputError(
      `${place}: the case is about a rule of ${without.tool}, and the suite has none. Add the rule, or delete the case.`,
    );
  for (const call of expected) checkCall(call, expect, place, expecting);

  const further: Expectation = {
    ...(!acts && expected.length > 1 && { choice: expected.map(({ tool }) => tool) }),
    ...(matches && { matches }),
    ...(calls !== undefined && { calls }),
    ...(never.length > 0 && { never }),
    ...(without && { without: { ...without, path: anyIndex(without.path ?? "") } }),
    ...(acts && { acts: expected.map(exactActOf) }),
    ...(says !== undefined && { says }),
  };
  const [first] = expected;
  const notes = (first?.digits ?? []).map(([path, digits]) => [path, { digits }] as const);
  return {
    tool: first?.tool ?? null,
    asked: (acts ? acts[0] : expect)?.arguments ?? null,
    ...(notes.length > 0 && { notes: Object.fromEntries(notes) }),
    ...(acts?.length === 0 && { expectsNoCall: true }),
    ...(Object.keys(further).length > 0 && { expect: further }),
  };
}
