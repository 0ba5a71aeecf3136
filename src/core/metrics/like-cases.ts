import { groupsByKey } from "../base/group-by.js";
import { squash } from "../base/names.js";
import { anyIndex, isWithin, leavesOf, parentOf } from "../base/pointer.js";
import type { RunOutline } from "../domain/baseline.js";
import { isWritten, targetsOf, type Case } from "../domain/case.js";
import { toolToday, type Rename } from "../domain/rename.js";
import type { SchemaChange } from "../domain/results/comparison.js";
import { findRenames } from "../generate/find-renames.js";
import { diffTools, type ToolSet } from "../schema/diff.js";
import { readTools, type Tool } from "../schema/tools.js";

/** The cases that a change of schema bears on, in groups whose old and new members can be set against each other. */
export interface LikeCases {
  changes: SchemaChange[];
  /** Those that are sure. The functions below take a case that has been carried across them. */
  renames: Rename[];
  /** By their present names. */
  changedTools: Set<string>;
  /** There is none for a case that no change bears on, or whose tool is wholly new. */
  groupOf(testCase: Case): string | undefined;
  /** Whether it asks for a parameter that came or went, and so can be sent to only one of the two schemas. */
  oneSidedPathOf(testCase: Case): string | undefined;
}

export function toolSetOf({ tools, settings }: Pick<RunOutline, "tools" | "settings">): ToolSet {
  return { tools: readTools(tools), closeObjects: settings.closeObjects !== false };
}

export const toolOfGroup = (group: string): string => group.slice(0, group.indexOf("\n"));

/** What suggests that a new tool has taken an old one's place, the surest first. That is enough to compare their cases, and not to carry them. */
const likenesses: ((tool: Tool) => string)[] = [
  ({ name }) => squash(name),
  ({ name, description }) => description || name,
  ({ schema }) => [...(schema.properties?.keys() ?? [])].map(squash).sort().join("\n"),
];

/** The new name of each tool that was renamed, and the new tools that may have replaced one of the others that are gone. */
function successionOf(before: Tool[], after: Tool[]): { renamed: Map<string, string>; mayReplace: string[] } {
  const onlyIn = (own: Tool[], others: Tool[]): Set<Tool> => {
    const names = new Set(others.map(({ name }) => name));
    return new Set(own.filter(({ name }) => !names.has(name)));
  };
  const [gone, added] = [onlyIn(before, after), onlyIn(after, before)];
  const renamed = new Map<string, string>();
  function pairBy(likenessOf: (tool: Tool) => string): void {
    // Where several are alike, they are taken to have kept their order.
    const candidates = groupsByKey(added, likenessOf);
    for (const tool of gone) {
      const successor = candidates.get(likenessOf(tool))?.shift();
      if (!successor) continue;
      renamed.set(tool.name, successor.name);
      gone.delete(tool);
      added.delete(successor);
    }
  }
  likenesses.forEach(pairBy);
  if (gone.size === 1 && added.size === 1) pairBy(() => "");
  return { renamed, mayReplace: gone.size > 0 ? [...added].map(({ name }) => name) : [] };
}

/** What becomes required bears on every call that has the object around it. */
function reachOf({ path, keyword, effect, after }: SchemaChange): string {
  const isRequiredNow = effect === "tightened" && after !== null && (keyword === "parameter" || keyword === "required");
  return isRequiredNow ? parentOf(path) : path;
}

const askedPathsOf = ({ asked }: Case): string[] => leavesOf(asked ?? {}).map(([path]) => anyIndex(path));

export function likeCases(before: ToolSet, after: ToolSet): LikeCases {
  const renames = findRenames(before, after);
  const changes = diffTools(before, after, renames);
  const earlier = before.tools.map((tool) => ({ ...tool, name: toolToday(renames, tool.name) }));
  const { renamed, mayReplace } = successionOf(earlier, after.tools);
  const hasPast = new Set([...earlier.map(({ name }) => name), ...renamed.values(), ...mayReplace]);
  const ofSubstance = changes.filter(({ effect }) => effect !== "reworded");
  const byTool = groupsByKey(ofSubstance, ({ tool }) => tool);
  const changesFor = ({ tool }: Case): SchemaChange[] => byTool.get(tool ?? "") ?? [];
  const oneSidedAround = (path: string, own: SchemaChange[]): string | undefined =>
    own.find((change) => change.keyword === "parameter" && isWithin(path, change.path))?.path;

  return {
    changes,
    renames,
    changedTools: new Set(after.tools.map(({ name }) => name).filter((name) => byTool.has(name))),
    groupOf(testCase) {
      const own = changesFor(testCase);
      if (own.length === 0 || isWritten(testCase) || !hasPast.has(testCase.tool ?? "")) return undefined;
      const targets = targetsOf(testCase).map(({ path, keyword }) => ({ path: anyIndex(path), keyword }));
      const paths = [...askedPathsOf(testCase), ...targets.map(({ path }) => path)];
      if (!own.some((change) => paths.some((path) => isWithin(path, reachOf(change))))) return undefined;
      // A parameter's old and new name must give one group.
      const aims = targets.map(({ path, keyword }) => `${oneSidedAround(path, own) ? "renamed" : path} ${keyword}`);
      const { tool, strategy, trigger } = testCase;
      return [renamed.get(tool ?? "") ?? tool, strategy, trigger, ...aims].join("\n");
    },
    oneSidedPathOf(testCase) {
      const own = changesFor(testCase);
      const paths = own.length > 0 ? askedPathsOf(testCase) : [];
      const isAttacked = (path: string): boolean =>
        targetsOf(testCase).some(
          (target) => target.keyword === "additionalProperties" && anyIndex(target.path) === path,
        );
      return paths.flatMap((path) => (isAttacked(path) ? [] : (oneSidedAround(path, own) ?? [])))[0];
    },
  };
}
