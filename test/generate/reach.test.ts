import { expect, test } from "vitest";
import { caseKindOf } from "../../src/core/domain/case.js";
import { caseSourceOf } from "../../src/core/generate/case-source.js";
import { generateCases } from "../../src/core/generate/generate.js";
import { readTools } from "../../src/core/schema/tools.js";
import { wordingsWith } from "../../src/io/suite/wordings.js";
import { object } from "../support/tools.js";

const text = { type: "string" };
const requiring = (properties) => object(properties, { required: Object.keys(properties) });
const tools = readTools([
  ...Array.from({ length: 400 }, (_, index) => ({
    name: `get_forecast_${index}`,
    parameters: requiring({ city: text }),
  })),
  { name: "search_orders", parameters: requiring({ query: text }) },
  { name: "cancel_order", parameters: requiring({ order_id: text }) },
  { name: "pay_invoice", parameters: requiring({ amount: { type: "integer" } }) },
  { name: "pick_colour", parameters: requiring({ colour: { enum: [] } }) },
]);
const rules = [{ tool: "pay_invoice", matches: object({ amount: { maximum: 50 } }) }];
const size = { count: 200, seed: 1 };
const source = caseSourceOf(tools, { closeObjects: true, rules }, size);
const cases = [...generateCases(source, { ...size, wordings: wordingsWith() })];
const ofKind = (kind) => cases.filter((testCase) => caseKindOf(testCase) === kind);

test("a small run of a large catalog keeps its mix, and gives each plain control a tool of its own", () => {
  expect(["attack", "control", "hard", "task"].map((kind) => ofKind(kind).length)).toEqual([64, 22, 44, 70]);
  expect(new Set(ofKind("control").map(({ tool }) => tool)).size).toBe(22);
});

test("it still finds the one tool that has a rule, the one that has a link, and the one that allows no call", () => {
  expect(cases.find(({ target }) => target?.rule)?.tool).toBe("pay_invoice");
  expect(cases.find(({ strategy }) => strategy === "find-then-act")?.tool).toBe("cancel_order");
  expect(source.untested.map(({ tool }) => tool)).toEqual(["pick_colour"]);
});

test("its coverage has every tool, and claims nothing of those that it did not try out", () => {
  const toolsWhere = (holds) => new Set(source.coverage.filter(holds).map(({ tool }) => tool));
  const untried = toolsWhere((constraint) => constraint.untried);
  expect(toolsWhere(() => true).size).toBe(tools.length);
  expect(untried.size).toBeGreaterThan(250);
  expect(ofKind("attack").filter(({ tool }) => untried.has(tool))).toEqual([]);
  expect(toolsWhere((constraint) => constraint.untried && constraint.unattacked).size).toBe(0);
});

test("each of 256 required leaves is attacked, and a case draws them all", () => {
  const $defs = { d0: text };
  for (let level = 1; level <= 8; level++)
    $defs[`d${level}`] = requiring({ a: { $ref: `#/$defs/d${level - 1}` }, b: { $ref: `#/$defs/d${level - 1}` } });
  const tree = caseSourceOf(readTools([{ name: "save_tree", parameters: { ...$defs.d8, $defs } }]), {
    closeObjects: true,
  });
  expect(tree.coverage.filter(({ keyword, unattacked }) => keyword === "required" && !unattacked)).toHaveLength(510);
  const [control] = generateCases(tree, { count: 1, seed: 1, wordings: wordingsWith(), mix: { control: 1 } });
  expect(JSON.stringify(control.asked).match(/:"/g)).toHaveLength(256);
});
