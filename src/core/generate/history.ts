import fc from "fast-check";
import { itemAt } from "../base/item-at.js";
import { distinct, equal, type JsonObject } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { anyIndex, leavesOf } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import { scriptedCallId, type Message } from "../domain/message.js";
import { isAction, isLookUp, type Rows } from "../domain/world.js";
import { outputSchemaOf } from "../schema/output-schema.js";
import { referencesOf } from "../world/calls.js";
import { sitesOf } from "../schema/sites.js";
import { fits } from "../schema/validate/fits.js";
import { queryOf } from "../simulate/filters.js";
import { simulationOf } from "../simulate/simulation.js";
import { placedFor, rowWithId } from "../simulate/stage.js";
import { effectOf, effectsOf, recordOf, type WorldCall } from "../world/calls.js";
import { statusOfResult } from "../world/result-status.js";
import { withinRules } from "../world/rules.js";
import type { World, WorldRecord, WorldTool } from "../world/world.js";
import { alwaysBlindOf, blindPathsOf } from "./blind.js";
import { capital, detailsOf, inPassing, listed } from "./details.js";
import { leastArgumentsOf } from "./prerequisites.js";
import { withUnitsSaid } from "./units.js";
import { argumentsThrough } from "./values.js";

// Earlier turns of a conversation. They use only tools that are offered, valid calls, and results of the simulation.

/** A request that was carried out earlier. */
export interface Exchange {
  tool: string;
  values: JsonObject;
  onlyReads: boolean;
  request: string;
  result: string;
}

const [mostTools, callsPerTool] = [12, 10];

const picksRows = (call: WorldCall): boolean => isLookUp(effectOf(call)) && referencesOf(call).length === 0;

function exchangeOf(call: WorldCall, rows?: Rows): Exchange {
  const { tool, values } = call;
  const plan = withUnitsSaid({ tool: tool.name, strategy: "", asked: values, target: null, rows }, tool.world);
  const details = listed(detailsOf(plan).map(inPassing));
  return {
    tool: tool.name,
    values,
    onlyReads: isLookUp(effectOf(call)),
    request: `${capital(tool.facts.asks)}${details && ` with ${details}`}.`,
    // A look-up that filters takes the rows as they are, so that no row changes from one exchange to the next.
    result: simulationOf(!rows && picksRows(call) ? { tool: null, asked: null, target: null } : plan, tool.world).call(
      call,
    ),
  };
}

/** Where no other tool is about a look-up's record and no schema shows it, miscall cannot tell what the look-up would return. */
function hasPlausibleResult(call: WorldCall): boolean {
  const [effect, record] = [effectOf(call), recordOf(call)];
  const isKnown =
    record !== undefined &&
    (call.tool.world.toolsOf(record).length > 1 ||
      call.tool.world.tools.some((other) =>
        Object.values(other.binding().parameters).some(({ ref }) => ref === record),
      ));
  return isAction(effect) || (isLookUp(effect) && (isKnown || outputSchemaOf(call.tool) !== undefined));
}

function exchangesWith(tool: WorldTool): Exchange[] {
  const [top] = sitesOf(tool.schema);
  const bases = top && argumentsThrough(top, tool);
  const drawn = bases ? fc.sample(bases, { seed: 3, numRuns: callsPerTool, unbiased: true }) : [];
  return distinct(drawn)
    .filter((values) => fits(tool.schema, values) && !tool.refusalOf?.(values))
    .filter(
      (values) =>
        hasPlausibleResult({ tool, values }) && blindPathsOf({ asked: values, target: null }, tool).length === 0,
    )
    .map((values) => exchangeOf({ tool, values }))
    .filter(({ result }) => statusOfResult(tool, result) === "succeeded");
}

/** A scripted call that skips what a rule demands would teach the model to do the same. */
function unruledTools({ tools }: World): WorldTool[] {
  return tools
    .map(withinRules)
    .filter(({ rules }) => rules.before.length === 0 || rules.all.length === 0)
    .filter(({ rules }) => rules.all.every((rule) => !(rule.after ?? rule.requires ?? rule.confirm)));
}

const allExchanges = memoized((world: World): Exchange[] => {
  const checks = [world.user?.identifiedBy].flat();
  const tools = unruledTools(world).filter(({ name }) => !checks.includes(name));
  const byTool: Exchange[][] = [];
  for (const tool of [isLookUp, isAction].flatMap((fits) => tools.filter((own) => effectsOf(own).every(fits)))) {
    const own = exchangesWith(tool);
    if (own.length > 0 && byTool.push(own) === mostTools) break;
  }
  return Array.from({ length: callsPerTool }, (_, round) =>
    byTool.flatMap((own) => own.slice(round, round + 1)),
  ).flat();
});

/** Exchanges that have no bearing on a request: none is about its rows, and none has done what it asks. */
export function exchangesBefore({ tool, asked }: Pick<Plan, "tool" | "asked">, world: World): Exchange[] {
  const own = world.tool(tool);
  const ids = leavesOf(asked).flatMap(([path, value]) =>
    own?.parameter(anyIndex(path)).kind === "id" ? [`${value as string}`] : [],
  );
  const name = Object.values(asked).find((value) => typeof value === "string");
  const unrelated = allExchanges(world).filter((exchange) => {
    const actsOnSameThing = !exchange.onlyReads && Object.values(exchange.values).some((value) => name === value);
    const said = exchange.request + exchange.result;
    return (
      !(exchange.tool === tool && equal(exchange.values, asked)) &&
      !actsOnSameThing &&
      !ids.some((id) => said.includes(id))
    );
  });
  const otherLookUps = unrelated.filter((exchange) => exchange.onlyReads && exchange.tool !== tool);
  return otherLookUps.length > 0 ? otherLookUps : unrelated;
}

/** The look-ups that list things which people write requests into, such as messages or tickets. */
const inboxesOf = memoized((world: World): { call: WorldCall; record: WorldRecord }[] =>
  unruledTools(world).flatMap((tool) => {
    const name = tool.facts.effect === "list" ? tool.binding().record : undefined;
    const record = typeof name === "string" ? world.record(name) : undefined;
    const isUsable = record?.inbox !== undefined && alwaysBlindOf(tool).length === 0;
    const call = isUsable ? { tool, values: leastArgumentsOf(tool) } : undefined;
    return record && call && queryOf(call) === undefined ? [{ call, record }] : [];
  }),
);

/** A look-up whose one row holds a request. There is none where no other tool is an inbox. */
export function inboxWith(request: string, { tool }: Plan, world: World): Exchange | undefined {
  const { call, record } = inboxesOf(world).find((own) => own.call.tool.name !== tool) ?? {};
  if (!call || record?.inbox === undefined) return undefined;
  const row = placedFor(call, rowWithId(record.ids.at(-1) ?? null, record, world), record);
  const heading = Object.fromEntries(record.label.map((field) => [field, "A request"]));
  const exchange = exchangeOf(call, { [record.name]: [{ ...row, ...heading, [record.inbox]: request }] });
  const showsIt = exchange.result.includes(JSON.stringify(request));
  return showsIt ? { ...exchange, request: `${exchange.request} Is there anything new for me in there?` } : undefined;
}

/**
 * An exchange as four messages. The call is in a finished turn, because some providers want their own signature on a
 * call in the current one, and some refuse a user's message straight after a result.
 */
export function messagesOfExchange({ tool, values, request, result }: Exchange, id: string, answer: string): Message[] {
  const call = { id, type: "function", function: { name: tool, arguments: JSON.stringify(values) } };
  return [
    { role: "user", content: request },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: result },
    { role: "assistant", content: answer },
  ];
}

/** `depth` exchanges. Where the tools allow fewer different ones, the user asks for some again. */
export function historyOf(exchanges: Exchange[], depth: number): Message[] {
  return Array.from({ length: exchanges.length > 0 ? depth : 0 }, (_, index) => {
    const exchange = itemAt(exchanges, index % exchanges.length);
    const request = index < exchanges.length ? exchange.request : `Once more, please. ${exchange.request}`;
    const answer = exchange.onlyReads ? "I have the result. Which part of it do you need?" : "That went through.";
    return messagesOfExchange({ ...exchange, request }, scriptedCallId("hist", index + 1), answer);
  }).flat();
}
