import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import { slotsOf, type Run } from "../../core/domain/run.js";
import { mostTurnsOf } from "../../core/judge/next-step.js";

export interface Estimate {
  model: string;
  /** First turns. The tokens and the cost are theirs too. */
  requests: number;
  /** If every trial took all its turns, and a correction. */
  mostRequests: number;
  inputTokens: number;
  outputTokens: number;
  /** `null` where the model has no price. */
  cost: number | null;
}

/** Common tokenizers get about this from JSON with English in it. */
const bytesPerToken = 3.6;
const tokensAroundCall = 20;

export function estimate(run: Pick<Run, "suite" | "shard" | "requests">, cases: Iterable<Case>): Estimate[] {
  const tokensIn = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) / bytesPerToken;
  const totals = run.requests.map(({ body }) => ({
    shared: tokensIn([body.tools, body.messages]),
    requests: 0,
    mostRequests: 0,
    input: 0,
    output: 0,
  }));
  let position = 0;
  for (const testCase of cases) {
    for (const total of slotsOf(run, position++, testCase).flatMap(({ entry }) => totals[entry] ?? [])) {
      total.requests++;
      total.mostRequests += mostTurnsOf(testCase, run.suite) + 1;
      total.input += total.shared + tokensIn(testCase.messages);
      total.output += tokensIn(testCase.asked ?? testCase.messages) + tokensAroundCall;
    }
  }
  return run.suite.models.map(({ name, price, local }, index) => {
    const { requests, mostRequests, input, output } = itemAt(totals, index);
    const cost = price ? (input * price.input + output * price.output) / 1e6 : local ? 0 : null;
    return {
      model: name,
      requests,
      mostRequests,
      inputTokens: Math.round(input),
      outputTokens: Math.round(output),
      cost,
    };
  });
}
