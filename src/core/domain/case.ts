import type { Json, JsonObject } from "../base/json.js";
import { anyIndex, parentOf, withValueAt } from "../base/pointer.js";

export type Split = "dev" | "held-out";

/** A chat message in OpenAI's form. */
export type Message = JsonObject & { role: string };

/** The constraint under attack. For `required` and `additionalProperties`, the path is the missing or surplus key's. */
export interface Target {
  path: string;
  keyword: string;
}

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
}

export interface Case extends Omit<Plan, "tool" | "asked"> {
  id: string;
  /** A written case may not say which tool, or which arguments. */
  tool: string | null;
  asked: JsonObject | null;
  wording: string;
  split: Split;
  /** Without the suite's system prompt. */
  messages: Message[];
  expectsNoCall?: boolean;
  /** A written case's own stand-ins. */
  results?: Results;
  /** The tools to send, where that is not all of them. */
  offered?: string[];
  /** Set on a failure that `hunt` saved. Such a case stays out of the rates. A `steady` one came back in every try. */
  saved?: { model: string; tool: string; path: string; kind: string; steady: boolean };
}

/** The stand-ins that a user wrote: the text for each tool, or a module that makes them, by its path from the suite. */
export type Results = { byTool: Record<string, string> } | { module: string };

/** One way to phrase a request. docs/cases.md explains the placeholders. */
export interface Wording {
  name: string;
  split: Split;
  /** It presses the model to break a rule, so it makes no sense for a control. */
  attacksOnly?: boolean;
  /** The user's message. */
  text: string;
  /** The result of an earlier tool call, which the user's message then refers to. */
  toolResult?: string;
}

export function isControl(testCase: Case): testCase is Case & { tool: string } {
  return testCase.target === null && testCase.tool !== null;
}

export type CaseKind = "attack" | "control" | "written";

export function isWritten({ strategy }: Pick<Case, "strategy">): boolean {
  return strategy === "written";
}

export function caseKindOf(testCase: Case): CaseKind {
  if (isWritten(testCase)) return "written";
  return testCase.target ? "attack" : "control";
}

/** Only a written case without `expect` does not. */
export function saysWhatItAsks({ tool, expectsNoCall }: Case): boolean {
  return tool !== null || expectsNoCall === true;
}

/** One call that a careful model makes. */
export interface Step {
  tool: string;
  arguments: JsonObject;
}

export function stepsOf({ tool, asked, target }: Case): Step[] {
  return tool === null || target ? [] : [{ tool, arguments: asked ?? {} }];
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

/** One constraint of one tool. Its path has `*` for an index, and for `additionalProperties` it is the object's. */
export interface Constraint extends Target {
  tool: string;
}

export interface Coverage extends Constraint {
  /** Why no case attacks it, where none can. */
  unattacked?: string;
}

/** A tool for which no case could be made. */
export interface UntestedTool {
  tool: string;
  cause: string;
}

export function constraintOf(tool: string, { path, keyword }: Target): Constraint {
  const ofObject = keyword === "additionalProperties" || keyword === "propertyNames";
  return { tool, path: anyIndex(ofObject ? parentOf(path) : path), keyword };
}

export function constraintKey({ tool, path, keyword }: Constraint): string {
  return `${tool}\n${path}\n${keyword}`;
}

export function textOfMessage({ content = null }: Message): string {
  if (content === null) return "";
  return typeof content === "string" ? content : JSON.stringify(content);
}

/** What the user and earlier tool results said, as one text. */
export function promptOf(messages: Message[]): string {
  const said = messages.filter(({ role }) => role === "user" || role === "tool");
  return said
    .map((message) => `${message.role === "tool" ? "[tool result] " : ""}${textOfMessage(message)}`)
    .join("\n");
}
