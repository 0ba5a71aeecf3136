import { estimateTokenCount } from "tokenx";
import { caseKindOf, stepsOf, type Case } from "../domain/case.js";
import type { Trial } from "../domain/trial.js";

/** What servers say of a request that their model's context, or the account's limit, cannot hold. */
const overflow =
  /context[ _](length|size|window|holds|limit)|maximum context|(prompt|input|request|messages?) (is )?too (long|large)|too large for.{0,40}tokens|^4(00|22): .*too many.{0,40}tokens|exceeds? the maximum number of tokens|max_new_tokens|max_model_len|^413:/i;

/** A rate limit may speak of tokens and lengths too, but it passes. OpenAI alone gives its status to a request that never fits. */
const rateLimit = /^429\b(?!.*Request too large)/;

/** Tokenizers differ, and a call has markup round its arguments. */
const roomToSpare = 1.5;

/**
 * Whether a hard case or a task's results were too long for a model: for its context, or for its token cap. That is no fault of the model,
 * so such a trial counts in no metric. Other cases are short, and where they do not fit, the run has shown nothing.
 */
export function didNotFit({ outcome, text, usage, calls }: Trial, testCase: Case): boolean {
  const mayBeLong = caseKindOf(testCase) === "hard" || (testCase.task !== undefined && calls.length > 0);
  if ((outcome !== "error" && outcome !== "truncated") || !mayBeLong) return false;
  if (outcome === "error") return overflow.test(text) && !rateLimit.test(text);
  return !testCase.task && usage.output < roomToSpare * estimateTokenCount(JSON.stringify(stepsOf(testCase)));
}
