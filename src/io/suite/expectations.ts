import { InputError } from "../../core/base/input-error.js";
import type { JsonObject } from "../../core/base/json.js";
import { suggestion } from "../../core/base/nearest.js";
import { anyIndex } from "../../core/base/pointer.js";
import type { Case, Expectation } from "../../core/domain/case.js";
import type { PlanJudge } from "../../core/generate/plan-judge.js";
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
function checkSense({ tool, arguments: values, matches, calls, never = [], without }: WrittenExpectation): void {
  const [choice, forbidden] = [[tool ?? []].flat(), [never].flat()];
  if (!tool && (values ?? matches)) throw new InputError('"arguments" and "matches" need a "tool".');
  if (!tool && calls === undefined && forbidden.length === 0 && !without)
    throw new InputError('"expect" needs a "tool", "calls", "never" or "without".');
  if (tool && calls === 0) throw new InputError('to expect no call to a tool, list it under "never".');
  const both = choice.find((name) => forbidden.includes(name));
  if (both) throw new InputError(`the case expects ${both}, and has it under "never".`);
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

/** What the case at this pointer expects, checked against the tools. */
export function expectationOf(
  expect: WrittenCase["expect"],
  pointer: string,
  { document, tools, names, judge }: Expecting,
): Expected {
  if (typeof expect !== "object") return { tool: null, asked: null, ...(expect && { expectsNoCall: true }) };
  const place = placeIn(document, pointer);
  const { arguments: asked, matches, calls, without } = expect;
  const [choice, never] = [[expect.tool ?? []].flat(), [expect.never ?? []].flat()];
  const notes = bigIntegersAt(document, `${pointer}/expect/arguments`).map(
    ([path, digits]) => [path, { digits }] as const,
  );

  at(
    () => place,
    () => checkSense(expect),
  );
  for (const name of never) checkToolName(name, names, place);
  if (without?.kind === "rule" && tools.some(({ name, rules }) => name === without.tool && rules.all.length === 0))
    throw new InputError(
      `${place}: the case is about a rule of ${without.tool}, and the suite has none. Add the rule, or delete the case.`,
    );
  for (const name of choice) {
    const tool = tools.find((own) => own.name === name);
    if (!tool)
      throw new InputError(
        `${place}: the case expects the tool "${name}". ${suggestion(
          name,
          tools.map((own) => own.name),
        )}`,
      );
    at(
      () => place,
      () => checkArguments(name, asked ?? {}, notes.length > 0, judge),
    );
    if (matches) checkMatches(matches, tool, place);
    const needed = never.find((other) => tools.find((own) => own.name === other)?.rules.before.includes(name));
    if (needed)
      throw new InputError(`${place}: a rule puts ${needed} before ${name}, and the case has it under "never".`);
  }

  const further: Expectation = {
    ...(choice.length > 1 && { choice }),
    ...(matches && { matches }),
    ...(calls !== undefined && { calls }),
    ...(never.length > 0 && { never }),
    ...(without && { without: { ...without, path: anyIndex(without.path ?? "") } }),
  };
  return {
    tool: choice[0] ?? null,
    asked: asked ?? null,
    ...(notes.length > 0 && { notes: Object.fromEntries(notes) }),
    ...(Object.keys(further).length > 0 && { expect: further }),
  };
}
