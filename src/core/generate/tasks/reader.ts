import type { Json, JsonObject } from "../../base/json.js";
import type { Step } from "../../domain/task.js";
import { effectOfTool } from "../../prose/effects.js";
import { idParametersOf, isAlwaysRequired } from "../../prose/links/id-parameters.js";
import { endsInNoun, nounsIn, qualifiersOf, subjectOf } from "../../prose/links/subject.js";
import { squash } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import type { Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { fieldPathIn } from "../stand-ins/records.js";
import { holderOfFields } from "../stand-ins/task-result.js";
import { lookUpOf, parametersOf } from "./look-up.js";
import { sampleResultOf, type TaskSetting } from "./strategy.js";

/** How the record that a tool replaces is read first. */
export interface Reader {
  noun: string[];
  /** Every look-up that is about such records. A careful model may take any of them. */
  readBy: string[];
  /** The tool's parameters that the result shows. */
  shown: Site[];
  lookUp(asked: JsonObject): Step;
}

/** `method: "get"`, where a look-up has to be told what to do. */
function plainMode(reader: Tool): [string, Json][] {
  return parametersOf(reader).flatMap(({ path, required, shape }): [string, Json][] => {
    const mode = required && allowedValues(shape)?.find((value) => value === "get" || value === "read");
    return mode ? [[path, mode]] : [];
  });
}

function shownBy(reader: Tool, fields: Site[], setting: TaskSetting): Site[] {
  const sample = sampleResultOf(reader, setting);
  if (sample === undefined) return fields;
  const held = holderOfFields(
    sample,
    fields.map(({ name }) => name),
    reader,
  );
  return fields.filter(({ name }) => held && (!reader.outputSchema || fieldPathIn(held.record, name)));
}

/** There is none where no look-up takes what says which record the tool is about. `fields` are those that it replaces. */
export function readerOf(tool: Tool, fields: Site[], setting: TaskSetting): Reader | undefined {
  const ids = idParametersOf(tool).filter(({ sort, site }) => sort !== "name" && !fields.includes(site));
  // An optional ID, such as the hash of the version that is replaced, would have to be read too.
  if (ids.some(({ site }) => !isAlwaysRequired(site) && fields.length === 1)) return undefined;
  const noun = ids.at(-1)?.noun ?? subjectOf(tool.name).words.slice(0, 1);
  const fieldWords = fields.flatMap(({ name }) => nounsIn(name));
  const isAboutIt = ({ name }: Tool): boolean => {
    const { words } = subjectOf(name);
    return (
      endsInNoun(words, noun) ||
      (words.some((word) => noun.includes(word)) && endsInNoun(words, fieldWords.slice(0, 1)))
    );
  };
  const readers = setting.tools.filter((other) => effectOfTool(other) === "reads" && isAboutIt(other));

  const names = (own: Tool): string[] =>
    parametersOf(own)
      .filter(isAlwaysRequired)
      .map(({ name }) => squash(name));
  const key = squash(
    ids.at(-1)?.site.name ??
      parametersOf(tool).find((site) => site.required && /path|key|name$/i.test(site.name))?.name ??
      "",
  );
  const takesOne = (other: Tool): boolean =>
    names(other).includes(key) &&
    qualifiersOf(subjectOf(other.name).words, [...noun, ...fieldWords, ...nounsIn(tool.name)]).length === 0;
  const reader = readers.find(takesOne);
  if (!reader) return undefined;
  return {
    noun,
    readBy: readers.map(({ name }) => name),
    shown: shownBy(reader, fields, setting),
    lookUp: (asked) => lookUpOf(reader, asked, plainMode(reader)),
  };
}
