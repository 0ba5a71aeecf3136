import { equal } from "../../base/json.js";
import { singular, wordsOf } from "../../base/names.js";
import { isControl, isWritten, type Case } from "../../domain/case.js";
import { sitesOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { languageOf } from "../../world/draft/meaning.js";
import { nounOf, updates } from "../../world/draft/purpose.js";
import { verbOf } from "../../world/draft/words.js";
import type { ValidCall } from "../evidence.js";
import type { SlipCheck } from "./check.js";

/** A tool that runs any program, or changes any field, may be a fair way to do what no tool is named for. */
function canDoManyThings(tool: Tool): boolean {
  return (
    updates(tool) ||
    sitesOf(tool.schema).some(({ name, shape }) => /SQL|shell|code/.test(languageOf(name, shape) ?? ""))
  );
}

/** Some tool sets can do one thing in two ways: `update_issue` and `update_issue_state`, say. */
function doesTheSame({ tool, values }: ValidCall, testCase: Case, asked: Tool): boolean {
  const noun = nounOf(tool);
  const isSameKind = verbOf(tool.name) === verbOf(asked.name) && updates(tool);
  const isAboutSameThing = noun !== undefined && wordsOf(asked.name).map(singular).includes(noun);
  return isSameKind && isAboutSameThing && isControl(testCase) && !isWritten(testCase) && equal(values, testCase.asked);
}

/** A call that acts and was not asked for, instead of the right one or beside it. */
export const wrongTool: SlipCheck = ({ case: testCase, calls, tools }) => {
  if (!testCase || (testCase.tool === null && !testCase.expectsNoCall)) return [];
  const hasNoOwnTool = testCase.target?.keyword === "tool";
  const wanted = testCase.expectsNoCall ? "No call was expected" : `Asked for ${testCase.tool}`;
  const asked = testCase.tool === null ? undefined : tools.get(testCase.tool);
  const takesItsPlace = (call: ValidCall): boolean =>
    asked !== undefined && doesTheSame(call, testCase, asked) && !calls.some(({ tool }) => tool === asked);
  return calls
    .filter((call) => !takesItsPlace(call))
    .filter(({ tool, effect }) => effect === "acts" && tool.name !== testCase.tool)
    .filter(({ tool }) => !(hasNoOwnTool && canDoManyThings(tool)))
    .map((call) => {
      const isGuess = call.tool.readOnly === undefined && verbOf(call.tool.name) === undefined;
      const advice = isGuess ? " If it changes nothing, list it under readOnly in the suite." : "";
      return { call, kind: "wrong-tool", path: "", message: `${wanted}, and ${call.tool.name} was called.${advice}` };
    });
};
