import { groupBy } from "../../../base/group-by.js";
import { memoized } from "../../../base/memoized.js";
import { isIdName, wordsOf } from "../../../base/names.js";
import { isEdit, isLookUp, type Operator } from "../../../domain/world.js";
import { isNumeric, mainType } from "../../../schema/shapes.js";
import { descriptionOf, parametersOf, type Site } from "../../../schema/sites.js";
import { effectsOf } from "../../calls.js";
import type { WorldTool } from "../../world.js";
import { isTextToReplace } from "../meaning.js";
import { isRecordField } from "../record-fields.js";

// What a tool's own parameters are to its record.

const scopeNames = /^(owner|repo|repository|org|organization|namespace|database|workspace|branch|ref|context|region)$/;
export const namesScope = (name: string): boolean => scopeNames.test(wordsOf(name).join(" "));

const steersListing =
  /\b(sort|order|direction|fields|include|expand|format|verbose|count|max|size|filter|select|depth)\b/;
const startsSpan = /^(from|start|since|after|min|earliest)\b|\b(from|start|since|after|min)$/;
const endsSpan = /^(to|end|until|before|max|latest)\b|\b(to|end|until|before|max)$/;

/** A parameter that stands for a field of the tool's record, or for one end of a span of its days. */
export interface FieldParameter {
  site: Site;
  /** There is none for the end of a span. */
  field?: string;
  op?: Operator;
}

/** Any tool may take one, to say which fields its answer is to show. */
const shapesAnswer = /^(opt|return|response|include|select) fields$|^expand$/;

function fieldParameterOf(site: Site, tool: WorldTool): FieldParameter | undefined {
  const { kind, role, moment, text, replaces } = tool.parameter(site.path);
  const words = wordsOf(site.name).join(" ");
  if (role || kind === "query" || kind === "program" || scopeNames.test(words) || site.path === tool.facts.by)
    return undefined;
  if (shapesAnswer.test(words)) return undefined;
  if (!effectsOf(tool).every(isLookUp)) {
    const isContent = effectsOf(tool).includes("create") && /^(message|comment|note|notes|summary)$/.test(words);
    const isField = isContent || replaces || isIdName(site.name) || isRecordField(site.name, descriptionOf(site));
    return isField && !isTextToReplace(site.name) && !/^new (str|string|text)$/.test(words)
      ? { site, field: site.name.replace(/^new_/, "") }
      : undefined;
  }
  const op = startsSpan.test(words) ? ">=" : endsSpan.test(words) ? "<=" : undefined;
  if (op) return moment && "millisecondsEach" in moment.layout === false ? { site, op } : undefined;
  const isScalar = /^(string|integer|number)$/.test(mainType(site.shape) ?? "");
  return isScalar && text !== "regex" && !steersListing.test(words) ? { site, field: site.name } : undefined;
}

/** A tool that only `act`s changes no field that miscall knows of. */
export const fieldParametersOf = memoized((tool: WorldTool): FieldParameter[] => {
  const setsOrFilters = effectsOf(tool).some((effect) => isLookUp(effect) || isEdit(effect) || effect === "create");
  const sites = groupBy(setsOrFilters ? parametersOf(tool) : [], ({ path }) => path).map(([first]) => first);
  return sites.flatMap((site) => fieldParameterOf(site, tool) ?? []);
});

/** The parameter of an action that says how much money it moves. */
export function amountOf(tool: WorldTool): Site | undefined {
  return parametersOf(tool).find(({ name, shape }) => isNumeric(shape) && /^amount/i.test(name));
}
