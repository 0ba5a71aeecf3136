import type { Document } from "../document.js";
import { InputError } from "../../../core/base/input-error.js";
import { withoutUndefined } from "../../../core/base/json.js";
import { child } from "../../../core/base/pointer.js";
import { groupsBefore, type Rule } from "../../../core/domain/rule.js";
import type { DeclaredWorld } from "../../../core/domain/world.js";
import { matchesName } from "../../../core/world/rules.js";
import { bigIntegersAt, placeIn, readDocument } from "../document.js";
import type { SuiteFile } from "../format.js";
import { relativeTo } from "../tools.js";
import type { WrittenRules } from "./format.js";

/** Something that a suite declares, with the place where it stands. */
export interface Placed<T> {
  value: T;
  document: Document;
  pointer: string;
}

/** The place of a part of it, by its keys. */
export function placeOfPart({ document, pointer }: Placed<unknown>, ...keys: (string | number)[]): string {
  return placeIn(document, keys.reduce<string>(child, pointer));
}

export interface WrittenWorld {
  world?: Placed<DeclaredWorld>;
  /** Those of the world, and then the suite's own. There are none where neither has the key. */
  rules?: Placed<Rule>[];
}

function rulesAt(written: WrittenRules, document: Document, pointer: string): Placed<Rule>[] | undefined {
  return written?.map(({ except, after = [], ...rest }, index) => ({
    value: withoutUndefined({
      ...rest,
      except: except === undefined ? undefined : [except].flat(),
      after: typeof after === "string" ? [after] : after,
    }),
    document,
    pointer: child(pointer, index),
  }));
}

/** A suite's `world`, in place or in its file, and all its rules. Only their shape is checked here. */
export async function writtenWorldOf(file: Partial<SuiteFile>, suite: Document, folder: string): Promise<WrittenWorld> {
  const ofSuite = rulesAt(file.rules, suite, "/rules");
  if (!file.world) return { rules: ofSuite };
  const [{ validated }, { worldFormat }] = await Promise.all([import("../validate.js"), import("./format.js")]);
  const [document, pointer] =
    typeof file.world === "string" ? [readDocument(relativeTo(folder, file.world)), ""] : [suite, "/world"];
  const { rules, ...world } = validated(worldFormat, document, pointer);
  const [rounded] = bigIntegersAt(document, pointer);
  if (rounded)
    throw new InputError(
      `${placeIn(document, pointer + rounded[0])}: ${rounded[1]} is past 2^53, and would be rounded. Put it in quotes.`,
    );
  const ofWorld = rulesAt(rules, document, `${pointer}/rules`);
  const value = withoutUndefined({ ...world, $schema: undefined }) as DeclaredWorld;
  return {
    world: { value, document, pointer },
    rules: (ofWorld ?? ofSuite) && [...(ofWorld ?? []), ...(ofSuite ?? [])],
  };
}

/** The tools that a model must call before this one, as far as names tell. They stay in a run that keeps only some. */
export function toolsNeededBy(name: string, { world, rules = [] }: WrittenWorld): string[] {
  const applies = ({ tool, except = [] }: Rule): boolean =>
    [tool].flat().some((pattern) => matchesName(pattern, name)) &&
    !except.some((pattern) => matchesName(pattern, name));
  const ofRules = rules
    .map(({ value }) => value)
    .filter(applies)
    .flatMap(groupsBefore)
    .flat();
  return [...ofRules, ...[world?.value.user?.identifiedBy ?? []].flat()];
}
