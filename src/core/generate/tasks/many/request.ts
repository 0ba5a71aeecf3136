import { itemAt } from "../../../base/item-at.js";
import { equal, withoutUndefined, type JsonObject } from "../../../base/json.js";
import { anyIndex, parentOf, valueAt, without, withValueAt } from "../../../base/pointer.js";
import type { Plan } from "../../../domain/case.js";
import type { Step } from "../../../domain/task.js";
import type { Mistake } from "../../../domain/walk.js";
import type { Row } from "../../../domain/world.js";
import { parametersOf } from "../../../schema/sites.js";
import { filtersOf } from "../../../simulate/filters.js";
import { simulationOf } from "../../../simulate/simulation.js";
import { referencesOf } from "../../../world/calls.js";
import { inTypeOf, isSameId } from "../../../world/ids.js";
import { isSoundRow } from "../../../world/population.js";
import type { WorldRecord, WorldTool } from "../../../world/world.js";
import { requestsAt, type HardRequest } from "../../hard/strategy.js";
import { castPlan } from "../../policy/cast.js";
import { clausesFor, holdsIn, situationOf, type Situation } from "../../policy/situation.js";
import { randomStream } from "../../random.js";
import { findersFor, neededKeysOf, type Finder } from "../finder.js";
import { replacesSomething } from "../plain.js";
import { sayWhich } from "../search.js";
import { callOf, optionalsFor, type TaskVariant } from "../strategy.js";
import { fittingRows } from "./criteria.js";
import { selected, type Selected, type Wanted } from "./select.js";

// What all tasks share in which the user describes rows, and the model has to work out which they are.

/** A selection for one tool, as a request. */
export interface SelectedRequest extends Selected {
  finder: Finder;
  request: HardRequest;
  /** The tool's call for each of these rows. */
  callsOn(rows: Row[]): Step[];
}

export const aLongList = "a tool that takes an ID, and a list that shows it with a text and with a number or a date";

/** Whether the same call can be made for each of several rows. Nobody moves all their appointments to one slot. */
export function takesEachRow({ tool, key, record }: Finder): boolean {
  const others = neededKeysOf(tool).flatMap(({ path }) =>
    path === key.path ? [] : (tool.binding().parameters[anyIndex(path)]?.ref ?? []),
  );
  const parents = [...Object.values(record.refs), tool.world.user?.record];
  return (
    tool.binding().record === record.name && !tool.facts.sequential && others.every((ref) => parents.includes(ref))
  );
}

/** The ways to list the rows that a tool acts on. */
export function listFinders(tool: WorldTool): Finder[] {
  if (tool.world.voice?.isEnglish === false) return [];
  const searches = ({ lookUp }: Finder): boolean =>
    parametersOf(lookUp).some((site) => site.required && lookUp.parameter(site.path).kind === "query");
  const suits = ({ picksOne, through, key, record }: Finder): boolean =>
    !picksOne && !through && parentOf(key.path) === "" && !record.isNamed;
  return findersFor(tool).flatMap(
    (finders) => finders.filter(suits).sort((a, b) => Number(searches(a)) - Number(searches(b)))[0] ?? [],
  );
}

/** A request that keeps to the rules, by someone, with the rows that it names. */
export function castRequest(tool: WorldTool, asked: JsonObject): Plan | undefined {
  const plan = castPlan({ tool: tool.name, strategy: "", asked, target: null }, tool.world);
  return plan && !replacesSomething({ tool, values: plan.asked }) ? plan : undefined;
}

/** Returns the test of whether a row could be, and the call would change it and keep to the rules. */
function allowsInPlaceOf(model: Row, record: WorldRecord, situation: Situation): (row: Row) => boolean {
  const { tool } = situation.call;
  const edits = filtersOf(situation.call).filter(({ ref, field = "", value }) => !ref && !equal(model[field], value));
  return (row) => {
    if (edits.some(({ field = "", value }) => equal(row[field], value))) return false;
    const rows = Object.entries(situation.rows).map(([name, own]) => [name, own.row === model ? { ...own, row } : own]);
    const changed = { ...situation, rows: Object.fromEntries(rows) as Situation["rows"] };
    return (
      isSoundRow(row, record, tool.world) && clausesFor(tool).every((clause) => holdsIn(clause, changed) !== false)
    );
  };
}

/** The look-ups, rows and advice of a selection, as parts of a request. */
export function withSelection(plan: Plan, found: Selected, withheld: string[], idPath?: string): HardRequest {
  const { selection, rows, pages, pageSize, advice } = found;
  const cast = Object.entries(plan.cast ?? {}).filter(([record]) => record !== selection.record);
  const lookUps = pages.map(({ step }) => step);
  return withoutUndefined({
    asked: plan.asked,
    user: plan.user,
    unsaid: plan.unsaid,
    cast: cast.length > 0 ? Object.fromEntries(cast) : undefined,
    rows: { [selection.record]: rows },
    task: withoutUndefined({
      lookUps,
      withheld,
      pageSize,
      advice,
      selection: withoutUndefined({ ...selection, idPath }),
    }),
  });
}

function selectedRequest(
  finder: Finder,
  base: JsonObject,
  seed: number,
  order: Pick<Wanted, "level" | "shape" | "count">,
): SelectedRequest | undefined {
  const { tool, key, record } = finder;
  const plan = castRequest(tool, base);
  if (!plan) return undefined;
  const call = { tool, values: plan.asked };
  const [situation, given] = [situationOf(call, plan), valueAt(plan.asked, key.path)];
  const model = Object.values(situation.rows).find(
    (own) => own.record === record && isSameId(own.row[record.id], given),
  )?.row;
  const draw = { call, stated: without(plan.asked, key.path), user: plan.user, random: randomStream(seed) };
  const found = model && selected({ finder, model, allows: allowsInPlaceOf(model, record, situation), draw, ...order });
  if (!found) return undefined;

  const callsOn = (rows: Row[]): Step[] =>
    rows.map((row) => callOf(tool, withValueAt(plan.asked, key.path, inTypeOf(given, row[record.id] ?? null))));
  const [asked = {}, ...further] = callsOn(found.meant).map((step) => step.arguments);
  const common = withSelection(plan, found, [key.path], key.path);
  // The call may name another row of the same record, as a transfer does. That row is then in the list too.
  const named = referencesOf({ tool, values: draw.stated }).filter(({ ref }) => ref === record.name);
  const { tables } = simulationOf(plan, tool.world);
  found.rows.push(...named.map(({ value }) => tables.find(record.name, value)).filter((row) => row !== undefined));
  const remark = sayWhich(finder, found.selection.said);
  return { ...found, finder, callsOn, request: { ...common, asked, remark, ...(further.length > 0 && { further }) } };
}

/** Requests for a finder's tool, which `finish` gives their answer and their wrong walks. */
export function selectionVariant(
  trigger: string,
  finder: Finder,
  order: Pick<Wanted, "level" | "shape" | "count">,
  finish: (found: SelectedRequest, seed: number) => HardRequest | undefined,
): TaskVariant {
  const make = (base: JsonObject, seed: number): HardRequest | undefined => {
    const found = selectedRequest(finder, base, seed, order);
    return found && finish(found, seed);
  };
  return { trigger, requests: requestsAt(finder.key, finder.tool, make, optionalsFor(finder.tool)) };
}

/** What a model would take that reads only the first page, where that is not what is meant. */
export function firstPageMistake({ pages, selection, meant, finder, callsOn }: SelectedRequest): Mistake[] {
  const seen = fittingRows(itemAt(pages, 0).rows, selection, finder.record.id, finder.tool.world.now);
  const taken = seen.slice(0, meant.length);
  if (taken.length === 0 || meant.every((row) => taken.includes(row))) return [];
  const [name, did] =
    selection.lists.length > 1
      ? ["stops-at-the-first-list", "It looked at only the first list."]
      : ["stops-at-the-first-page", "It looked at only the first page."];
  return [{ name, did, lookUps: 1, acts: callsOn(taken) }];
}
