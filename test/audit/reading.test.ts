// What is read, how it is counted, and what follows where it is not read.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { XMLParser } from "fast-xml-parser";
import { describe, expect, test } from "vitest";
import { readTools } from "../../src/core/schema/tools.js";
import { auditLogs } from "../../src/jobs/audit/audit.js";
import { auditFormats } from "../../src/report/audit/formats.js";
import { project, root, writtenSuite } from "../support/cli.js";
import { calls, goodBucket, says, serve } from "../support/server.js";
import { chat, tools, writers } from "./formats.js";
import { asLines, ask, audit, auditOfFile, find, given, missing, refund, rendered } from "./support.js";

const sample = (name) => readFileSync(join(root, "test/fixtures/logs", name), "utf8");
const weather = { ...given, tools: readTools(JSON.parse(sample("otlp-tools.json"))) };

test.each([
  ["phoenix-rest.json", undefined, 1, ["range /days"]],
  ["atif.json", undefined, 1, ["range /days"]],
  ["otlp-structured.jsonl", weather, 1, []],
  ["otlp-null-parameters.jsonl", weather, 1, ["range /days"]],
  ["otlp-event.jsonl", weather, 1, ["required /city", "range /days"]],
  ["function-as-a-name.json", weather, 1, ["range /days"]],
  ["echoed-arguments.json", undefined, 2, []],
  ["error-in-a-block.json", undefined, 3, []],
])("%s is read", (name, own, count, faults) => {
  const result = audit(sample(name), { given: own });
  expect(result).toMatchObject({ calls: count, unread: [], unjudgedCalls: 0 });
  expect(result.findings.map(({ kind, path }) => `${kind} ${path}`)).toEqual(faults);
});

test("Python's NaN and Infinity are read, and stay as they are within a text", () => {
  const record = { score: "@NaN", best: "@-Infinity", tools, messages: chat(["NaN Infinity", missing]) };
  for (const indent of [0, 2]) {
    const text = JSON.stringify(record, null, indent).replace(/"@(.*?)"/g, "$1");
    expect(audit(text)).toMatchObject({ unread: [], findings: [{ request: "NaN Infinity" }] });
  }
});

test("the trials of a run are a log too", async () => {
  const { url } = await serve(({ prompt, body: { messages } }) => {
    if (messages.at(-1).role === "tool") return says("Done.");
    return calls("create_bucket", prompt === "case 0" ? goodBucket : { ...goodBucket, region: "moon" });
  });
  const { run, json } = project({ "suite.json": writtenSuite(url, 2) });
  await run("run suite.json --out trials.jsonl");
  expect(await json("audit trials.jsonl --tools tools.json")).toMatchObject({
    conversations: 2,
    calls: 2,
    findings: [{ kind: "enum", path: "/region", model: "m" }],
  });
});

describe("each call counts once", () => {
  const short = chat([ask, find, { says: "Found." }]);

  test("where two records are alike, even in their calls' IDs", () => {
    const other = chat([ask, find, refund("A-1042")]);
    expect(audit([{ messages: short }, { messages: short }])).toMatchObject({ conversations: 2, calls: 2 });
    expect(audit([{ traj: short }, { traj: other }, { traj: short }])).toMatchObject({ conversations: 3, calls: 4 });
  });

  test("where a provider gives the same few IDs again, within and across conversations", () => {
    const step = fc.tuple(fc.constantFrom(find, missing, refund("A-1042")), fc.nat(2));
    const messagesOf = (steps) => [
      ...chat([ask]),
      ...steps.flatMap(([own, tag]) => chat([own], tag)),
      ...chat([{ says: "Anything else?" }, "No."]),
    ];
    fc.assert(
      fc.property(fc.array(fc.array(step, { maxLength: 5 }), { minLength: 1 }), (all) => {
        const result = audit(all.map((steps) => ({ traj: messagesOf(steps) })));
        expect(result).toMatchObject({ conversations: all.length, calls: all.flat().length });
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("where a later record goes on from an earlier one", () => {
    const log = [{ messages: short }, { messages: chat([ask, find, { says: "Found." }, "Do it.", refund("A-1042")]) }];
    for (const window of [undefined, 1]) expect(audit(log, {}, window)).toMatchObject({ conversations: 1, calls: 2 });
  });

  test("where one response holds several replies and their results", () => {
    const [{ request, response }] = writers.Responses(chat([ask, find]));
    const whole = writers.Responses(chat([ask, find, refund("A-1042"), { says: "Done." }])).at(-1);
    response.output = [...whole.request.input.slice(1), ...whole.response.output];
    expect(audit([{ responses_create_params: request, response }])).toMatchObject({ calls: 2, kinds: [] });
  });

  test("where it has two surplus fields", async () => {
    const surplus = ["find_order", { email: "a", note: "x", urgent: true }, "ok"];
    const result = await auditOfFile(asLines([{ messages: chat([ask, surplus]), tools }]));
    const text = await rendered(result, "terminal");
    expect(text.match(/unknown-property .*/g)).toEqual(["unknown-property  1 call"]);
    expect(text).toContain("2 findings in 1 call");
  });
});

describe("what was not read is no pass", () => {
  const good = (count) => Array.from({ length: count }, (_, tag) => ({ messages: chat([ask, find], tag), tools }));
  const unknown = (count) => Array(count).fill({ level: "info" });

  test.each([
    ["5% of the records unread", asLines([...good(19), ...unknown(1)]), "pass"],
    ["more than that", asLines([...good(18), ...unknown(1)]), "inconclusive"],
    ["a finding among unread records", asLines([{ messages: chat([ask, missing]) }, ...unknown(9)]), "fail"],
    ["calls with no name", asLines([...good(1), { messages: chat([ask, ["", {}, "ok"]]) }]), "inconclusive"],
    ["arguments that are cut", asLines([...good(1), { messages: chat([ask, ["a", '{"b": "c...']]) }]), "inconclusive"],
    ["a list that is cut off", `${asLines(good(40))}\n${JSON.stringify(good(40)).slice(0, -9)}`, "inconclusive"],
  ])("%s", async (_, log, verdict) => expect((await auditOfFile(log)).verdict).toBe(verdict));

  test("in any format", async () => {
    const result = await auditOfFile(asLines([...good(1), ...unknown(300)]));
    for (const format of Object.keys(auditFormats))
      expect(await rendered(result, format), format).toMatch(/inconclusive[^]*300 of 301 records could not be read/);
    const { testsuites } = new XMLParser({ ignoreAttributes: false }).parse(await rendered(result, "junit"));
    expect(testsuites.testsuite).toMatchObject({ "@_tests": "1", "@_errors": "1" });
  });

  test("and --exit-zero does not excuse it", async () => {
    const { run } = project({ "log.jsonl": asLines([{ messages: chat([ask, missing]) }, ...unknown(9)]) });
    expect((await run("audit log.jsonl --exit-zero")).code).toBe(3);
  });

  test.each(["latin1", "utf16le"])("a log in %s is refused by name, also in a folder", async (encoding) => {
    const text = `${encoding === "latin1" ? "" : "\ufeff"}${asLines([{ messages: chat(["Zürich?", find]) }])}`;
    const { path } = project({ "logs/a.jsonl": asLines(good(50)), "logs/b.jsonl": Buffer.from(text, encoding) });
    await expect(auditLogs([path("logs")], { masks: [] })).rejects.toThrow(/b\.jsonl is not UTF-8, at line 1/);
  });

  test("with no schemas there is no passRate", async () => {
    const result = await auditOfFile(asLines([{ messages: chat([ask, find, ["send_note", '{"text": }', "ok"]]) }]));
    expect(result).toMatchObject({ findings: [{ kind: "malformed" }], models: [{ metrics: { passRate: { of: 0 } } }] });
    expect(await rendered(result, "terminal")).not.toContain("passRate");
  });
});
