import { itemAt } from "../../core/base/item-at.js";
import type { RequestTemplate } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import { createJudge } from "../../core/judge/call.js";
import { knownFailures } from "../../core/metrics/known.js";
import { strictRules } from "../../core/schema/strict-rules.js";
import type { Tool } from "../../core/schema/tools.js";
import { worldOf } from "../../core/world/describe.js";
import { wireNames } from "../../io/endpoint/names.js";
import type { Connection } from "./connect.js";
import { resultGiverOf } from "./results.js";
import type { ModelJudge, TestedModel } from "./turns.js";

/** For each of the suite's models. Each was sent its own of `templates`, and all are judged by `tools`. */
export async function modelJudges(
  suite: Suite,
  templates: RequestTemplate[],
  tools: Tool[],
  startedAt = new Date().toISOString(),
): Promise<ModelJudge[]> {
  const names = tools.map(({ name }) => name);
  const world = worldOf(tools, suite);
  const giveResults = await resultGiverOf(suite, world);
  const known = knownFailures({ suite, startedAt });
  return templates.map((template, index) => {
    const entry = itemAt(suite.models, index);
    const sendsAllAsRequired =
      entry.strict !== undefined && entry.strict !== "gemini" && strictRules[entry.strict].allRequired;
    const nullable = new Set(
      sendsAllAsRequired ? names.filter((name) => !Object.hasOwn(template.notStrict, name)) : [],
    );
    const judge = createJudge(tools, suite, { nullable, names: wireNames(names) });
    const accepts: ModelJudge["accepts"] = (failure, { model, served }, { id }) =>
      known.entryFor(failure, { entry: index, model, served }, id) !== undefined;
    return { entry, judge, world, giveResults, accepts, suite };
  });
}

export async function testedModels(
  { asker, agents, backends }: Connection,
  suite: Suite,
  templates: RequestTemplate[],
  tools: Tool[],
  startedAt?: string,
): Promise<TestedModel[]> {
  const names = tools.map(({ name }) => name);
  return (await modelJudges(suite, templates, tools, startedAt)).map((judge, index) => ({
    ...judge,
    backends,
    player: agents.get(index) ?? asker(index, itemAt(templates, index), names),
  }));
}
