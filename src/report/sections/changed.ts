import { counted } from "../../core/base/text.js";
import type { Comparison } from "../../core/domain/results/comparison.js";
import { atMost } from "../blocks.js";

/** What `--changed` sent, and why. */
export function changedLines(changed: Comparison["changed"]): string[] {
  if (!changed) return [];
  const { tools, leftOut, touchesAll } = changed;
  if (touchesAll.length > 0) return [`--changed leaves no case out, since ${atMost(3, touchesAll).join(", ")}.`];
  if (leftOut === 0) return ["--changed leaves no case out, since the changes bear on them all."];
  const others = `the baseline's ${counted(leftOut, "other case")}`;
  return tools.length > 0
    ? [
        `--changed keeps to the cases of ${atMost(5, tools).join(", ")}, adds new ones where those are few, and leaves out ${others}.`,
      ]
    : [`No tool or setting has changed, so --changed sends none of ${counted(leftOut, "case")} of the baseline again.`];
}

export function renameLines({ schema }: Comparison): string[] {
  const renames = schema
    .filter(({ effect }) => effect === "renamed")
    .map(({ tool, path, before, after }) => `${before as string} → ${after as string}${path && ` in ${tool}`}`);
  return renames.length > 0
    ? [`Taken for a rename, with its cases still paired: ${atMost(4, renames).join("; ")}`]
    : [];
}
