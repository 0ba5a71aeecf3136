import type { Case } from "../../core/domain/case.js";
import type { Slot } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { Correction, FullTrial, JudgedCall, Outcome, Turn, Usage } from "../../core/domain/trial.js";
import { correctionMessage, type Judge } from "../../core/judge/judge.js";
import { slipsOf, type ValidReply } from "../../core/judge/slips.js";
import { Undecidable } from "../../core/schema/pattern.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Ask } from "../../io/endpoint/client.js";
import { correctionMessages } from "../../io/endpoint/protocols/chat/follow-up.js";
import type { Reply } from "../../io/endpoint/reply.js";

/** One model, ready to be asked and judged. */
export interface TestedModel {
  entry: ModelEntry;
  ask: Ask;
  judge: Judge;
  tools: Map<string, Tool>;
  system?: string;
}

/** `one` is given for a first reply, whose valid calls are compared with what the case asked. */
export function judgeReply(
  reply: Reply,
  { judge, tools, system }: Omit<TestedModel, "entry" | "ask">,
  testCase?: Case,
): Turn {
  const valid: ValidReply = { calls: [], text: reply.text };
  let undecidable: string | undefined;
  const calls = reply.calls.map((call): JudgedCall => {
    const received = { name: call.name, arguments: call.arguments, violations: [], slips: [] };
    try {
      if (call.cutOff) return { ...received, unjudged: true };
      const { violations, parsed } = judge(call);
      if (parsed) valid.calls.push({ name: call.name, arguments: parsed });
      return { ...received, violations };
    } catch (error) {
      if (!(error instanceof Undecidable)) throw error;
      undecidable = `the call could not be judged: ${error.message}`;
      return { ...received, unjudged: true };
    }
  });
  // One whole call that is invalid settles it, whatever became of the rest of the reply.
  if (calls.some((call) => call.violations.length)) return { outcome: "invalid", calls, text: reply.text };
  if (reply.kind !== "answer") return { outcome: reply.kind, calls, text: reply.text };
  if (undecidable) return { outcome: "error", calls, text: undecidable };
  if (calls.length === 0) return { outcome: reply.text ? "no-call" : "empty", calls, text: reply.text };
  const slips = testCase ? slipsOf(testCase, valid, tools, system) : [];
  return {
    outcome: "valid",
    calls: calls.map((call, index) => ({ ...call, slips: slips[index] ?? [] })),
    text: reply.text,
  };
}

function resultOf({ violations, unjudged }: JudgedCall): string {
  if (violations.length) return correctionMessage(violations);
  return unjudged ? "The call was cut off, and nothing was done." : "The call is valid, and needs no change.";
}

/** Sends a case once. An invalid reply comes back with the messages for its correction turn, not yet sent. */
export async function firstTurn(
  subject: TestedModel,
  testCase: Case,
  { slot, entry }: Slot,
): Promise<FullTrial | undefined> {
  const answer = await subject.ask(testCase);
  if (!answer) return undefined;
  const { reply, raw, ms } = answer;
  const { served, provider, usage = { input: 0, output: 0, cached: 0 } } = reply;
  const { id, tag } = subject.entry;
  const model = `${served ?? id}${provider ? ` via ${provider}` : ""}${tag ? ` [${tag}]` : ""}`;
  const { outcome, calls, text } = judgeReply(reply, subject, testCase);
  const trial: FullTrial = { slot, entry, model, served, provider, outcome, calls, text, usage, ms, reply: raw };
  if (outcome !== "invalid") return trial;
  return { ...trial, correction: "unjudged", followUp: { messages: correctionMessages(reply, calls.map(resultOf)) } };
}

const endings: Partial<Record<Outcome, Correction>> = {
  valid: "corrected",
  "no-call": "withdrawn",
  invalid: "repeated",
};

function sum(a: Usage, b: Usage | undefined): Usage {
  if (!b) return a;
  const cost = (a.cost ?? b.cost) === undefined ? undefined : (a.cost ?? 0) + (b.cost ?? 0);
  return { input: a.input + b.input, output: a.output + b.output, cached: a.cached + b.cached, cost };
}

export function awaitsCorrection({ followUp }: FullTrial): boolean {
  return followUp !== undefined && (followUp.turn?.outcome ?? "error") === "error";
}

export async function correctionTurn(
  subject: TestedModel,
  testCase: Case,
  trial: FullTrial,
): Promise<FullTrial | undefined> {
  const messages = trial.followUp?.messages ?? [];
  const answer = await subject.ask({ messages: [...testCase.messages, ...messages], offered: testCase.offered });
  if (!answer) return undefined;
  const turn = judgeReply(answer.reply, subject);
  const usage = sum(trial.usage, answer.reply.usage);
  return {
    ...trial,
    usage,
    correction: endings[turn.outcome] ?? "unjudged",
    followUp: { messages, turn, reply: answer.raw },
  };
}
