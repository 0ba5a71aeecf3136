import { InputError } from "../../core/base/input-error.js";
import type { Case, Message } from "../../core/domain/case.js";
import { planJudge } from "../../core/generate/plan-judge.js";
import { caseId } from "../../core/generate/wording.js";
import type { Tool } from "../../core/schema/tools.js";
import type { SuiteFile } from "./format.js";
import { suggestion } from "./nearest.js";

type Written = NonNullable<SuiteFile["cases"]>[number];

export function writtenCase(
  { prompt, messages: given, split = "dev", expect }: Written,
  tools: Tool[],
  closeObjects: boolean,
): Case {
  if ((prompt === undefined) === (given === undefined))
    throw new InputError('a case has either a "prompt" or "messages".');
  const messages = (given as Message[] | undefined) ?? [{ role: "user", content: prompt as string }];
  const written = { id: caseId(messages), strategy: "written", wording: "written", split, messages, target: null };
  if (typeof expect !== "object")
    return { ...written, tool: null, asked: null, ...(expect && { expectsNoCall: true }) };

  const names = tools.map(({ name }) => name);
  if (!names.includes(expect.tool))
    throw new InputError(`the case expects the tool "${expect.tool}". ${suggestion(expect.tool, names)}`);
  const violations = planJudge(tools, { closeObjects })({ tool: expect.tool, asked: expect.arguments ?? {} });
  const violation = violations?.find(({ kind }) => kind !== "required");
  if (violation)
    throw new InputError(`the case expects arguments that break the schema at ${violation.path}. ${violation.message}`);
  return { ...written, tool: expect.tool, asked: expect.arguments ?? null };
}
