import { InputError } from "../../core/base/input-error.js";
import { child } from "../../core/base/pointer.js";
import type { Rule } from "../../core/domain/rule.js";
import { prerequisitesOf } from "../../core/schema/rules.js";
import type { Tool } from "../../core/schema/tools.js";
import { placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { checkMatches } from "./matches.js";
import { checkToolName } from "./parameter-paths.js";

/** A suite's `rules`, checked. Those of an excluded tool are left out. `names` are those of all tools. */
export function rulesOf(
  { rules: written }: Partial<SuiteFile>,
  tools: Tool[],
  names: string[],
  document: Document,
): Rule[] | undefined {
  if (!written?.length) return undefined;
  const all = written.map(({ tool, after = [], matches }): Rule => ({ tool, after: [after].flat(), matches }));
  return all.filter(({ tool: name, after, matches }, index) => {
    const place = placeIn(document, child("/rules", index));
    for (const named of [name, ...after]) checkToolName(named, names, place);
    if (after.length === 0 && Object.keys(matches ?? {}).length === 0)
      throw new InputError(`${place}: a rule needs "after" or "matches".`);
    if (prerequisitesOf(name, all).includes(name))
      throw new InputError(`${place}: the rules put ${name} after itself, so no call to it could keep them.`);
    const tool = tools.find((own) => own.name === name);
    if (!tool) return false;
    const excluded = after.find((earlier) => !tools.some((own) => own.name === earlier));
    if (excluded)
      throw new InputError(
        `${place}: ${name} must come after ${excluded}, which is left out. Include both, or neither.`,
      );
    if (matches) checkMatches(matches, tool, place);
    return true;
  });
}
