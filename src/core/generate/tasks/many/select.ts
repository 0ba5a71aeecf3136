import { withoutUndefined, type Json } from "../../../base/json.js";
import { isMoment } from "../../../base/moments.js";
import { leavesOf } from "../../../base/pointer.js";
import { sizes, type Level } from "../../../domain/level.js";
import type { RowSelection } from "../../../domain/selection.js";
import type { Row } from "../../../domain/world.js";
import { isNumeric } from "../../../schema/shapes.js";
import { fits } from "../../../schema/validate/fits.js";
import { pagingOf } from "../../../simulate/pages.js";
import { simulationOf } from "../../../simulate/simulation.js";
import { inTypeOf, isSameId } from "../../../world/ids.js";
import { detailsOf, inPassing, listed } from "../../details.js";
import { shuffled } from "../../random.js";
import { shows, type Finder } from "../finder.js";
import { pageSizeFor, pagesOf, type ListedPage } from "../paging.js";
import type { Draw } from "../twins.js";
import { castRows, type Casting, type CastRows } from "./cast-rows.js";
import { fittingRows, selectedRows } from "./criteria.js";
import { crowdOf, fieldsBoundBy, rowCountAt, type Crowd, type Scale } from "./crowd.js";
import { listsFor, needsName, parentFieldOf } from "./lists.js";
import { boundTest, categoryTest } from "./tests.js";
import { adviceOn, criteriaInWords } from "./words.js";

// A list of rows at a level, and a description that fits some of them.

export interface Wanted {
  finder: Finder;
  /** A row that suits the call, and the test of whether another does. */
  model: Row;
  allows(row: Row): boolean;
  draw: Draw;
  level: Level;
  /** The best few by some measure, or all that fit. */
  shape: "best" | "all" | "all-but-some";
  count: number;
}

export interface Selected extends CastRows {
  selection: RowSelection;
  meant: Row[];
  pages: ListedPage[];
  pageSize?: number;
  scales: Scale[];
  advice?: string;
}

/** The measure and the conditions, of the fields that the list shows. A scale that is no measure may be a bound. */
function criteriaFor(
  crowd: Crowd,
  { finder, draw, level, shape }: Wanted,
): Pick<Casting, "tests" | "measure"> | undefined {
  const { random } = draw;
  const isShown = ({ field }: { field: string }): boolean => shows(finder.lookUp, field);
  const changed = Object.keys({ ...draw.call.tool.binding().computes });
  const scales = shuffled(crowd.scales, random).filter((own) => isShown(own) && !changed.includes(own.field));
  const scale = shape === "best" ? (scales.pop() ?? crowd.scales.find(isShown)) : undefined;
  // A field with few values makes a likelier condition than a name does.
  const categories = shuffled(crowd.categories.filter(isShown), random).sort(
    (a, b) => a.values.length - b.values.length,
  );
  const ofName = needsName(finder, crowd.model, draw)
    ? categories.filter(({ field }) => field === finder.naming[0])
    : [];
  const [likeliest, ...others] = [...new Set([...ofName, ...categories])].map((own) =>
    categoryTest(own, crowd.model, random),
  );
  const bounds = scales.map((own) => boundTest(own, random));
  const firstFew = [...(likeliest ? [likeliest] : []), ...bounds];
  const tests = [...(ofName.length > 0 ? firstFew : shuffled(firstFew, random)), ...others].slice(
    0,
    sizes[level].conditions,
  );
  if (tests.length === 0 || (shape === "best" && !scale)) return undefined;
  return { tests, measure: scale && { scale, end: random() < 0.5 ? "lowest" : "highest" } };
}

/** A list with no pages is split among several parents instead, where the call is not about one. */
function parentsFor({ finder, model, draw, level }: Wanted): Row[] {
  const [field, { world }] = [parentFieldOf(finder, draw), finder.tool];
  const own = model[field ?? ""] ?? null;
  const isStated = leavesOf(draw.stated).some(([, value]) => isSameId(value, own));
  if (field === undefined || isStated || pagingOf(finder.lookUp)) return [{}];
  const others = world.record(`${finder.record.refs[field]}`).ids.filter((id) => !isSameId(id, own));
  return [own, ...shuffled(others, draw.random)]
    .slice(0, Math.min(sizes[level].pages, 4))
    .map((id) => ({ [field]: id }));
}

function crowdFor({ finder: { record, key, tool }, model, allows, draw }: Wanted): Crowd {
  const stated = leavesOf(draw.stated).map(([, value]) => value);
  const isFreeId = (id: Json): boolean =>
    fits(key.shape, inTypeOf(isNumeric(key.shape) ? 0 : "", id)) && !stated.some((value) => isSameId(value, id));
  const fixed = fieldsBoundBy(draw.call.tool);
  return crowdOf({ record, model, world: tool.world, fixed, allows, isFreeId, random: draw.random });
}

/** There is none where the record has no fields to describe rows by, or the list could not show them all. */
export function selected(wanted: Wanted): Selected | undefined {
  const { finder, model, draw, level, shape, count } = wanted;
  const { record, lookUp, chosenBy } = finder;
  const [{ world }, { random }, { pages: pageCount, nearMisses }] = [lookUp, draw, sizes[level]];
  const crowd = crowdFor(wanted);
  const { tables } = simulationOf({ tool: null, asked: null, target: null }, world);
  const all = rowCountAt(level, model, { tool: lookUp, values: chosenBy }, tables);
  const [chosen, pageSize] = [criteriaFor(crowd, wanted), pageSizeFor(lookUp, all, pageCount)];
  // Nobody has many appointments at one time.
  const areAtOneTime =
    record.label.some((field) => isMoment(model[field])) && !crowd.scales.some(({ field }) => isMoment(model[field]));
  if (!chosen || pageSize === null || areAtOneTime) return undefined;
  const counts = { all, meant: count, nearMisses, excepted: shape === "all-but-some" ? Math.floor(level / 2) : 0 };
  const cast = castRows({ crowd, ...chosen, counts, random });
  if (!cast) return undefined;

  const { rows, excepted } = cast;
  const { tests, measure } = chosen;
  const parents = parentsFor(wanted);
  for (const [index, row] of rows.entries())
    Object.assign(row, parents[Math.floor((index * parents.length) / rows.length)]);
  const lists = listsFor(
    finder,
    parents.map((parent) => ({ ...model, ...parent })),
    rows,
    draw,
  );
  const criteria = withoutUndefined({
    where: [...lists.where, ...tests.map(({ condition }) => condition)],
    except: excepted.length > 0 ? excepted.map((row) => row[record.id] ?? null) : undefined,
    best: measure && { field: measure.scale.field, end: measure.end, count },
  });
  const meant = selectedRows(rows, criteria, record.id, world.now);
  const pages = pagesOf(lists.steps, rows, pageSize, world);
  const shown = new Set(pages.flatMap((page) => page.rows));
  if (meant?.length !== count || !fittingRows(rows, criteria, record.id).every((row) => shown.has(row)))
    return undefined;

  const under = listed(detailsOf({ asked: lists.under }).map(inPassing));
  const said = criteriaInWords(criteria, crowd, draw) + (under && ` (look under ${under})`);
  const selection = { record: record.name, ...criteria, said, lists: lists.steps };
  return { ...cast, selection, meant, pages, pageSize, scales: crowd.scales, advice: adviceOn(criteria, lookUp) };
}
