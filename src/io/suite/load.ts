import { basename, dirname, extname, resolve } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import { InputError } from "../../core/base/input-error.js";
import { child } from "../../core/base/pointer.js";
import type { Environment } from "../../core/base/secrets.js";
import type { GeneratedKind, Results } from "../../core/domain/case.js";
import { defaultMix, type ModelEntry, type Suite } from "../../core/domain/suite.js";
import { definitionOf } from "../../core/domain/tool.js";
import { rules } from "../../core/lint/rules/index.js";
import { documentOf, placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { gateSettingsOf, withoutBlankThresholds } from "./gate-settings.js";
import { isSuite } from "./is-suite.js";
import { writtenLinks } from "./links.js";
import { modelEntries, type ModelOverrides } from "./models.js";
import { suggestion } from "./nearest.js";
import { resultsAt } from "./results.js";
import { failuresFileOf, savedCases } from "./saved-cases.js";
import { at, readSource, relativeTo, selectTools, toolsIn, toolsOfSuite, type SourcedTool } from "./tools.js";
import { withSuiteValues } from "./values.js";
import { wordingsWith } from "./wordings.js";
import { writtenCases } from "./written-cases.js";

export interface Overrides extends ModelOverrides {
  generate?: number;
  only?: GeneratedKind[];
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

/** The keys of a suite, checked. The libraries that check them are slow to load, and a bare tools file needs none. */
async function keysOfSuite(document: Document): Promise<SuiteFile> {
  const [{ validated }, { suiteFormat }] = await Promise.all([import("./validate.js"), import("./format.js")]);
  return validated(suiteFormat, withoutBlankThresholds(document));
}

function lintSettingsOf({ lint = {} }: Partial<SuiteFile>, document: Document): Suite["lint"] {
  const ids = rules.map(({ id }) => id);
  const unknown = Object.keys(lint).find((id) => !ids.includes(id));
  if (unknown === undefined) return lint;
  throw new InputError(
    `${placeIn(document, child("/lint", unknown))}: there is no rule "${unknown}". ${suggestion(unknown, ids)}`,
  );
}

/** Reads a suite or a bare source of tools, by its path, or a suite that is given as a value. */
export async function loadSuite(target: string | object, given: Overrides, env: Environment): Promise<LoadedSuite> {
  const isFile = typeof target === "string" && !/^https?:/.test(target);
  const document = typeof target === "string" ? await readSource(target, env) : documentOf(target);
  const folder = isFile ? dirname(target) : ".";
  const isWholeSuite = typeof target !== "string" || isSuite(document.value);
  const file: Partial<SuiteFile> = isWholeSuite ? await keysOfSuite(document) : {};
  const place = (pointer: string) => (): string => placeIn(document, pointer);

  const found = isWholeSuite ? await toolsOfSuite(document, folder, env) : toolsIn(document);
  const names = found.map(({ name }) => name);
  const patterns = {
    readOnly: file.readOnly,
    include: given.include ?? file.include,
    exclude: [file.exclude ?? [], given.exclude ?? []].flat(),
  };
  const tools = withSuiteValues(selectTools(found, patterns, document.file), file, names, document);
  const values = tools.flatMap(({ name, values: own }) => (own ? [[name, own] as const] : []));
  const closeObjects = file.closeObjects ?? true;
  const resultsOf = (pointer: string): Results | undefined => resultsAt(document, `${pointer}/results`, names, folder);
  const written = writtenCases(file.cases ?? [], { document, tools, closeObjects, resultsOf });
  const failuresFile = isFile ? failuresFileOf(target) : undefined;
  const saved = await savedCases(failuresFile, tools, closeObjects);

  const suite: Suite = {
    name: file.name ?? basename(document.file, extname(document.file)),
    folder: resolve(folder),
    tools: tools.map(definitionOf),
    system: file.system,
    closeObjects,
    models: at(place(file.endpoint ? "/endpoint" : "/models"), () => modelEntries(file, given, folder)),
    generate: given.generate ?? file.generate ?? 500,
    mix: given.only
      ? Object.fromEntries(given.only.map((kind) => [kind, file.mix?.[kind] || defaultMix[kind]]))
      : file.mix,
    values: values.length > 0 ? Object.fromEntries(values) : undefined,
    links: writtenLinks(file, tools, names, document),
    seed: given.seed ?? file.seed ?? 1,
    repeats: given.repeats ?? file.repeats ?? 1,
    wordings: at(place("/wordings"), () => wordingsWith(file.wordings)),
    cases: [...saved.cases, ...written],
    staleSaved: saved.stale,
    results: isWholeSuite ? resultsOf("") : undefined,
    confirm: file.confirm,
    maxTurns: file.maxTurns,
    ...gateSettingsOf(file, names, document),
    guard: at(place("/guard"), () => guardOf(file.guard)),
    lint: lintSettingsOf(file, document),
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
