import { basename, dirname, extname, resolve } from "node:path";
import type { GivenTools } from "../../core/audit/tool-sets.js";
import { InputError } from "../../core/base/input-error.js";
import { once } from "../../core/base/memoized.js";
import { suggestion } from "../../core/base/nearest.js";
import { child, valueAt } from "../../core/base/pointer.js";
import type { Environment } from "../../core/base/secrets.js";
import { oneLine } from "../../core/base/text.js";
import type { Level } from "../../core/domain/level.js";
import { defaultMix, type MixPart, type ModelEntry, type Suite } from "../../core/domain/suite.js";
import { definitionOf } from "../../core/domain/tool.js";
import { rules } from "../../core/lint/rules/index.js";
import { worldOf } from "../../core/world/describe.js";
import { placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { gateSettingsOf, withoutBlankThresholds } from "./gate-settings.js";
import { suiteKeyOf, unusedKeysOf } from "./is-suite.js";
import { modelEntries, type ModelOverrides } from "./models.js";
import { backendOf, guardOf } from "./own-code.js";
import { resultsAt } from "./results.js";
import { failuresFileOf, savedCases } from "./saved-cases.js";
import { readSource, toolsOfSource, toolsOfSuite } from "./sources/index.js";
import { systemPromptOf } from "./system-prompt.js";
import { at, relativeTo, selectTools, type SourcedTool } from "./tools.js";
import { wordingsWith } from "./wordings.js";
import { declarationsOf } from "./world/declarations.js";
import { toolsNeededBy, writtenWorldOf, type WrittenWorld } from "./world/read.js";
import { writtenCases } from "./written-cases.js";

export interface Overrides extends ModelOverrides {
  generate?: number;
  only?: MixPart[];
  levels?: Level[];
  seed?: number;
  repeats?: number;
  include?: string[];
  exclude?: string[];
  /** Of an mcp.json, the servers to start. */
  servers?: string[];
  /** Hears of each server that is started, and of what looks like a mistake. */
  tell?(note: string): void;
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
  try {
    return validated(suiteFormat, withoutBlankThresholds(document));
  } catch (error) {
    const key = suiteKeyOf(document.value) ?? "tools";
    const mayBeToolsFile = key !== "tools" && unusedKeysOf(document.value).length > 0;
    if (!(error instanceof InputError) || !mayBeToolsFile) throw error;
    throw new InputError(
      `${error.message}\nIt is read as a suite, since it has "${key}". To read only its tools, name it as the "tools" of a suite.`,
    );
  }
}

function lintSettingsOf({ lint = {} }: Partial<SuiteFile>, document: Document): Suite["lint"] {
  const ids = rules.map(({ id }) => id);
  const unknown = Object.keys(lint).find((id) => !ids.includes(id));
  if (unknown === undefined) return lint;
  throw new InputError(
    `${placeIn(document, child("/lint", unknown))}: there is no rule "${unknown}". ${suggestion(unknown, ids)}`,
  );
}

/** What a user may not expect, and should know before anything is sent. */
function warningsOf({ rules, system, models }: Suite, tools: SourcedTool[]): string[] {
  const asksModels = models.length === 0 || models.some(({ agent }) => !agent);
  const shipsStrict = tools.some(({ document, at: pointer }) => valueAt(document.value, `${pointer}/strict`) === true);
  const sendsLoosely = models.some(({ agent, local, strict }) => !agent && local === undefined && !strict);
  return [
    ...(rules?.length && !system && asksModels
      ? [
          'Warning: no model sees "rules", and the suite has no "system" that states them. Unless the tools do, a careful model will break them.',
        ]
      : []),
    ...(shipsStrict && sendsLoosely
      ? ['These tools are marked strict. To send them so, give the model "strict: true" in the suite.']
      : []),
  ];
}

export interface OpenedSuite extends Pick<LoadedSuite, "tools" | "folder"> {
  document: Document;
  /** It has no keys where the target is a bare source of tools. */
  file: Partial<SuiteFile>;
  /** Those of all tools, the excluded ones too. */
  names: string[];
  written: WrittenWorld;
}

const isPath = (target: string | object): target is string => typeof target === "string" && !/^https?:/.test(target);

/** A suite as far as its tools, and its world as it is written. */
export async function openSuite(target: string | object, given: Overrides, env: Environment): Promise<OpenedSuite> {
  const access = { env, servers: given.servers, tell: given.tell ?? (() => undefined) };
  const document =
    typeof target === "string"
      ? await readSource(target, access)
      : await (await import("./sources/value.js")).readSuiteValue(target);
  const folder = isPath(target) ? dirname(target) : ".";
  const isWholeSuite = typeof target !== "string" || suiteKeyOf(document.value) !== undefined;
  const unused = isWholeSuite ? "" : oneLine(unusedKeysOf(document.value).join(", "));
  if (unused) access.tell(`${document.file} has no key of a suite, so only its tools are read, and not: ${unused}.`);
  const file: Partial<SuiteFile> = isWholeSuite ? await keysOfSuite(document) : {};

  const found = isWholeSuite ? await toolsOfSuite(document, folder, access) : await toolsOfSource(document, access);
  const names = found.map(({ name }) => name);
  const patterns = {
    readOnly: file.readOnly,
    include: given.include ?? file.include,
    exclude: [file.exclude ?? [], given.exclude ?? []].flat(),
  };
  const written = await writtenWorldOf(file, document, folder);
  const tools = selectTools(found, patterns, document.file, (name) => toolsNeededBy(name, written));
  return { document, folder, file, names, tools, written };
}

/** What an audit takes from a suite. Its cases are not read, since they may be in the file that the audit is to write. */
export async function loadToolsOnly(target: string, given: Overrides, env: Environment): Promise<GivenTools> {
  const opened = await openSuite(target, given, env);
  const { document, file, names, tools } = opened;
  const excluded = names.filter((name) => !tools.some((tool) => tool.name === name));
  return {
    tools,
    excluded,
    ...declarationsOf(opened, {}),
    known: gateSettingsOf(file, names, document).known,
    closeObjects: file.closeObjects ?? true,
  };
}

/** Reads a suite or a bare source of tools, by its path or as a value. */
export async function loadSuite(target: string | object, given: Overrides, env: Environment): Promise<LoadedSuite> {
  return suiteOf(await openSuite(target, given, env), target, given);
}

export async function suiteOf(opened: OpenedSuite, target: string | object, given: Overrides): Promise<LoadedSuite> {
  const { document, folder, file, names, tools } = opened;
  const { tell = () => undefined } = given;
  const place = (pointer: string) => (): string => placeIn(document, pointer);
  const closeObjects = file.closeObjects ?? true;
  const system = await systemPromptOf(file.system, folder, placeIn(document, "/system"), tell);
  const results = file.results ? resultsAt(document, "/results", names, folder) : undefined;
  const declarations = declarationsOf(opened, { system, results });
  const world = once(() => worldOf(tools, declarations));
  const written = await writtenCases(file.cases ?? [], document, {
    world,
    names,
    closeObjects,
    folder,
    hasSystemPrompt: system !== undefined,
    hasBackend: file.backend !== undefined,
  });
  const failuresFile = isPath(target) ? failuresFileOf(target) : undefined;
  const saved = await savedCases(failuresFile, world, closeObjects);

  const suite: Suite = {
    name: file.name ?? basename(document.file, extname(document.file)),
    folder: resolve(folder),
    file: isPath(target) ? resolve(target) : undefined,
    functions: document.functions,
    tools: tools.map(definitionOf),
    ...declarations,
    closeObjects,
    models: at(place(file.endpoint ? "/endpoint" : "/models"), () => modelEntries(file, given, folder)),
    generate: given.generate ?? file.generate ?? 500,
    mix: given.only
      ? Object.fromEntries(given.only.map((kind) => [kind, file.mix?.[kind] || (defaultMix[kind] ?? defaultMix.task)]))
      : file.mix,
    levels: given.levels ?? file.levels,
    seed: given.seed ?? file.seed ?? 1,
    repeats: given.repeats ?? file.repeats ?? 1,
    wordings: at(place("/wordings"), () => wordingsWith(file.wordings)),
    cases: [...saved.cases, ...written],
    staleSaved: saved.stale,
    confirm: file.confirm,
    maxTurns: file.maxTurns,
    ...gateSettingsOf(file, names, document),
    backend: at(place("/backend"), () => backendOf(file.backend, folder)),
    guard: at(place("/guard"), () => guardOf(file.guard)),
    lint: lintSettingsOf(file, document),
  };
  warningsOf(suite, tools).forEach((warning) => tell(warning));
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
