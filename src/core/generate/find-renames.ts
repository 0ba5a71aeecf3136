import { groupBy } from "../base/group-by.js";
import { equal } from "../base/json.js";
import { lastWordOf, squash, wordsOf } from "../base/names.js";
import { child, keysOf, parentOf } from "../base/pointer.js";
import type { Rename } from "../domain/rename.js";
import { factsByPath, type Facts, type ToolSet } from "../schema/diff.js";
import { unitNamed } from "../world/units.js";
import { withNamesReplaced } from "./respell.js";

// A wrong guess would send cases that no model can pass, and so call a harmless change a regression. What is not sure
// is left to count as one thing gone and another added.

/** A tool, or a member of an object. */
interface Named {
  name: string;
  facts: Facts;
}

type Pair = [then: Named, now: Named];

const descriptionOf = ({ facts: { description } }: Named): string =>
  typeof description === "string" ? description : "";

function onlyIn(own: Named[], others: Named[]): Named[] {
  const names = new Set(others.map(({ name }) => name));
  return own.filter(({ name }) => !names.has(name));
}

/** Those that are alike in something that nothing else on either side has. An empty likeness shows nothing. */
function uniquePairs(gone: Named[], added: Named[], likenessOf: (named: Named) => string): Pair[] {
  const alone = (side: Named[]): Named[] =>
    groupBy(side, likenessOf).flatMap((alike) => (alike.length === 1 && likenessOf(alike[0]) ? alike : []));
  const successors = new Map(alone(added).map((named) => [likenessOf(named), named]));
  return alone(gone).flatMap((then): Pair[] => {
    const now = successors.get(likenessOf(then));
    return now ? [[then, now]] : [];
  });
}

/** The same name in another spelling, or else the same description. `names` are left out of that, since it may follow them. */
function pairsOf(gone: Named[], added: Named[], names: string[]): Pair[] {
  const blanks = new Map(names.map((name) => [name, "…"]));
  const respelt = uniquePairs(gone, added, ({ name }) => squash(name));
  const left = (side: Named[]): Named[] => side.filter((named) => !respelt.some((pair) => pair.includes(named)));
  const describedAlike = uniquePairs(left(gone), left(added), (named) =>
    withNamesReplaced(descriptionOf(named), blanks),
  );
  return [...respelt, ...describedAlike];
}

/** With no description to go by: the only two, with equal constraints, and one name is the other with more words. */
function undescribedPair([then, ...alsoGone]: Named[], [now, ...alsoAdded]: Named[]): Pair[] {
  if (!then || !now || alsoGone.length + alsoAdded.length > 0 || descriptionOf(then)) return [];
  const hasWordsOf = (a: Named, b: Named): boolean => wordsOf(b.name).every((word) => wordsOf(a.name).includes(word));
  // One more word can turn a flag into its opposite.
  const isFlag = equal(then.facts.type, ["boolean"]);
  return equal(then.facts, now.facts) && !isFlag && (hasWordsOf(then, now) || hasWordsOf(now, then))
    ? [[then, now]]
    : [];
}

/** `timeout_seconds` and `timeout_ms` take other numbers, and so may `weight` and `weight_kg`. */
function mayCountOtherwise([then, now]: Pair): boolean {
  const isNumber = ({ facts }: Named): boolean =>
    [facts.type].flat().some((type) => type === "integer" || type === "number");
  const unitOf = ({ name }: Named): string | undefined => {
    const word = lastWordOf(name);
    const isAbbreviation = wordsOf(name).length > 1 && word.length <= 3 && word !== "id";
    return unitNamed(word) ?? (isAbbreviation ? word : undefined);
  };
  const described = wordsOf(descriptionOf(then)).map((word) => unitNamed(word) ?? word);
  const units = [then, now].flatMap((named) => unitOf(named) ?? []);
  if (!isNumber(then) || unitOf(then) === unitOf(now) || squash(then.name) === squash(now.name)) return false;
  return units.length > 1 || !units.every((unit) => described.includes(unit));
}

/** The members of each object, by its path. */
function membersByPath(set: ToolSet, tool: string): Map<string, Named[]> {
  const places = [...factsByPath(set, tool)].filter(([path]) => path !== "");
  return new Map(
    groupBy(places, ([path]) => parentOf(path)).map((own) => [
      parentOf(own[0][0]),
      own.map(([path, facts]) => ({ name: keysOf(path).at(-1) ?? "", facts })),
    ]),
  );
}

function parameterRenames(before: ToolSet, after: ToolSet, tool: string, toolNow: string, names: string[]): Rename[] {
  const [oldMembers, newMembers] = [membersByPath(before, tool), membersByPath(after, toolNow)];
  function within(oldPath: string, newPath: string): Rename[] {
    const [then = [], now = []] = [oldMembers.get(oldPath), newMembers.get(newPath)];
    const [gone, added] = [onlyIn(then, now), onlyIn(now, then)];
    const found = pairsOf(gone, added, [...names, ...[...gone, ...added].map(({ name }) => name)]);
    const pairs = (found.length > 0 ? found : undescribedPair(gone, added)).filter((pair) => !mayCountOtherwise(pair));
    const newNames = new Map(pairs.map(([old, present]) => [old.name, present.name]));
    return then.flatMap(({ name }) => {
      const [path, to] = [child(oldPath, name), newNames.get(name)];
      return [...(to === undefined ? [] : [{ tool, path, to }]), ...within(path, child(newPath, to ?? name))];
    });
  }
  return within("", "");
}

/** The tools and parameters that surely have only got another name. Their constraints may have changed along with it. */
export function findRenames(before: ToolSet, after: ToolSet): Rename[] {
  const [then, now] = [before, after].map(({ tools }) =>
    tools.map(({ name, description = null }): Named => ({ name, facts: { description } })),
  ) as [Named[], Named[]];
  const [gone, added] = [onlyIn(then, now), onlyIn(now, then)];
  const names = [...gone, ...added].map(({ name }) => name);
  const newNames = new Map(pairsOf(gone, added, names).map(([old, present]) => [old.name, present.name]));
  return then.flatMap(({ name: tool }) => {
    const to = newNames.get(tool);
    const ofTool = to === undefined ? [] : [{ tool, path: "", to }];
    return [...ofTool, ...parameterRenames(before, after, tool, to ?? tool, names)];
  });
}
