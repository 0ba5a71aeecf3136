import { InputError } from "../../core/base/input-error.js";
import { child } from "../../core/base/pointer.js";
import type { Case, Message, Results } from "../../core/domain/case.js";
import { caseId } from "../../core/generate/phrase.js";
import { planJudge } from "../../core/generate/plan-judge.js";
import type { Tool } from "../../core/schema/tools.js";
import { bigIntegersAt, placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { suggestion } from "./nearest.js";
import { at } from "./tools.js";

type WrittenCase = NonNullable<SuiteFile["cases"]>[number];

interface SuiteContext {
  document: Document;
  tools: Tool[];
  closeObjects: boolean;
  /** The `results` of the case at this pointer. */
  resultsOf(pointer: string): Results | undefined;
}

function messagesOf({ prompt, messages }: WrittenCase): Message[] {
  if (prompt !== undefined && messages === undefined) return [{ role: "user", content: prompt }];
  if (messages !== undefined && prompt === undefined) return messages as Message[];
  throw new InputError('a case has either a "prompt" or "messages".');
}

function expectationOf(
  { expect }: WrittenCase,
  pointer: string,
  { document, tools, closeObjects }: SuiteContext,
): Pick<Case, "tool" | "asked" | "notes" | "expectsNoCall"> {
  if (typeof expect !== "object") return { tool: null, asked: null, ...(expect && { expectsNoCall: true }) };
  const names = tools.map(({ name }) => name);
  if (!names.includes(expect.tool))
    throw new InputError(`the case expects the tool "${expect.tool}". ${suggestion(expect.tool, names)}`);
  const violations = planJudge(tools, { closeObjects })({ tool: expect.tool, asked: expect.arguments ?? {} });
  const notes = bigIntegersAt(document, `${pointer}/expect/arguments`).map(
    ([path, digits]) => [path, { digits }] as const,
  );
  // It need not name every argument, and two integers that are rounded may look like one.
  const violation = violations?.find(
    ({ kind, keyword }) => kind !== "required" && (keyword !== "uniqueItems" || notes.length === 0),
  );
  if (violation)
    throw new InputError(`the case expects arguments that break the schema at ${violation.path}. ${violation.message}`);
  return {
    tool: expect.tool,
    asked: expect.arguments ?? null,
    ...(notes.length > 0 && { notes: Object.fromEntries(notes) }),
  };
}

function writtenCase(written: WrittenCase, pointer: string, context: SuiteContext): Case {
  const results = context.resultsOf(pointer);
  return at(
    () => placeIn(context.document, pointer),
    () => {
      const messages = messagesOf(written);
      return {
        // One prompt may be tried against several results.
        id: caseId(results ? [messages, results] : messages),
        strategy: "written",
        wording: "written",
        split: written.split ?? "dev",
        messages,
        target: null,
        ...expectationOf(written, pointer, context),
        ...(results && { results }),
      };
    },
  );
}

export function writtenCases(written: WrittenCase[], context: SuiteContext): Case[] {
  const ids = new Set<string>();
  return written.map((entry, index) => {
    const pointer = child("/cases", index);
    const testCase = writtenCase(entry, pointer, context);
    if (ids.has(testCase.id))
      throw new InputError(
        `${placeIn(context.document, pointer)}: this case stands twice. To send cases more than once, set "repeats".`,
      );
    ids.add(testCase.id);
    return testCase;
  });
}
