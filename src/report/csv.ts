import { stringify } from "csv-stringify/sync";
import { itemAt } from "../core/base/item-at.js";
import { printable } from "../core/base/text.js";
import { promptOf } from "../core/domain/case.js";
import { trialId } from "../core/domain/trial.js";
import type { Report } from "./report.js";

const columns =
  `id caseId split tool strategy wording saved requested model outcome correction violations slips prompt calls text
  inputTokens outputTokens cachedTokens cost ms`.split(/\s+/);

/** A trial a row. A cell that a spreadsheet would run as a formula gets an apostrophe in front. */
export function* csv({ run, cases }: Report): Generator<string> {
  const options = { escape_formulas: true, record_delimiter: "windows", quoted_match: /[\n;\t]/ } as const;
  yield stringify([columns], options);
  for (const { case: testCase, trials } of cases()) {
    const rows = trials.map(({ slot, entry, model, outcome, correction = "", calls, text, usage, ms }) => {
      const listed = (part: "violations" | "slips"): string =>
        calls.flatMap((call) => call[part].map(({ kind, path }) => `${kind} ${path}`.trim())).join("; ");
      const texts = [
        ...[
          trialId(run.id, slot),
          testCase.id,
          testCase.split,
          testCase.tool ?? "",
          testCase.strategy,
          testCase.wording,
          String(testCase.saved !== undefined),
        ],
        ...[itemAt(run.suite.models, entry).id, model, outcome, correction, listed("violations"), listed("slips")],
        ...[promptOf(testCase.messages), calls.map((call) => `${call.name} ${call.arguments}`).join("\n"), text],
      ];
      return [
        ...texts.map((cell) => printable(cell.trimStart())),
        usage.input,
        usage.output,
        usage.cached,
        usage.cost,
        ms,
      ];
    });
    yield stringify(rows, options);
  }
}
