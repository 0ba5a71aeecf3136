import { squash } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { isNumeric, mainType } from "../../schema/shapes.js";
import { descriptionOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { namesOf } from "../../world/draft/described-as.js";
import { updates } from "../../world/draft/purpose.js";
import { isRecordField } from "../../world/draft/record-fields.js";
import { sentencesOf } from "../../world/draft/words.js";
import { atProperties, isTopLevel, type LintRule } from "../rule.js";

const hintOfDefault = /default|omit|left out|not (provided|specified|set|given)|unless|required/i;

/** A tool cannot work without a value for one of these, so it has one. A filter or an ID that is left out is plainly off. */
const sizes = /\b(limit|per page|page size|max \w+|top k|count|timeout|depth|width|height|quality|radius)$/;
const ways =
  /\b(sort( by| field| order)?|order( by)?|direction|method|mode|format|units?|strategy|encoding|visibility)$/;

/** In an update, what is left out stays as it is. */
function isSettingWithoutDefault(site: Site, tool: Tool): boolean {
  const { name, shape } = site;
  if (!isTopLevel(site) || shape.default !== undefined || updates(tool)) return false;
  const settings = allowedValues(shape) ? ways : isNumeric(shape) ? sizes : undefined;
  const isFilter = /filter|only/i.test(descriptionOf(site));
  return !isFilter && namesOf(name, shape.description).some((words) => settings?.test(words));
}

/** A default of null says neither on nor off. An update's switch has a default only where it steers the call. */
function isSwitchWithoutDefault(site: Site, tool: Tool): boolean {
  const { name, shape } = site;
  if (mainType(shape) !== "boolean" || (shape.default ?? null) !== null) return false;
  const description = descriptionOf(site);
  if (allowedValues(shape)?.length === 1 || /filter/i.test(description)) return false;
  return !updates(tool) || !isRecordField(name, description);
}

function isDefaultInProse(site: Site, tool: Tool): boolean {
  const isStatedByTool = sentencesOf(tool.description ?? "").some(
    (sentence) => /default/i.test(sentence) && squash(sentence).includes(squash(site.name)),
  );
  return isStatedByTool || hintOfDefault.test(descriptionOf(site));
}

export const unstatedDefault: LintRule = {
  id: "unstated-default",
  summary: "An optional setting or switch does not say what applies without it.",
  severity: "note",
  explains: ["type", "invented", "added"],
  check: atProperties((site, tool) => {
    if (site.required) return false;
    const lacksDefault = isSettingWithoutDefault(site, tool) || isSwitchWithoutDefault(site, tool);
    if (!lacksDefault || isDefaultInProse(site, tool)) return false;
    return {
      reason: "Nothing says what leaving it out means, so models fill it in.",
      change: 'Add "default", or say in the description what happens without it.',
    };
  }),
};
