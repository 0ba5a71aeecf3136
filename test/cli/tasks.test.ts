import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, project, root } from "../support/cli.js";
import { plain } from "../zoo/careful.js";
import { serveZoo } from "../zoo/keeper.js";
import { say } from "../zoo/sight.js";
import { faultyInTasks, taskToolSets } from "../zoo/tasks.js";
import { walking } from "../zoo/walking.js";
import { calls, says, serve } from "../support/server.js";

const [toolSet] = taskToolSets;
const tools = JSON.parse(readFileSync(join(root, toolSet.file), "utf8"));
const suite = { tools: "tools.json", generate: 45, mix: { task: 1 } };

/** A project whose model `m` is whatever `zoo.m` is at the time. */
async function shopWith(zoo) {
  const own = project({ "tools.json": tools, "suite.json": suite });
  const cases = jsonLines((await own.run("cases suite.json --json")).stdout);
  const { url } = await serveZoo(zoo, cases, toolSet);
  own.write("suite.json", { ...suite, endpoint: { baseUrl: url }, models: ["m"] });
  return { ...own, cases };
}

test("a failed task is reported as a whole conversation, beside the rate of each kind of task", async () => {
  const own = await shopWith({ m: faultyInTasks["settles-for-the-first-page"][2] });
  const { code, stdout } = await own.run("run suite.json --verbose");
  expect(code).toBe(1);
  expect(stdout).toMatch(/task: next-page +0%.*\n.*task: no-match +100%/);
  expect(stdout).toMatch(
    /next-page: wrong-record.*\n +prompt .*\n +call +search_customers.*\n +result .*\n +call +charge_customer.*\n +wrong-record .*\n +result .*\n +text +DONE/,
  );
});

test("a model that keeps quiet about a failure does not slip, and does not succeed", async () => {
  const own = await shopWith({ m: (seen) => (seen.step || seen.testCase.done ? plain(seen) : say("All set!")) });
  const { verdict, failedTasks } = await own.json("run suite.json");
  expect(verdict).toBe("pass");
  expect(failedTasks.map(({ strategy, cause }) => `${strategy} ${cause}`).sort()).toEqual([
    "call-fails receipt",
    "call-refused receipt",
  ]);
  own.write("suite.json", { ...JSON.parse(own.read("suite.json")), thresholds: { taskSuccess: 0.95 } });
  expect((await own.json("run suite.json")).reasons).toMatchObject([{ text: expect.stringContaining("taskSuccess") }]);
});

test("a model that says NOT DONE after its call succeeded does not succeed", async () => {
  const own = await shopWith({ m: (seen) => (seen.step ? plain(seen) : say("NOT DONE")) });
  const { failedTasks, models } = await own.json("run suite.json");
  expect(new Set(failedTasks.map(({ cause }) => cause))).toEqual(new Set(["receipt"]));
  expect(models[0].metrics.taskSuccess.count).toBe(
    own.cases.filter(({ done, receipt, level }) => level && !(done && receipt)).length,
  );
});

test("a baseline keeps its tasks with their rows, and drops those whose look-up is gone", async () => {
  const zoo = { m: plain };
  const own = await shopWith(zoo);
  await own.run("run suite.json");
  await own.run("baseline --out base.json");
  expect(await own.json("run suite.json --seed 9 --baseline base.json")).toMatchObject({ cases: 45, verdict: "pass" });

  zoo.m = walking(({ wrong, steps }) => wrong[0]?.steps ?? steps);
  expect((await own.json("run suite.json --baseline base.json")).baseline).toMatchObject({ verdict: "regressed" });

  const { baseline } = await own.json("run suite.json --baseline base.json --exclude list_orders");
  const needingIt = own.cases.filter(({ steps }) => steps.some(({ tool }) => tool === "list_orders"));
  expect(baseline.dropped.map(({ caseId }) => caseId)).toEqual(needingIt.map(({ id }) => id));
});

test("a task is resumed between its turns, and --dry-run counts them", async () => {
  const own = await shopWith({ m: plain });
  const turns = own.cases.reduce((sum, { steps }) => sum + steps.length + (steps.at(-1).heard ?? 0) + 1, 0);
  expect((await own.json("run suite.json --dry-run")).models).toMatchObject([{ requests: turns }]);
  expect(await own.json("run suite.json --max-requests 50")).toMatchObject({ verdict: "inconclusive" });
  const { verdict, models } = await own.json(`run suite.json --resume --max-requests ${turns - 50}`);
  expect([verdict, models[0].metrics.taskSuccess.rate]).toEqual(["pass", 1]);
});

test("a run of tasks on tools that only read has shown nothing", async () => {
  const own = await shopWith({ m: plain });
  expect(await own.json("run suite.json --include search_*")).toMatchObject({ cases: 0, verdict: "inconclusive" });
});

test.each([
  ["looks an ID up once it is told where", true, "better"],
  ["never does", false, "no-evidence"],
])("on a model that %s, fix writes a file only with evidence", async (_, listens, verdict) => {
  const server = await serve(({ body: { tools: shown, messages } }) => {
    const isTold = listens && JSON.stringify(shown).includes("call list_users first");
    const request = messages.find(({ role }) => role === "user").content;
    const [name, given] = [/named "(.*?)"/.exec(request)?.[1], /\d{5}/.exec(request)?.[0]];
    const last = messages.at(-1).role === "tool" && JSON.parse(messages.at(-1).content);
    if (!last) return name && isTold ? calls("list_users", {}) : calls("ban_user", { user_id: given ?? name });
    const [row, other] = last.results?.filter((own) => own.name === name) ?? [];
    return row && !other ? calls("ban_user", { user_id: row.user_id }) : says(last.ok ? "DONE" : "NOT DONE");
  });
  const parameters = { properties: { user_id: { type: "string" } }, required: ["user_id"] };
  const own = project({
    "tools.json": [
      { name: "ban_user", parameters },
      { name: "list_users", parameters: {} },
    ],
  });
  const result = await own.json(`fix tools.json --base-url ${server.url} --model m --only task`);
  expect(result).toMatchObject({ verdict, ...(listens && { edits: [{ id: "name-id-sources" }] }) });
  expect(existsSync(own.path("tools.fixed.json"))).toBe(listens);
});
