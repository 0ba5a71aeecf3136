import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { jsonLines, main, project, root } from "../support/cli.js";
import { commandLine, startEndpoint, useEveryCommand, valueOf } from "./scenario.mjs";
import { commandSurface, fieldsOf, suiteSurface, typeSurface } from "./surface.mjs";

const lacking = (promised, present) => promised.filter((line) => !present.includes(line));

/** Several commands print one kind of report. Which of its lists are filled in each depends on the cases that are drawn. */
const pooled = (field) =>
  field
    .replace(/^fix --model /, "fix ")
    .replace(/^(run( --(shard|baseline|max-requests))?|merge) (?=\.\w+[.[])/, "report ");

describe.each(readdirSync(join(import.meta.dirname, "pinned")))("the release %s", (release) => {
  const pinned = (name = "") => join(import.meta.dirname, "pinned", release, name);
  const promised = (name) => readFileSync(pinned(name), "utf8").trimEnd().split("\n");
  const readings = jsonLines(readFileSync(pinned("readings.jsonl"), "utf8"));
  const [unfinished, , , first] = readings[0].value.runs;

  async function openProject({ withStoredFiles = true } = {}) {
    const { path } = project();
    cpSync(join(import.meta.dirname, "project"), path(""), { recursive: true });
    if (withStoredFiles) cpSync(pinned(), path(""), { recursive: true });
    const endpoint = await startEndpoint();
    onTestFinished(endpoint.close);
    const miscall = commandLine(main, path(""));
    const json = async (line) => valueOf((await miscall(`${line} --db miscall.db --json`)).stdout);
    return { miscall, json, endpoint, path, suite: `suite.yaml --base-url ${endpoint.url}` };
  }

  test("keeps its commands, flags and suite keys", async () => {
    expect(lacking(promised("commands.txt"), await commandSurface(root))).toEqual([]);
    const suiteSchema = JSON.parse(readFileSync(join(root, "suite.schema.json"), "utf8"));
    expect(lacking(promised("suite-keys.txt"), suiteSurface(suiteSchema))).toEqual([]);
  });

  test("keeps its exported types, and no result of theirs takes another type", () => {
    const [before, now] = [promised("types.txt"), typeSurface(root)];
    expect(lacking(before, now)).toEqual([]);
    const memberOf = (line) => line.slice(0, line.indexOf(": "));
    const results = new Set(before.map(memberOf).filter((member) => !/^RunOptions|\(argument/.test(member)));
    // A list of names, such as the kinds of slip, may grow.
    const widened = lacking(now, before).filter((line) => results.has(memberOf(line)) && !line.endsWith('"'));
    expect(widened).toEqual([]);
  });

  test("keeps every field of every command's JSON", async () => {
    const { miscall, endpoint } = await openProject({ withStoredFiles: false });
    const printed = Object.entries(await useEveryCommand(miscall, endpoint));
    const fields = printed.flatMap(([command, value]) => fieldsOf(value, `${command} `));
    expect(lacking(promised("json-fields.txt").map(pooled), fields.map(pooled))).toEqual([]);
  });

  test("has a database that gives the same verdicts, figures and trials", async () => {
    const { miscall } = await openProject();
    for (const { line, code, value } of readings) {
      const now = await miscall(`${line} --db miscall.db`);
      expect({ code: now.code, value: valueOf(now.stdout) }, line).toMatchObject({ code, value });
    }
    const columns = (await miscall("report --format csv --db miscall.db")).stdout.split("\r\n")[0].split(",");
    expect(columns.slice(0, promised("csv-columns.txt").length)).toEqual(promised("csv-columns.txt"));
    for (const format of ["terminal", "junit", "markdown", "html"])
      expect((await miscall(`report ${first.runId} --format ${format} --db miscall.db`)).stdout).toContain(first.runId);
  });

  test("has an unfinished run that can be resumed, without asking for a stored reply again", async () => {
    const { json, suite, endpoint } = await openProject();
    const { value: stored } = readings.find(({ line }) => line === `report ${unfinished.runId} --format jsonl`);
    const resumed = await json(`run ${suite} --resume`);
    expect(resumed.runId).toBe(unfinished.runId);
    expect(resumed.reasons.map(({ kind }) => kind)).not.toContain("unfinished");
    const trials = resumed.cases * 2 + resumed.saved.length;
    const firstRequests = endpoint.prompts.filter((prompt) => !/"role":"tool"[^}]*\}\]$/.test(prompt));
    expect(firstRequests).toHaveLength(trials - stored.length);
  });

  test.each(["baseline.json", first.runId])(
    "has a baseline, %s, that a new run is compared with",
    async (reference) => {
      const { json, suite, endpoint } = await openProject();
      const same = await json(`run ${suite} --baseline ${reference}`);
      expect(same.baseline).toMatchObject({ verdict: "no-regression", added: 0, dropped: [], schema: [] });
      expect(same.baseline.changes.map(({ what }) => what)).toEqual(["baseUrl", "baseUrl"]);
      expect(same.baseline.models.map(({ pairs }) => pairs)).toEqual([47, 47]);
      endpoint.weaken();
      expect((await json(`run ${suite} --baseline ${reference}`)).baseline.verdict).toBe("regressed");
    },
  );

  test("has saved failures that are sent again, and that a new hunt keeps", async () => {
    const { json, suite, path } = await openProject();
    const savedIn = (file) =>
      parse(readFileSync(file, "utf8")).failures.map(({ model, kind, path }) => ({ model, kind, path }));
    const before = savedIn(pinned("suite.failures.yaml"));
    const { saved, staleSaved } = await json(`run ${suite} --generate 1`);
    expect(saved).toMatchObject(before.map(({ kind, path }) => ({ kind, path, status: "still-failing" })));
    expect([before.length > 1, staleSaved]).toEqual([true, []]);
    await json(`hunt ${suite} --max-requests 24 --seed 2`);
    expect(savedIn(path("suite.failures.yaml"))).toEqual(expect.arrayContaining(before));
  });

  test("has trials that can be replayed", async () => {
    const { json, endpoint } = await openProject();
    const { value: stored } = readings.find(({ line }) => line === `report ${first.runId} --format jsonl`);
    const { id, calls, outcome, correction } = stored.find((trial) => trial.outcome === "invalid");
    const replayed = await json(`replay ${id} --base-url ${endpoint.url}`);
    expect(replayed).toMatchObject({ outcome, correction, calls: calls.map(({ violations }) => ({ violations })) });
  });
});
