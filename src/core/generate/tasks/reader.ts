import type { Json, JsonObject } from "../../base/json.js";
import { squash } from "../../base/names.js";
import type { Step } from "../../domain/task.js";
import { allowedValues } from "../../schema/schema.js";
import type { Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { idParametersOf, isAlwaysRequired } from "../../world/draft/links/id-parameters.js";
import { endsInNoun, nounsIn, qualifiersOf, subjectOf } from "../../world/draft/links/subject.js";
import { fieldPathIn } from "../stand-ins/records.js";
import { holderOfFields } from "../stand-ins/task-result.js";
import { toolsAbout } from "./catalog.js";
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

/** The parameter that says which record a tool is about, and the kind of that record. */
function keyOf(tool: Tool, fields: Site[]): { name: string; noun: string[] } | undefined {
  const ids = idParametersOf(tool).filter(({ sort, site }) => sort !== "name" && !fields.includes(site));
  // An optional ID, such as the hash of the version that is replaced, would have to be read too.
  if (fields.length === 1 && ids.some(({ site }) => !isAlwaysRequired(site))) return undefined;
  const id = ids.at(-1);
  if (id) return { name: id.site.name, noun: id.noun };
  const named = parametersOf(tool).find(({ required, name }) => required && /path|key|name$/i.test(name));
  return named && { name: named.name, noun: subjectOf(tool.name).words.slice(0, 1) };
}

function requires(tool: Tool, parameter: string): boolean {
  return parametersOf(tool).some((site) => isAlwaysRequired(site) && squash(site.name) === squash(parameter));
}

/** There is none where no look-up takes the record's key. `fields` are those that the tool replaces. */
export function readerOf(tool: Tool, fields: Site[], setting: TaskSetting): Reader | undefined {
  const key = keyOf(tool, fields);
  if (!key) return undefined;
  const { noun } = key;
  const fieldWords = fields.flatMap(({ name }) => nounsIn(name));

  // `get_issue` is about an issue, and so is `get_issue_labels` where the labels are replaced.
  const isAboutIt = (words: string[]): boolean =>
    endsInNoun(words, noun) || (words.some((word) => noun.includes(word)) && endsInNoun(words, fieldWords.slice(0, 1)));
  const readers = toolsAbout(noun, "reads", setting.tools).filter(({ name }) => isAboutIt(subjectOf(name).words));

  const ownWords = [...noun, ...fieldWords, ...nounsIn(tool.name)];
  const reader = readers.find(
    (other) => requires(other, key.name) && qualifiersOf(subjectOf(other.name).words, ownWords).length === 0,
  );
  if (!reader) return undefined;
  return {
    noun,
    readBy: readers.map(({ name }) => name),
    shown: shownBy(reader, fields, setting),
    lookUp: (asked) => lookUpOf(reader, asked, plainMode(reader)),
  };
}
