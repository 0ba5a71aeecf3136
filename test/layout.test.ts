import { ESLint } from "eslint";
import ts from "typescript-eslint";
import { expect, test } from "vitest";
import { root } from "./support/cli.js";

// These rules need no types. With types, and CI set, the parser takes a second text for one path as a fix of the first.
const eslint = new ESLint({ cwd: root, overrideConfig: ts.configs.disableTypeChecked });

async function complaints(filePath, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  return messages.map(({ ruleId }) => ruleId).filter((rule) => /^(layout|no-restricted)/.test(rule));
}

test.each([
  ["src/core/domain/case.ts", 'import type { Judge } from "../judge/judge.js";', ["layout/imports-point-up"]],
  ["src/core/domain/case.ts", 'type Judge = import("../judge/judge.js").Judge;', ["layout/imports-point-up"]],
  ["src/io/suite/load.ts", 'await import("../../report/text.js");', ["layout/imports-point-up"]],
  ["src/report/csv.ts", 'export * from "../io/store/store.js";', ["layout/imports-point-up"]],
  ["src/core/judge/judge.ts", 'import "node:fs";', ["no-restricted-imports"]],
  ["src/core/judge/judge.ts", "Date.now();", ["no-restricted-properties"]],
  ["src/core/judge/judge.ts", 'import "../domain/case.js";', []],
  ["src/core/judge/judge.ts", 'import "../world/draft/effects.js";', ["layout/imports-point-up"]],
  ["src/core/judge/judge.ts", 'import "../world/result-status.js";', ["layout/imports-point-up"]],
  ["src/core/world/calls.ts", 'import "./draft/effects.js";', ["layout/imports-point-up"]],
  ["src/core/lint/rule.ts", 'import "../world/draft/effects.js";', []],
])("the linter holds the layout: in %s, %s", async (file, code, rules) => {
  expect(await complaints(file, code)).toEqual(rules);
});
