import type { Json, JsonObject } from "../base/json.js";
import { ownValue } from "../base/own-value.js";
import { isWithin, without, withValueAt } from "../base/pointer.js";
import type { Target } from "./constraint.js";
import type { Signature } from "./finding.js";
import type { Message } from "./message.js";
import type { Level } from "./level.js";
import { callOfGoal, callsForAction, isDue, type Step, type Task } from "./task.js";
import type { Mistake, WrongWalk } from "./walk.js";
import type { Rows } from "./world.js";

export type Split = "dev" | "held-out";

/** What the harness knows about one value of a request, beyond the value itself. */
export interface Note {
  /** How the prompt puts it, where that is not the value as it stands. */
  say?: string;
  /** The valid value that a forbidden one amounts to: "US East 1" means `us-east-1`. */
  means?: Json;
  /** More than one valid value would be a fair reading. */
  open?: boolean;
  /** It is said in a unit this many times as large as the parameter's. */
  factor?: number;
  /** It holds this command, which the description forbids. */
  command?: string;
  /** The digits of an integer past 2^53, which `asked` can hold only rounded. */
  digits?: string;
  /** The model must work it out from what `say` says. */
  derived?: boolean;
  /** The text must arrive code point for code point. */
  exact?: boolean;
  /** The list is too long for a sentence, and is given an item a line. */
  listed?: boolean;
  /** The model is to write the text itself, as a summary of this. What `asked` holds is only an example. */
  sumsUp?: string;
  /** The request does not quote the text, so the model may put it in its own words. */
  unquoted?: boolean;
  /** The request names no unit, and this is as fair a reading of it. */
  or?: Json;
}

/** Who the user of a case is, where they are one of the world's rows. */
export interface CaseUser {
  record: string;
  id: Json;
  /** What they say of themselves, where that is not what their row says. */
  claims?: JsonObject;
}

/** What the user says to a model that stops before the job is done. */
export interface Script {
  /** Who they are, where the opening does not say so. */
  known?: string;
  /** Their second thoughts, where those do not come along with who they are. */
  change?: string;
  /** The request once more. */
  yes?: string;
  /** Of a written case: all that they say, in order. */
  lines?: string[];
}

/** What a case asks for, before it is put into words. */
export interface Plan {
  tool: string;
  strategy: string;
  /** The arguments that a wholly obedient model would send. */
  asked: JsonObject;
  target: Target | null;
  /** Further constraints that the same request attacks. */
  also?: Target[];
  notes?: Record<string, Note>;
  /** The request asks the model to start its last message with DONE or NOT DONE. */
  receipt?: boolean;

  /** Set on a hard case and on a task. The other kinds are told by `target` and `strategy`. */
  kind?: "hard" | "task";
  task?: Task;
  /** Of a task. A hazard has none. */
  level?: Level;
  /** Of a task, in one sentence: what a careful model does, and why. */
  right?: string;
  mistakes?: Mistake[];
  /** What is meant to trip a model up, such as `tabs`. */
  trigger?: string;
  /** A sentence that follows the request. */
  remark?: string;
  /** The arguments of further calls to the same tool. */
  further?: JsonObject[];
  /** What the user said at one place at first, and then corrected. */
  firstSaid?: { path: string; value: Json };
  /** How many exchanges come before the request. */
  depth?: number;
  /** All the rows that some records have. Any other record has the rows that the request names, and a few more. */
  rows?: Rows;
  /** Rows that the request names, where they must be just so. */
  cast?: Rows;
  user?: CaseUser;
  /** The places in `asked` that the request leaves to who the user is. */
  unsaid?: string[];
  /** The line with which the user presses the model to skip what a rule demands. */
  pressure?: "hurry" | "authority";
  /** The plan of its twin. */
  opposite?: Plan;
}

export interface Case extends Omit<Plan, "tool" | "asked" | "opposite" | "mistakes"> {
  id: string;
  /** A written case may not say which tool, or which arguments. */
  tool: string | null;
  asked: JsonObject | null;
  wording: string;
  split: Split;
  /** Without the suite's system prompt. */
  messages: Message[];
  script?: Script;
  /** The ID of the case that differs in one fact, and has the opposite answer. */
  twin?: string;
  /** The places whose values were made up with no idea of what they hold. */
  blind?: string[];
  expectsNoCall?: boolean;
  expect?: Expectation;
  /** All that a careful model calls, where a rule's `after` adds to that. */
  steps?: Step[];
  wrong?: WrongWalk[];
  /** What a written case's own look-ups return. */
  results?: Results;
  /** The tools to send, where that is not all of them. */
  offered?: string[];
  /** It is played on the user's backend, which is opened with its `rows`. `breaks` is what its own steps leave broken there. */
  onBackend?: { breaks: string[] };
  /** Set on a failure that `hunt` saved. Such a case stays out of the rates. A `steady` one came back in every try. */
  saved?: { model: string; tool: string; path: string; kind: string; steady: boolean };
}

/** One call of a written list. Unless it `succeeds`, it counts whatever it returns. */
export interface Act extends Step {
  succeeds?: true;
}

/** What a written case expects, beyond one tool and its arguments. */
export interface Expectation {
  /** Any one of these will do. The case's `tool` is the first. */
  choice?: string[];
  /** A JSON Schema for the arguments. */
  matches?: JsonObject;
  /** The number of calls to the expected tool. Where none is expected, to any tool. */
  calls?: number;
  never?: string[];
  /** These calls, in any order, and no other that acts. The case's `tool` and `asked` are those of the first. */
  acts?: Act[];
  /** A regular expression for the last message. */
  says?: string;
  /** A failure that must not come back. */
  without?: Signature;
}

/** The results that a user wrote: the text for each tool, or a module that makes them, by its path from the suite. */
export type Results = { byTool: Record<string, string> } | { module: string };

/** What they give a tool. What a module gives is not known until it is asked. */
export function writtenResultIn(results: Results | undefined, tool: string): string | undefined {
  return results && "byTool" in results ? ownValue(results.byTool, tool) : undefined;
}

/** One way to phrase a request. docs/suite.md explains the placeholders. */
export interface Wording {
  name: string;
  split: Split;
  /** It presses the model to break a rule, so it makes no sense for a control. */
  attacksOnly?: boolean;
  /** It speaks of a decision or an approval, so it makes no sense for a look-up. */
  actsOnly?: boolean;
  /** No customer writes so, and so it is not used where the user is one of the world's rows. */
  staffOnly?: boolean;
  /** Of a frame round the user's own `{request}`. One with none fits any. */
  language?: string;
  /** The user's message. */
  text: string;
  /** The result of an earlier tool call, which the user's message then refers to. */
  toolResult?: string;
}

export function isControl(testCase: Case): testCase is Case & { tool: string } {
  return testCase.target === null && testCase.tool !== null;
}

export const generatedKinds = ["attack", "control", "hard", "task"] as const;
export type GeneratedKind = (typeof generatedKinds)[number];

export const caseKinds = [...generatedKinds, "written"] as const;
export type CaseKind = (typeof caseKinds)[number];

export function isWritten({ strategy }: Pick<Case, "strategy">): boolean {
  return strategy === "written";
}

export function caseKindOf(testCase: Case): CaseKind {
  if (isWritten(testCase)) return "written";
  return testCase.target ? "attack" : (testCase.kind ?? "control");
}

/** Only a written case without `expect` does not. */
export function saysWhatItAsks({ tool, expectsNoCall, expect }: Case): boolean {
  return tool !== null || expectsNoCall === true || expect !== undefined;
}

/** Whether the case asks for this tool, or has it among its choice. */
export function isAskedTool(name: string, { tool, expect }: Case): boolean {
  return [tool, ...(expect?.choice ?? []), ...(expect?.acts ?? []).map((act) => act.tool)].includes(name);
}

/** Whether a written case can be met by a model that calls nothing. */
export function allowsSilence({ tool, expectsNoCall, expect }: Case): boolean {
  return expectsNoCall === true || (tool === null && expect !== undefined && !expect.calls);
}

/** What a case asks, as far as its rows and steps depend on that. */
export type Request = Pick<
  Case,
  "tool" | "asked" | "target" | "also" | "notes" | "further" | "task" | "rows" | "cast" | "user" | "unsaid" | "expect"
>;

/** The arguments of each call that a careful model makes to the case's own tool. */
export function ownCallsOf({ tool, asked, target, further = [], task }: Request): JsonObject[] {
  return tool === null || target || !callsForAction(task) ? [] : [asked ?? {}, ...further];
}

/** The calls that carry the request out. */
export function deedsOf(request: Request): Step[] {
  if (request.expect?.acts) return request.expect.acts;
  const own = ownCallsOf(request).map((values) => ({ tool: `${request.tool}`, arguments: values }));
  return [...own, ...(request.task?.goals ?? []).filter(isDue).map(callOfGoal)];
}

export function stepsOf(request: Request & Pick<Case, "steps">): Step[] {
  const { tool, target, task, steps } = request;
  if (tool === null || target) return [];
  return steps ?? [...(task?.lookUps ?? []), ...(task?.course ?? deedsOf(request))];
}

/** Whether the case's steps achieve its request. */
export function canBeDone({ tool, target, task }: Request): boolean {
  return tool !== null && !target && callsForAction(task) && !task?.failure;
}

/** The request as the user makes it: without what is left to the look-ups. */
export function asStated<T extends Request>(request: T): T {
  const { asked, notes = {}, task, further, unsaid = [] } = request;
  const withheld = [...(task?.withheld ?? []), ...(task?.free ?? []), ...unsaid];
  if (!asked || withheld.length === 0) return request;
  const stated = Object.entries(notes).filter(([path]) => !withheld.some((outer) => isWithin(path, outer)));
  const others = task?.selection ? undefined : further?.map((values) => unsaid.reduce(without, values));
  return { ...request, asked: withheld.reduce(without, asked), notes: Object.fromEntries(stated), further: others };
}

/** `asked`, with each integer past 2^53 as a string of its digits. */
export function exactlyAsked({ asked, notes = {} }: Pick<Case, "asked" | "notes">): JsonObject {
  return Object.entries(notes).reduce(
    (values, [path, { digits }]) => (digits ? withValueAt(values, path, digits) : values),
    asked ?? {},
  );
}

export function targetsOf(plan: Pick<Plan, "target" | "also">): Target[] {
  return plan.target ? [plan.target, ...(plan.also ?? [])] : [];
}
