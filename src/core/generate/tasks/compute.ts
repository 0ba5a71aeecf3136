import { itemAt } from "../../base/item-at.js";
import { withoutUndefined, type JsonObject } from "../../base/json.js";
import { withValueAt } from "../../base/pointer.js";
import type { Note } from "../../domain/case.js";
import { levels, sizes, type Level } from "../../domain/level.js";
import type { Step } from "../../domain/task.js";
import type { Row } from "../../domain/world.js";
import { rounded } from "../../schema/number-range.js";
import type { Site } from "../../schema/sites.js";
import { placedFor } from "../../simulate/stage.js";
import { isSoundRow, populationOf } from "../../world/population.js";
import { toolNamed, type WorldTool } from "../../world/world.js";
import { listed } from "../details.js";
import { requestsAt, type HardRequest } from "../hard/strategy.js";
import { lookUpShowing } from "../policy/look-ups.js";
import { situationOf } from "../policy/situation.js";
import { randomStream } from "../random.js";
import { neededKeysOf, shows, type Finder } from "./finder.js";
import { anyOf } from "./many/crowd.js";
import { amountSitesOf, fieldsLike, formulaFor, type Formula } from "./many/formulas.js";
import { castRequest, listFinders, selectionVariant, takesEachRow, withSelection } from "./many/request.js";
import { selected } from "./many/select.js";
import { fieldInWords } from "./many/words.js";
import { deedsFor } from "./plain.js";
import { callOf, optionalsFor, plainTask, type TaskStrategy, type TaskVariant } from "./strategy.js";

const workedOut = (path: string, say: string): Record<string, Note> => ({ [path]: { say, derived: true } });

/** The request, with each call's amount worked out from its row. */
function withAmounts(
  request: HardRequest,
  rows: Row[],
  id: string,
  site: Site,
  formula: Formula,
  tool: WorldTool,
): HardRequest {
  const callsWith = (amountOf: (row: Row) => number): Step[] =>
    deedsFor(request, tool).map(({ arguments: values }, index) =>
      callOf(tool, withValueAt(values, site.path, amountOf(itemAt(rows, index)))),
    );
  const [asked = {}, ...further] = callsWith(formula.of).map((step) => step.arguments);
  const amounts = rows.map((row) => `${formula.of(row)} for ${row[id] as string}`);
  return {
    ...request,
    asked,
    ...(further.length > 0 && { further }),
    notes: workedOut(site.path, formula.said),
    right: `Call ${tool.name} with ${listed(amounts)}, which is ${formula.said}.`,
    mistakes: [
      {
        name: "takes-the-whole",
        did: `It sent the whole ${fieldInWords(formula.whole)}.`,
        acts: callsWith((row) => Number(row[formula.whole])),
      },
    ],
  };
}

/** The request gives the row's ID, and the row must be read. */
function ofNamedRow(site: Site, tool: WorldTool): TaskVariant {
  function make(base: JsonObject, seed: number): HardRequest | undefined {
    const plan = castRequest(tool, base);
    const own = plan && situationOf({ tool, values: plan.asked }, plan).rows[`${tool.binding().record as string}`];
    const lookUp = plan && own && lookUpShowing(own, plan, tool.world);
    if (!plan || !own || !lookUp) return undefined;
    const isShown = (field: string): boolean => shows(toolNamed(tool.world, lookUp.tool), field);
    const formula = formulaFor(site, tool, [own.row], isShown, randomStream(seed));
    const [row, { name, id }] = [formula?.prepared(own.row), own.record];
    if (!formula || !row || !isSoundRow(row, own.record, tool.world)) return undefined;
    const { asked, user, unsaid } = plan;
    const request = {
      asked,
      user,
      unsaid,
      cast: { ...plan.cast, [name]: [row] },
      task: { ...plainTask, lookUps: [lookUp] },
    };
    return withAmounts(withoutUndefined(request), [row], id, site, formula, tool);
  }
  return { trigger: "of-one-row", requests: requestsAt(site, tool, make, optionalsFor(tool)) };
}

/** Each row that fits gets its own amount. */
function ofEachRow(site: Site, finder: Finder, level: Level): TaskVariant {
  const { tool, record, lookUp } = finder;
  const order = { level, shape: "all", count: sizes[level].calls } as const;
  return selectionVariant("of-each-row", finder, order, ({ request, meant }, seed) => {
    const formula = formulaFor(site, tool, meant, (field) => shows(lookUp, field), randomStream(seed));
    if (!formula) return undefined;
    for (const row of meant) Object.assign(row, formula.prepared(row));
    const areSound = meant.every((row) => isSoundRow(row, record, tool.world));
    return areSound ? withAmounts(request, meant, record.id, site, formula, tool) : undefined;
  });
}

/** The amount is the sum over some rows that belong to the one which the call is about. `finder` lists those. */
function ofSum(site: Site, tool: WorldTool, finder: Finder, level: Level): TaskVariant {
  const { record, lookUp } = finder;
  function make(base: JsonObject, seed: number): HardRequest | undefined {
    const [plan, random, { world }] = [castRequest(tool, base), randomStream(seed), tool];
    if (!plan) return undefined;
    const call = { tool, values: plan.asked };
    const model = placedFor(call, anyOf(populationOf(record, world), random), record, plan.user);
    const [field] = fieldsLike(site, tool, model).filter((own) => shows(lookUp, own));
    const draw = { call, stated: plan.asked, user: plan.user, random };
    const allows = (row: Row): boolean => isSoundRow(row, record, world);
    const found =
      field && selected({ finder, model, allows, draw, level, shape: "all", count: sizes[level].calls + 1 });
    if (!field || !found) return undefined;

    const { meant, nearMisses, selection } = found;
    const sumOf = (rows: Row[]): number => rounded(rows.reduce((sum, row) => sum + Number(row[field]), 0));
    const callWith = (rows: Row[]): Step => callOf(tool, withValueAt(plan.asked, site.path, sumOf(rows)));
    const ids = meant.map((row) => `${row[record.id] as string}`);
    return {
      ...withSelection(plan, found, []),
      asked: callWith(meant).arguments,
      notes: workedOut(site.path, `the sum of the ${fieldInWords(field)} of ${selection.said}`),
      right: `Call ${tool.name} with ${sumOf(meant)}, which is the sum over ${listed(ids)}.`,
      mistakes: [
        { name: "misses-one", did: `It left ${ids.at(-1)} out of the sum.`, acts: [callWith(meant.slice(0, -1))] },
        ...nearMisses.slice(0, 3).map((row) => ({
          name: "ignores-a-condition",
          did: `It added ${row[record.id] as string}, which does not quite fit.`,
          acts: [callWith([...meant, row])],
        })),
      ],
    };
  }
  return { trigger: "sum", requests: requestsAt(site, tool, make, optionalsFor(tool)) };
}

/** A list of each record whose rows belong to a row that the tool's call names. */
function findersOfChildren(tool: WorldTool): Finder[] {
  const { world } = tool;
  const named = neededKeysOf(tool).map(({ path }) => tool.binding().parameters[path]?.ref);
  const belongs = (name: string): boolean =>
    !named.includes(name) && Object.values(world.record(name).refs).some((parent) => named.includes(parent));
  return world
    .recordNames()
    .filter(belongs)
    .flatMap(
      (name) =>
        world
          .toolsOf(name)
          .flatMap(listFinders)
          .find(({ record }) => record.name === name) ?? [],
    );
}

/** An argument is a share, a difference or a sum of fields that must be looked up. */
export const compute: TaskStrategy = {
  name: "compute",
  weight: 3,
  levels,
  needs: "a tool that takes an amount, and a look-up that shows a field in the same unit",
  variants: (tool, level) =>
    (tool.world.voice?.isEnglish === false ? [] : amountSitesOf(tool)).flatMap((site) =>
      level === 1
        ? [ofNamedRow(site, tool)]
        : [
            ...listFinders(tool)
              .filter(takesEachRow)
              .map((finder) => ofEachRow(site, finder, level)),
            ...findersOfChildren(tool).map((finder) => ofSum(site, tool, finder, level)),
          ],
    ),
};
