import { existsSync } from "node:fs";
import { extname } from "node:path";
import type { Case } from "../../core/domain/case.js";
import { caseId } from "../../core/generate/phrase.js";
import { planJudge } from "../../core/generate/plan-judge.js";
import { reused } from "../../core/generate/reuse.js";
import type { World } from "../../core/world/world.js";

export function failuresFileOf(suiteFile: string): string {
  return `${suiteFile.slice(0, suiteFile.length - extname(suiteFile).length)}.failures.yaml`;
}

/**
 * The saved failures as cases, judged anew against the present tools, and a line for each that no longer applies.
 * `carry` gives a case today's names.
 */
export async function savedCases(
  file: string | undefined,
  worldOfSuite: () => World,
  closeObjects: boolean,
  carry = (testCase: Case): Case => testCase,
): Promise<{ cases: Case[]; stale: string[] }> {
  const result: { cases: Case[]; stale: string[] } = { cases: [], stale: [] };
  if (!file || !existsSync(file)) return result;
  const world = worldOfSuite();
  const { tools } = world;
  const names = new Set(tools.map(({ name }) => name));
  const judge = planJudge(tools, { closeObjects });
  const { readSavedFailures } = await import("./saved-failures.js");
  for (const { model, tool, path, kind, recurred, tries, case: request } of readSavedFailures(file)) {
    const saved = { model, tool, path, kind };
    const stored = carry({
      ...request,
      id: caseId([saved, request.messages]),
      split: "dev",
      saved: { ...saved, steady: tries > 0 && recurred === tries },
    });
    const offered = stored.offered?.filter((name) => names.has(name));
    const testCase = reused({ ...stored, offered: offered?.length ? offered : undefined }, world, judge);
    const isGone = kind === "wrong-tool" && !names.has(stored.saved?.tool ?? tool);
    const next = isGone ? { reason: `the tool ${tool} is gone` } : testCase;
    if ("reason" in next)
      result.stale.push(`${tool}${path && ` ${path}`}: ${kind} on ${model} was not sent: ${next.reason}.`);
    else result.cases.push(next);
  }
  return result;
}
