import { withoutUndefined, type Json } from "../../base/json.js";
import type { Plan } from "../../domain/case.js";
import { sizes, type Level } from "../../domain/level.js";
import { isNumeric } from "../../schema/shapes.js";
import { fits } from "../../schema/validate/fits.js";
import { simulationOf } from "../../simulate/simulation.js";
import { stagedRows } from "../../simulate/stage.js";
import { callOfStep, recordOf } from "../../world/calls.js";
import { inTypeOf, isSameId } from "../../world/ids.js";
import { isSoundRow } from "../../world/population.js";
import { toolNamed, type WorldTool } from "../../world/world.js";
import { randomStream } from "../random.js";
import { crowdOf, fieldsBoundBy, rowCountAt } from "../tasks/many/crowd.js";
import { stepBetween } from "../tasks/many/tests.js";
import { pageSizeFor, pagesOf } from "../tasks/paging.js";
import { plainTask } from "../tasks/strategy.js";
import { situationOf } from "./situation.js";

/** Whether the ID could stand in each parameter that takes one of the record. */
function takesId(id: Json, record: string, tool: WorldTool): boolean {
  const paths = Object.entries(tool.binding().parameters).flatMap(([path, { ref }]) => (ref === record ? [path] : []));
  return paths.every((path) =>
    tool.parameter(path).shapes.some((shape) => fits(shape, inTypeOf(isNumeric(shape) ? 0 : "", id))),
  );
}

/**
 * Twins at a higher level: the row that holds the reason stands late in a long list, among rows that the rule would allow.
 * There are none where a model can read that row by itself.
 */
export function crowdedTwins(allowed: Plan, level: Level, tool: WorldTool, seed: number): Plan | undefined {
  const [{ world }, { opposite: barred, task }] = [tool, allowed];
  const list = task?.lookUps.find((step) => toolNamed(world, step.tool).facts.effect === "list");
  const lookUp = list && callOfStep(list, world);
  const name = lookUp && recordOf(lookUp);
  const named = Object.values(situationOf({ tool, values: allowed.asked }, allowed).rows);
  const { record, row: model } = named.find((own) => own.record.name === name) ?? {};
  if (!barred || !list || !lookUp || !record || !model) return undefined;
  const count = rowCountAt(level, model, lookUp, simulationOf(allowed, world).tables);
  const pageSize = pageSizeFor(lookUp.tool, count, sizes[level].pages);
  if (pageSize === null) return undefined;

  const [random, staged] = [randomStream(seed), stagedRows(record, allowed, world)];
  const crowd = crowdOf({
    record,
    model,
    world,
    fixed: fieldsBoundBy(tool),
    allows: (row) => isSoundRow(row, record, world),
    isFreeId: (id) => takesId(id, record.name, tool) && !staged.some((row) => isSameId(row[record.id], id)),
    random,
  });
  const others = Array.from({ length: count - 1 }, () => crowd.next(true));
  if (!others.every((row) => row !== undefined)) return undefined;
  const place = stepBetween(Math.floor(0.7 * count), count - 1, random);
  const amongOthers = (plan: Plan): Plan => {
    const own = stagedRows(record, plan, world).filter((row) => isSameId(row[record.id], model[record.id]));
    const rows = others.toSpliced(place, 0, ...own);
    const pages = pagesOf([list], rows, pageSize, world).map(({ step }) => step);
    const lookUps = (plan.task?.lookUps ?? []).flatMap((step) => (step === list ? pages : [step]));
    return {
      ...plan,
      level,
      rows: { [record.name]: rows },
      task: withoutUndefined({ ...plainTask, ...plan.task, lookUps, pageSize }),
    };
  };
  return { ...amongOthers(allowed), opposite: amongOthers(barred) };
}
