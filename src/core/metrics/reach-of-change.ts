import { equal, isObject, type Json } from "../base/json.js";
import type { RunOutline } from "../domain/baseline.js";
import { oldNameOf, toolToday, type Rename } from "../domain/rename.js";
import type { Suite } from "../domain/suite.js";
import { definitionOf } from "../domain/tool.js";
import { modelSettingsOf, settingsOf } from "./snapshot.js";

// Which cases a change since the baseline can bear on. What is not known to be the same counts as changed.

/** By their present names. A tool differs in anything that is written in it, whether or not a validator would care. */
export function changedToolsOf(before: RunOutline, suite: Suite, renames: Rename[]): string[] {
  const texts = new Map(
    before.tools.map((tool) => [toolToday(renames, tool.name), JSON.stringify(definitionOf(tool))]),
  );
  return suite.tools
    .filter((tool) => texts.get(tool.name) !== JSON.stringify(definitionOf(tool)))
    .map(({ name }) => name);
}

/** Every case is a choice among all the tools: a new one may draw its call, and one that is gone may have been its way. */
function changesOfCatalog(before: RunOutline, suite: Suite, renames: Rename[]): string[] {
  const [then, now] = [before.tools.map(({ name }) => toolToday(renames, name)), suite.tools.map(({ name }) => name)];
  const changes = [
    ...now.filter((name) => !then.includes(name)).map((name) => `the tool ${name} is new`),
    ...then.filter((name) => !now.includes(name)).map((name) => `the tool ${name} is gone`),
  ];
  return changes.length > 0 || equal(then, now) ? changes : ["the tools are in another order"];
}

/** These speak of tools by name, so they must follow a rename. No model reads them. */
const declarations = ["world", "rules", "values", "links"];

/** Whether two declarations are the same but for the renames. Records are data that a model is shown. */
function differOnlyInNames(then: Json, now: Json, renames: Rename[]): boolean {
  if (typeof then === "string" && typeof now === "string") {
    const [oldWords, newWords] = [then.split(/([\w-]+)/), now.split(/([\w-]+)/)];
    const isSame = (word: string, index: number): boolean =>
      word === newWords[index] || renames.some((own) => oldNameOf(own) === word && own.to === newWords[index]);
    return oldWords.length === newWords.length && oldWords.every(isSame);
  }
  if (Array.isArray(then) && Array.isArray(now))
    return (
      then.length === now.length && then.every((item, index) => differOnlyInNames(item, now[index] ?? null, renames))
    );
  if (!isObject(then) || !isObject(now)) return then === now;
  return equal(then.records, now.records) && differOnlyInNames(Object.entries(then), Object.entries(now), renames);
}

function changesOfSettings({ settings }: RunOutline, suite: Suite, renames: Rename[]): string[] {
  return Object.entries(settingsOf(suite)).flatMap(([key, now]) => {
    const then = settings[key] ?? null;
    const isSame = equal(then, now) || (declarations.includes(key) && differOnlyInNames(then, now, renames));
    return isSame ? [] : [`the suite's "${key}" has changed`];
  });
}

function changesOfModels({ models }: RunOutline, suite: Suite): string[] {
  return suite.models.flatMap((entry) => {
    const earlier = models.find(({ name }) => name === entry.name);
    if (!earlier) return [`the model ${entry.name} is new`];
    return equal(earlier.settings, modelSettingsOf(entry)) ? [] : [`the settings of ${entry.name} have changed`];
  });
}

/** The user's own code, of which a baseline holds no copy. */
function unseenParts({ models, results, backend }: Suite): string[] {
  return [
    ...models.filter(({ agent }) => agent).map(({ name }) => `the code of the agent ${name} may have changed`),
    ...(results && "module" in results ? ["the code of the results module may have changed"] : []),
    ...(backend ? ["the code of the backend may have changed"] : []),
  ];
}

/** The changes that bear on every case, each as a clause. */
export function changesForAll(before: RunOutline, suite: Suite, renames: Rename[]): string[] {
  return [
    ...changesOfSettings(before, suite, renames),
    ...changesOfModels(before, suite),
    ...changesOfCatalog(before, suite, renames),
    ...unseenParts(suite),
    ...(before.firstRepliesOnly ? ["the baseline has only first replies"] : []),
  ];
}
