import { distinct } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { child } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import { isEdit } from "../domain/world.js";
import { parametersOf } from "../schema/sites.js";
import { effectOf, isIdentityCheck, ownReferencesOf, referencesOf } from "../world/calls.js";
import type { WorldTool } from "../world/world.js";

// Plans that keep to the schema, and that a careful model could not be held to.

/** The records whose IDs a tool requires at two places, as an exchange does. */
const recordsTakenTwice = memoized((tool: WorldTool): string[] => {
  const { parameters } = tool.binding();
  const refs = parametersOf(tool)
    .filter((site) => site.required)
    .flatMap(({ path }) => (parameters[path] ?? parameters[child(path, "*")])?.ref ?? []);
  return refs.filter((ref, index) => refs.indexOf(ref) < index);
});

/** Nobody exchanges an item for itself. */
function namesOneRowTwice({ asked }: Plan, tool: WorldTool): boolean {
  const records = recordsTakenTwice(tool);
  if (records.length === 0) return false;
  const ids = referencesOf({ tool, values: asked }).filter(({ ref }) => records.includes(ref));
  return distinct(ids.map(({ ref, value }) => [ref, value])).length < ids.length;
}

/** A user is one person, is handed over once, and wants one value in a field of a row. */
function asksTwiceForOne({ asked, further = [], user }: Plan, tool: WorldTool): boolean {
  if (further.length === 0) return false;
  const effect = effectOf({ tool, values: asked });
  if (effect === "hand-over" || (user !== undefined && isIdentityCheck(tool))) return true;
  if (!isEdit(effect) || tool.facts.again === "adds" || tool.binding().computes) return false;
  const rows = [asked, ...further].map((values) => ownReferencesOf({ tool, values }).map(({ value }) => value));
  return rows.every((ids) => ids.length > 0) && distinct(rows).length < rows.length;
}

/** What a call is to do is not withheld where its other values tell: only a new issue has a project and a type. */
function givesAwayItsMode({ asked, target }: Plan, tool: WorldTool): boolean {
  if (target?.keyword !== "required" || target.path !== tool.facts.by) return false;
  const { modes } = tool.members(tool.schema, "");
  const fitting = modes.filter(({ excludes }) => !excludes.some((key) => Object.hasOwn(asked, key)));
  return fitting.length === 1;
}

export function isSenseless(plan: Plan, tool: WorldTool): boolean {
  return [namesOneRowTwice, asksTwiceForOne, givesAwayItsMode].some((isSo) => isSo(plan, tool));
}
