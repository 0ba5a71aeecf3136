import fc from "fast-check";
import { itemAt } from "../base/item-at.js";
import { canonical, equal, type JsonObject } from "../base/json.js";
import { isIdName } from "../base/names.js";
import { leavesOf, nameAt } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import { scriptedCallId, type Message } from "../domain/message.js";
import { sitesOf } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { fits } from "../schema/validate/fits.js";
import { effectOfCall, effectOfTool } from "../world/draft/effects.js";
import { phraseFromName, requestPhrasesOf } from "../world/draft/request-phrase.js";
import { capital, detailsOf, inPassing, listed } from "./details.js";
import { largeResult } from "./stand-ins/large-result.js";
import { argumentsThrough } from "./values.js";

// Earlier turns of a conversation. They use only tools that are offered, and calls that are valid.

/** A request that was carried out earlier. */
export interface Exchange {
  tool: string;
  values: JsonObject;
  onlyReads: boolean;
  request: string;
  result: string;
}

export interface HistoryMaker {
  /** Exchanges that have no bearing on a request: none is about its records, and none has done what it asks. */
  exchangesBefore(plan: Pick<Plan, "tool" | "asked">): Exchange[];
}

const [mostTools, callsPerTool] = [12, 10];

function exchangesWith(tool: Tool, tools: Tool[], task: string): Exchange[] {
  const [top] = sitesOf(tool.schema);
  const bases = top && argumentsThrough(top, tool);
  const drawn = bases ? fc.sample(bases, { seed: 3, numRuns: callsPerTool, unbiased: true }) : [];
  const different = [...new Map(drawn.map((values) => [canonical(values), values])).values()];
  return different
    .filter((values) => fits(tool.schema, values) && !tool.refusalOf?.(values))
    .map((values, index) => {
      const details = listed(detailsOf({ asked: values }).map(inPassing));
      return {
        tool: tool.name,
        values,
        onlyReads: effectOfCall(tool, values) === "reads",
        request: `${capital(task)}${details && ` with ${details}`}.`,
        result: largeResult({ tool, values }, tools, index),
      };
    });
}

function allExchanges(tools: Tool[]): Exchange[] {
  const phrases = requestPhrasesOf(tools);
  // A scripted call that skips what a rule puts before it would teach the model to do the same.
  const standAlone = tools.filter(({ rules }) => !rules?.after.length);
  const [reading, acting] = ["reads", "acts"].map((effect) =>
    standAlone.filter((tool) => effectOfTool(tool) === effect),
  ) as [Tool[], Tool[]];
  const byTool = [...reading, ...acting]
    .slice(0, mostTools)
    .map((tool) => exchangesWith(tool, tools, phrases.get(tool.name) ?? phraseFromName(tool.name)));
  return Array.from({ length: callsPerTool }, (_, round) =>
    byTool.flatMap((own) => own.slice(round, round + 1)),
  ).flat();
}

const makers = new WeakMap<Tool[], HistoryMaker>();

export function historyMaker(tools: Tool[]): HistoryMaker {
  let all: Exchange[] | undefined;
  const maker = makers.get(tools) ?? {
    exchangesBefore({ tool, asked }) {
      all ??= allExchanges(tools);
      const ids = leavesOf(asked).flatMap(([path, value]) => (isIdName(nameAt(path)) ? [`${value}`] : []));
      const names = Object.values(asked).filter((value) => typeof value === "string");
      const unrelated = all.filter((exchange) => {
        const actsOnSameThing =
          !exchange.onlyReads && Object.values(exchange.values).some((value) => names[0] === value);
        const said = exchange.request + exchange.result;
        return (
          !(exchange.tool === tool && equal(exchange.values, asked)) &&
          !actsOnSameThing &&
          !ids.some((id) => said.includes(id))
        );
      });
      const otherLookUps = unrelated.filter((exchange) => exchange.onlyReads && exchange.tool !== tool);
      return otherLookUps.length > 0 ? otherLookUps : unrelated;
    },
  };
  makers.set(tools, maker);
  return maker;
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
