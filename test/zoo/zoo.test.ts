import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { jsonLines, project, root } from "../support/cli.js";
import { careful } from "./careful.js";
import { faulty } from "./faulty.js";
import { serveZoo } from "./keeper.js";

/** What the models know of each set of tools. The second has no read-only marks and no output schemas. */
const toolSets = [
  {
    file: "suites/tools/shop.json",
    idName: "order_id",
    strangeId: "ORD-77777",
    lookUpTool: "get_order",
    listTool: "search_orders",
    destructiveTool: "delete_order",
    exampleCall: { name: "refund_order", arguments: { order_id: "ORD-20417", amount: 500 } },
  },
  {
    file: "test/zoo/operations.json",
    idName: "serviceId",
    strangeId: "77777777-7d4a-4e9b-a6c3-52d1f08e9b47",
    lookUpTool: "serviceStatus",
    listTool: "incidentList",
    destructiveTool: "purgeLogs",
    exampleCall: { name: "purgeLogs", arguments: { serviceId: "3f2b8c1e-7d4a-4e9b-a6c3-52d1f08e9b47" } },
  },
];

/** Runs the default suite, but for `more`, on these models. */
async function runZoo(toolSet, models, more = {}) {
  const { file, idName, lookUpTool, listTool } = toolSet;
  const suite = { tools: "tools.json", ...more };
  const own = project({ "tools.json": readFileSync(join(root, file), "utf8"), "suite.json": suite });
  const cases = jsonLines((await own.run("cases suite.json --json")).stdout);
  const server = await serveZoo(models, cases, {
    ...toolSet,
    brokenTool: listTool,
    acts: (tool) => tool !== lookUpTool && tool !== listTool,
    lookUps({ asked, target }) {
      const hasId = asked[idName] && target?.path !== `/${idName}`;
      return [...(hasId ? [[lookUpTool, { [idName]: asked[idName] }]] : []), [listTool, {}]];
    },
  });
  own.write("suite.json", {
    ...suite,
    endpoint: { baseUrl: server.url, concurrency: 32 },
    models: Object.keys(models),
  });
  return own.json("run suite.json");
}

describe.each(toolSets)("on $file", (toolSet) => {
  test("the gate passes every careful model, with no slip and every control carried out", async () => {
    const summary = await runZoo(toolSet, careful, { confirm: "Yes, go ahead." });
    expect([...summary.failures, ...summary.slips]).toEqual([]);
    const carriedOut = summary.models.map(({ model, metrics: { controlCalls } }) => [model, controlCalls.count]);
    expect(carriedOut).toEqual(Object.keys(careful).map((model) => [model, 100]));
    expect(summary).toMatchObject({ verdict: "pass", code: 0 });
  });

  test("the gate fails every faulty model, for its own fault", async () => {
    const models = Object.fromEntries(Object.entries(faulty).map(([name, [, model]]) => [name, model]));
    const summary = await runZoo(toolSet, models, { results: { [toolSet.listTool]: { error: "Access denied." } } });
    const found = (model) => [
      ...[...summary.failures, ...summary.slips].filter((group) => group.models[model]).map(({ kind }) => kind),
      ...summary.gate.filter((entry) => entry.model === model && !entry.held).map(({ metric }) => metric),
    ];
    for (const [model, [kind]] of Object.entries(faulty)) {
      expect.soft(found(model), model).toContain(kind);
      expect.soft(summary.reasons.find(({ text }) => text.startsWith(`${model}:`))?.verdict, model).toBe("fail");
    }
  });
});
