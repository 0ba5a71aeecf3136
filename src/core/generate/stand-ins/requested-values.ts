import type { Json } from "../../base/json.js";
import { isIdName, lastWordOf, wordSet, wordsOf } from "../../base/names.js";
import { isWithin, leavesOf, nameAt } from "../../base/pointer.js";
import { exactlyAsked, targetsOf, type Request } from "../../domain/case.js";
import { parameterAt } from "../../judge/parameter.js";
import type { Tool } from "../../schema/tools.js";
import { creates, isOwnId, nounOf } from "../../world/draft/purpose.js";
import { verbOf } from "../../world/draft/words.js";

type Entry = [path: string, value: Json];

/** A request's values, by name, sorted by whether a look-up should find them. */
export interface RequestedValues {
  /** The request brings a new thing into being. */
  isNew: boolean;
  /** Those that point at something that must be there already. */
  references: [name: string, value: Json][];
  others: [name: string, value: Json][];
}

const namesOfRecords = wordSet(
  "name title email path file filename number key slug username url owner repo branch namespace",
);
const namesNewState = /^(new|to|dest|destination|target)\b/;
const namesStartingPoint = /^(from|base|parent|source|owner|repo|namespace)\b/;

/** The plain values of a request, with a near miss as what it means, and without those that are forbidden. */
function validValuesOf(testCase: Request): Entry[] {
  return leavesOf(exactlyAsked(testCase)).flatMap(([path, value]): Entry[] => {
    const isForbidden = targetsOf(testCase).some((target) => isWithin(path, target.path));
    const meant = isForbidden ? testCase.notes?.[path]?.means : value;
    return meant === undefined || typeof meant === "object" ? [] : [[path, meant]];
  });
}

/** A careful model that finds a file in the way asks before it writes. So there is none, unless the request allows for one. */
function writesNewFile(asked: Tool, requested: Entry[]): boolean {
  const expectsFile = ([path, value]: Entry): boolean =>
    isIdName(nameAt(path)) || /overwrite|append|replace/i.test(value === true ? path : `${value}`.slice(0, 10));
  return /^(write|save)$/.test(verbOf(asked.name) ?? "") && nounOf(asked) === "file" && !requested.some(expectsFile);
}

export function requestedValuesOf(testCase: Request, asked: Tool | undefined): RequestedValues {
  const requested = validValuesOf(testCase);
  const byName = (entries: Entry[]): [string, Json][] => entries.map(([path, value]) => [nameAt(path), value]);
  if (!asked) return { isNew: false, references: byName(requested), others: [] };
  const isNew = creates(asked) || writesNewFile(asked, requested);
  const hasRequiredKey = requested.some(([path]) => parameterAt(asked, path).isRequired);

  function refersToRecord([path]: Entry, tool: Tool): boolean {
    const name = nameAt(path);
    const words = wordsOf(name).join(" ");
    if (namesNewState.test(words) && !isIdName(name)) return false;
    if (namesStartingPoint.test(words)) return true;
    if (isIdName(name)) return !isNew || !isOwnId({ name, description: "" }, tool);
    // A title or an address beside the key of an update is what the record is to get.
    const isNewValue = isNew || (hasRequiredKey && parameterAt(tool, path).isFieldToUpdate);
    return !isNewValue && namesOfRecords.has(lastWordOf(name));
  }

  const references = requested.filter((entry) => refersToRecord(entry, asked));
  return {
    isNew,
    references: byName(references),
    others: byName(requested.filter((entry) => !references.includes(entry))),
  };
}
