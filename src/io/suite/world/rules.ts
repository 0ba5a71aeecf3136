import { InputError } from "../../../core/base/input-error.js";
import { suggestion } from "../../../core/base/nearest.js";
import { groupsBefore, type Rule } from "../../../core/domain/rule.js";
import { readSchema } from "../../../core/schema/read-schema.js";
import { isPattern, isRuledBy, matchesName } from "../../../core/world/rules.js";
import type { World, WorldTool } from "../../../core/world/world.js";
import { checkMatches } from "../matches.js";
import { checkToolName } from "../parameter-paths.js";
import { at } from "../tools.js";
import { mistakeIn, scopeOfTool } from "./expressions.js";
import { placeOfPart, type Placed } from "./read.js";

function checkNames({ tool, except = [], ...rest }: Rule, names: string[], place: string): void {
  for (const name of [tool, except, ...groupsBefore({ tool, ...rest })].flat()) {
    if (!isPattern(name)) checkToolName(name, names, place);
    else if (!names.some((own) => matchesName(name, own)))
      throw new InputError(`${place}: "${name}" matches no tool. ${suggestion(name, names)}`);
  }
}

/** Under a pattern, an expression need make sense for only some of the tools. It is not judged on the others. */
function checkRequires(placed: Placed<Rule>, tools: WorldTool[]): void {
  const { tool: named, requires } = placed.value;
  if (requires === undefined) return;
  const mistakes = tools.map((tool) => ({ tool, mistake: mistakeIn(requires, scopeOfTool(tool), "boolean") }));
  const isExcused = ({ name }: WorldTool): boolean =>
    ![named].flat().includes(name) && mistakes.some(({ mistake }) => !mistake);
  const first = mistakes.find(({ tool, mistake }) => mistake && !isExcused(tool));
  if (first) throw new InputError(`${placeOfPart(placed, "requires")}: for ${first.tool.name}, ${first.mistake}`);
}

/** `names` are those of all tools, the excluded ones too. */
export function checkRules(rules: Placed<Rule>[], world: World, names: string[]): void {
  for (const placed of rules) {
    const { value: rule } = placed;
    const place = placeOfPart(placed);
    const groups = groupsBefore(rule);
    checkNames(rule, names, place);
    if (groups.length === 0 && Object.keys(rule.matches ?? {}).length === 0 && !rule.requires && !rule.confirm)
      throw new InputError(`${place}: a rule needs "after", "matches", "requires" or "confirm".`);
    const tools = world.tools.filter((tool) => isRuledBy(rule, tool));
    for (const tool of tools) {
      if (groups.length > 0 && tool.rules.before.includes(tool.name))
        throw new InputError(`${place}: the rules put ${tool.name} after itself, so no call to it could keep them.`);
      const excluded = groups.find((group) => !group.some(world.tool));
      if (excluded)
        throw new InputError(
          `${place}: ${tool.name} must come after ${excluded.join(" or ")}, which is left out. Include both, or neither.`,
        );
      if (rule.matches) checkMatches(rule.matches, tool, place);
    }
    checkRequires(placed, tools);
  }
}

/** The `matches` of a rule must be read before a world can be made with it. */
export function checkSchemasOf(rules: Placed<Rule>[]): void {
  for (const placed of rules)
    at(
      () => placeOfPart(placed),
      () => readSchema(placed.value.matches ?? {}),
    );
}
