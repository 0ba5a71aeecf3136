import type { Document } from "../document.js";
import type { Rule } from "../../../core/domain/rule.js";
import type { Tool } from "../../../core/schema/tools.js";
import type { Declarations } from "../../../core/world/declared.js";
import { worldOf } from "../../../core/world/describe.js";
import { matchesName } from "../../../core/world/rules.js";
import type { SuiteFile } from "../format.js";
import { checkProducers, writtenLinks } from "../links.js";
import { checkValuesAgainstRules, writtenValues } from "../values.js";
import { checkWorld } from "./check.js";
import type { WrittenWorld } from "./read.js";
import { checkRules, checkSchemasOf } from "./rules.js";
import { worldForTools } from "./tools.js";

export interface DeclaringSuite {
  file: Partial<SuiteFile>;
  document: Document;
  written: WrittenWorld;
  tools: Tool[];
  /** Those of all tools, the excluded ones too. */
  names: string[];
}

/** All that a suite says about its world, checked. `given` is what has been read already. */
export function declarationsOf(
  { file, document, written, tools, names }: DeclaringSuite,
  given: Pick<Declarations, "system" | "results">,
): Declarations {
  const { rules = [] } = written;
  checkSchemasOf(rules);
  const isAboutKeptTools = ({ tool }: Rule): boolean =>
    [tool].flat().some((pattern) => tools.some(({ name }) => matchesName(pattern, name)));
  const readOnly = tools.filter(({ name }) =>
    [file.readOnly ?? []].flat().some((pattern) => matchesName(pattern, name)),
  );
  const declarations: Declarations = {
    ...given,
    world: written.world && worldForTools(written.world, tools, names),
    readOnly: file.readOnly === undefined ? undefined : readOnly.map(({ name }) => name),
    values: writtenValues(file, tools, names, document),
    links: writtenLinks(file, tools, names, document),
    rules: written.rules && rules.map(({ value }) => value).filter(isAboutKeptTools),
  };
  if (!written.world && rules.length === 0 && !declarations.links && !declarations.values) return declarations;

  const world = worldOf(tools, declarations);

  if (written.world) checkWorld(written.world, world, names, worldOf([...tools]).recordNames());
  checkRules(rules, world, names);
  checkValuesAgainstRules(file, world, document);
  checkProducers(file, world, document);
  return declarations;
}
