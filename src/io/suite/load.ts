import { basename, dirname, extname } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import { InputError } from "../../core/base/input-error.js";
import { isObject, type Json } from "../../core/base/json.js";
import { child } from "../../core/base/pointer.js";
import type { Environment } from "../../core/base/secrets.js";
import { metricNames, type ModelEntry, type Suite } from "../../core/domain/suite.js";
import { definitionOf } from "../../core/domain/tool.js";
import { rules } from "../../core/lint/rules/index.js";
import { placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { modelEntries, type ModelOverrides } from "./models.js";
import { nearest, suggestion } from "./nearest.js";
import { failuresFileOf, savedCases } from "./saved-cases.js";
import { at, readSource, relativeTo, selectTools, toolsIn, toolsOfSuite, type SourcedTool } from "./tools.js";
import { wordingsWith } from "./wordings.js";
import { writtenCase } from "./written-cases.js";

export interface Overrides extends ModelOverrides {
  generate?: number;
  seed?: number;
  repeats?: number;
  include?: string[];
  exclude?: string[];
}

export interface LoadedSuite {
  suite: Suite;
  tools: SourcedTool[];
  /** What the suite's paths are relative to. */
  folder: string;
  /** Where `hunt` saves failures. None for a suite that is no file. */
  failuresFile?: string;
  baselineFile?: string;
  /** A model by its ID or label, with its settings from the suite, or at the suite's endpoint. */
  modelNamed(id: string): ModelEntry | undefined;
}

const suiteKeys = [
  "models",
  "endpoint",
  "generate",
  "repeats",
  "cases",
  "wordings",
  "guard",
  "thresholds",
  "minFamilies",
  "baseline",
  "closeObjects",
  "exclude",
  "readOnly",
  "lint",
];

/** A tools file may have `tools` too, beside keys of its own. A logged request has its messages. */
function isSuite(value: Json): boolean {
  if (!isObject(value) || ["messages", "input", "contents"].some((key) => key in value)) return false;
  const namesSource = [value.tools ?? []]
    .flat()
    .some((entry) => typeof entry === "string" || (isObject(entry) && "mcp" in entry));
  if (namesSource) return true;
  if (value.tools === undefined) return ["models", "endpoint", "thresholds"].some((key) => key in value);
  return Object.keys(value).some(
    (key) =>
      ["system", "seed", "include"].includes(key) || (!/^(model|license|links?)$/.test(key) && nearest(key, suiteKeys)),
  );
}

/** Reads a suite or a bare source of tools, by its path, or a suite that is given as a value. */
export async function loadSuite(target: string | object, given: Overrides, env: Environment): Promise<LoadedSuite> {
  const isFile = typeof target === "string" && !/^https?:/.test(target);
  const document: Document =
    typeof target === "string"
      ? await readSource(target, env)
      : { file: "suite", value: JSON.parse(JSON.stringify(target)) as Json, lineOf: () => undefined };
  const folder = isFile ? dirname(target) : ".";
  const written = typeof target !== "string" || isSuite(document.value);
  const file: Partial<SuiteFile> = written
    ? (await import("./validate.js")).validated((await import("./format.js")).suiteFormat, document)
    : {};
  const place = (pointer: string) => (): string => placeIn(document, pointer);

  const found = written ? await toolsOfSuite(document, folder, env) : toolsIn(document);
  const patterns = {
    readOnly: file.readOnly,
    include: given.include ?? file.include,
    exclude: [file.exclude ?? [], given.exclude ?? []].flat(),
  };
  const tools = selectTools(found, patterns, document.file);
  const closeObjects = file.closeObjects ?? true;
  const cases = (file.cases ?? []).map((writtenAs, index) =>
    at(place(child("/cases", index)), () => writtenCase(writtenAs, tools, closeObjects)),
  );
  const twin = cases.findIndex(({ id }, index) => cases.findIndex((other) => other.id === id) !== index);
  if (twin >= 0)
    throw new InputError(
      `${place(child("/cases", twin))()}: this case stands twice. To send cases more than once, set "repeats".`,
    );

  const allOff = Object.fromEntries(metricNames.filter((name) => name !== "unjudged").map((name) => [name, null]));
  const { tools: toolThresholds = {}, minFamilies = file.minFamilies, ...thresholds } = file.thresholds ?? {};
  const names = found.map(({ name }) => name);
  const stranger = Object.keys(toolThresholds).find((name) => !names.includes(name));
  if (stranger)
    throw new InputError(
      `${place("/thresholds/tools")()}: there is no tool "${stranger}". ${suggestion(stranger, names)}`,
    );

  const ruleIds = rules.map(({ id }) => id);
  const oddRule = Object.keys(file.lint ?? {}).find((id) => !ruleIds.includes(id));
  if (oddRule)
    throw new InputError(
      `${place(child("/lint", oddRule))()}: there is no rule "${oddRule}". ${suggestion(oddRule, ruleIds)}`,
    );

  const failuresFile = isFile ? failuresFileOf(target) : undefined;
  const saved = await savedCases(failuresFile, tools, closeObjects);
  const suite: Suite = {
    name: file.name ?? basename(document.file, extname(document.file)),
    tools: tools.map(definitionOf),
    system: file.system,
    closeObjects,
    models: at(place(file.endpoint ? "/endpoint" : "/models"), () => modelEntries(file, given, folder)),
    generate: given.generate ?? file.generate ?? 500,
    seed: given.seed ?? file.seed ?? 1,
    repeats: given.repeats ?? file.repeats ?? 1,
    wordings: at(place("/wordings"), () => wordingsWith(file.wordings)),
    cases: [...saved.cases, ...cases],
    staleSaved: saved.stale,
    thresholds: file.thresholds === null ? allOff : thresholds,
    toolThresholds,
    minFamilies: minFamilies ?? 1,
    guard: at(place("/guard"), () => guardOf(file.guard)),
    lint: file.lint ?? {},
  };
  const modelNamed = (id: string): ModelEntry | undefined => modelEntries(file, { ...given, models: [id] }, folder)[0];
  return {
    suite,
    tools,
    modelNamed,
    folder,
    failuresFile,
    baselineFile: file.baseline && relativeTo(folder, file.baseline),
  };
}

function guardOf(guard: SuiteFile["guard"]): Suite["guard"] {
  if (guard === undefined) return undefined;
  const { module, command, timeout } = typeof guard === "string" ? { module: guard } : guard;
  if (module && !command) return { module, timeout };
  if (module || !command) throw new InputError('"guard" has either a "module" or a "command".');
  return { command: typeof command === "string" ? parseArgsStringToArgv(command) : command, timeout };
}
