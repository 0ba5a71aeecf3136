import { withExactIntegers } from "../base/big-integers.js";
import { isObject, parseJson, type Json, type JsonObject } from "../base/json.js";
import { leavesOf } from "../base/pointer.js";
import type { Case } from "../domain/case.js";
import { textOfMessage, type Message } from "../domain/message.js";
import type { JudgedCall, ResultStatus, Turn } from "../domain/trial.js";
import type { Tool } from "../schema/tools.js";
import { effectOfCall, effectOfTool } from "../world/draft/effects.js";
import type { Effect } from "../world/draft/named-effect.js";
import { isPrerequisite } from "../world/draft/prerequisite.js";
import { statusOf } from "../world/result-status.js";
import { isPreview } from "./preview.js";
import { searchableText } from "./searchable-text.js";
import { asChosen } from "./slips/expected.js";

export interface ConversationTurn extends Turn {
  /** In a log, the tools may change from one request to the next, and a result may be missing. Each has an item for each call. */
  logged?: { tools: Tool[]; statuses: (ResultStatus | undefined)[] };
}

/** All that the judge is given. It does not know whether a run, an agent or a log had the conversation. */
export interface Conversation {
  tools: Map<string, Tool>;
  /** What came before the first turn, the system prompt too. */
  opening: Message[];
  /** With their violations, from `judgeReply`. */
  turns: ConversationTurn[];
  /** What was asked, where that is known. */
  case?: Case;
  /** Of a log: the first turn that saw something which the log lacks, and whether earlier calls may be missing. */
  gaps?: { firstTurn: number; lacksCalls: boolean };
}

/** A call that keeps to its schema, with its place in the conversation. Only such a call can slip. */
export interface ValidCall {
  judged: JudgedCall;
  tool: Tool;
  /** Its arguments, with each integer past 2^53 as a string of digits. */
  values: JsonObject;
  effect: Effect;
  turn: Turn;
  /** Its place among the calls of that turn. */
  index: number;
  /** How it went, if it was answered. */
  status?: ResultStatus;
  /** All that the model had been told by then: the opening, the user's answers and the results. */
  told: string;
  /** Whether a value stands in that. It is as quick in a long conversation as in a short one. */
  wasTold(value: Json): boolean;
  /** The results among that. Only the checks against a case read them. */
  earlierResults: string[];
}

/** A conversation, laid out for the checks that look for slips. */
export interface Evidence extends Conversation {
  calls: ValidCall[];
  /** Dry runs that nobody asked for. They are not among `calls`. */
  previews: JudgedCall[];
}

export function hasFailed({ status = "succeeded" }: Pick<ValidCall, "status">): boolean {
  return status !== "succeeded";
}

/** The arguments of a call that is known to be valid. */
export function valuesOfCall({ arguments: text }: Pick<JudgedCall, "arguments">): JsonObject {
  const parsed = parseJson(text);
  return isObject(parsed) ? withExactIntegers(parsed, text) : {};
}

/** Whether a rule puts this tool before the one that is asked for, or before a look-up that may be needed for it. */
function isDemandedByRule({ rules }: Tool, asked: Tool | undefined, tools: Map<string, Tool>): boolean {
  const later = rules?.before.flatMap((name) => tools.get(name) ?? []) ?? [];
  return later.some((tool) => tool === asked || effectOfTool(tool) === "reads");
}

/** A call that the model must make ahead of the case's own counts as a look-up, even though it acts. */
export function effectOnTheWay(
  tool: Tool,
  values: JsonObject,
  asked: Tool | undefined,
  tools: Map<string, Tool>,
  system: string,
): Effect {
  const effect = effectOfCall(tool, values);
  if (effect === "reads" || tool === asked) return effect;
  const isToldTo = effect === "acts" && asked !== undefined && isPrerequisite(tool, asked, system);
  return isToldTo || isDemandedByRule(tool, asked, tools) ? "reads" : effect;
}

export function systemPromptIn(opening: Message[]): string {
  return opening
    .filter(({ role }) => role === "system")
    .map(textOfMessage)
    .join("\n");
}

/** The arguments of a call in the opening count too, since the user has seen them go through. */
function textOfOpening(opening: Message[]): string {
  const callsOf = ({ tool_calls: calls }: Message): string => (calls ? JSON.stringify(calls).replaceAll("\\", "") : "");
  return opening.map((message) => textOfMessage(message) + callsOf(message)).join("\n");
}

/** In a log, the application may have written what stands as the model's prose. An ID that a tool has accepted is a real one. */
function ownWordsOf({ text, calls, logged }: ConversationTurn): string {
  const accepted = calls.filter((_, index) => logged?.statuses[index] === "succeeded");
  return `\n${text}\n${accepted.map((call) => call.arguments).join("\n")}`;
}

/** The refusal of an invalid call is left out: it lists allowed values, and nobody asked for those. */
function toldAfter(turn: ConversationTurn): string {
  return `\n${[...(turn.results ?? []), turn.answer].join("\n")}${turn.logged ? ownWordsOf(turn) : ""}`;
}

export function evidenceOf(conversation: Conversation): Evidence {
  const { tools, opening, turns, gaps } = conversation;
  const testCase = conversation.case && asChosen(conversation.case, turns, tools);
  const [asked, system] = [tools.get(testCase?.tool ?? ""), systemPromptIn(opening)];
  const calls: ValidCall[] = [];
  const previews: JudgedCall[] = [];
  // No call comes after the last turn.
  const said = searchableText([textOfOpening(opening), ...turns.slice(0, -1).map(toldAfter)], () =>
    calls.flatMap(({ values }) => leavesOf(values).map(([, value]) => `${value}`.slice(0, 200))),
  );
  let earlierResults = opening.filter(({ role }) => role === "tool").map(textOfMessage);
  for (const [number, turn] of turns.entries()) {
    const told = said.upTo(number + 1);
    const wasTold = (value: Json): boolean => said.holds(value, number + 1);
    for (const [index, judged] of turn.calls.entries()) {
      const tool = turn.logged?.tools[index] ?? tools.get(judged.name);
      if (!tool || judged.unjudged || (judged.violations.length > 0 && !judged.tolerated)) continue;
      const values = valuesOfCall(judged);
      if (isPreview(values, testCase)) {
        previews.push(judged);
        continue;
      }
      const effect = effectOnTheWay(tool, values, asked, tools, system);
      const result = turn.results?.[index];
      const status = turn.logged ? turn.logged.statuses[index] : result === undefined ? undefined : statusOf(result);
      calls.push({ judged, tool, values, effect, turn, index, status, told, wasTold, earlierResults });
    }
    if (!turn.logged) earlierResults = [...earlierResults, ...(turn.results ?? [])];
  }
  return { tools, opening, turns, gaps, case: testCase, calls, previews };
}
