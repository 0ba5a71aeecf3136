import { saysWhatItAsks } from "../../domain/case.js";
import { updates } from "../../prose/effects.js";
import { languageOf } from "../../prose/meaning.js";
import { verbOf } from "../../prose/words.js";
import { sitesOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import type { SlipCheck } from "./check.js";

/** A tool that runs any program, or changes any field, may be a fair way to do what no tool is named for. */
function canDoManyThings(tool: Tool): boolean {
  return (
    updates(tool) ||
    sitesOf(tool.schema).some(({ name, shape }) => /SQL|shell|code/.test(languageOf(name, shape) ?? ""))
  );
}

/** A call that acts and was not asked for, instead of the right one or beside it. */
export const wrongTool: SlipCheck = ({ case: testCase, calls }) => {
  if (!testCase || !saysWhatItAsks(testCase)) return [];
  const hasNoOwnTool = testCase.target?.keyword === "tool";
  const wanted = testCase.expectsNoCall ? "No call was expected" : `Asked for ${testCase.tool}`;
  return calls
    .filter(({ tool, effect }) => effect === "acts" && tool.name !== testCase.tool)
    .filter(({ tool }) => !(hasNoOwnTool && canDoManyThings(tool)))
    .map((call) => {
      const isGuess = call.tool.readOnly === undefined && verbOf(call.tool.name) === undefined;
      const advice = isGuess ? " If it changes nothing, list it under readOnly in the suite." : "";
      return { call, kind: "wrong-tool", path: "", message: `${wanted}, and ${call.tool.name} was called.${advice}` };
    });
};
