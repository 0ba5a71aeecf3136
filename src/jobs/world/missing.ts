import { itemAt } from "../../core/base/item-at.js";
import type { Wording } from "../../core/domain/case.js";
import type { DeclaredWorld } from "../../core/domain/world.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { wordingsFor } from "../../core/generate/people/sayable.js";
import { plansOf, type Probe } from "../../core/generate/probes.js";
import { isProven } from "../../core/generate/proof.js";
import { taskStrategies } from "../../core/generate/tasks/index.js";
import { placeholdersIn } from "../../core/generate/wording.js";
import { parametersOf, type Site } from "../../core/schema/sites.js";
import { sentencesOfTool } from "../../core/world/voice.js";
import type { World } from "../../core/world/world.js";

/** So many probes of a strategy are tried, before it counts as one that yields no task. */
const probesToTry = 12;

export function missingTasksOf(
  { probes, judge, phrase, world: own }: CaseSource,
  wordings: Wording[],
): { strategy: string; needs: string }[] {
  const plain = itemAt(wordingsFor(own, wordings), 0);
  const yieldsPlan = (probe: Probe): boolean => {
    for (const plan of plansOf(probe, 1, judge)) if (plan) return isProven(phrase(plan, plain), own);
    return false;
  };
  return taskStrategies
    .filter(
      ({ name }) =>
        !probes
          .filter(({ strategy }) => strategy === name)
          .slice(0, probesToTry)
          .some(yieldsPlan),
    )
    .map(({ name, needs }) => ({ strategy: name, needs }));
}

/** Where a world has been written for the tools, those that it says nothing of, and the required parameters that no sentence has. */
export function newsIn({ tools, declared, user }: World, written: DeclaredWorld | undefined): string[] {
  if (Object.keys(written?.tools ?? {}).length === 0) return [];
  return tools.flatMap((tool) => {
    const { says } = declared.tools?.[tool.name] ?? {};
    if (!declared.tools?.[tool.name]) return [`${tool.name} is not in it.`];
    const isSaid = ({ name, path }: Site): boolean =>
      !says ||
      (!Array.isArray(says) && path === tool.facts.by) ||
      sentencesOfTool({ says }).flatMap(placeholdersIn).includes(name) ||
      (user !== undefined && tool.binding().parameters[path]?.ref === user.record);
    return parametersOf(tool)
      .filter((site) => site.required && !isSaid(site))
      .map(({ name }) => `${tool.name} requires ${name}, which none of its says has.`);
  });
}
