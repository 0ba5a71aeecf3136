import { expect, test } from "vitest";
import { project, writtenSuite } from "../support/cli.js";
import { calls, completion, goodBucket, serve, toolCall } from "../support/server.js";

test("with --json, each command prints JSON and nothing else, and exits as it does without", async () => {
  const wrong = { ...goodBucket, region: "mars" };
  const { url } = await serve(() => calls("create_bucket", wrong));
  const messages = [
    { role: "user", content: "Make it." },
    { role: "assistant", content: null, tool_calls: [toolCall("create_bucket", goodBucket)] },
    { role: "tool", tool_call_id: "call_1", content: '{"created":true}' },
  ];
  const log = { request: { messages }, response: completion({ content: "Done." }).body };
  const { run, json } = project({ "s.json": writtenSuite(url, 1), "log.jsonl": JSON.stringify(log) });
  const [{ runId: a }, { runId: b }] = [await json("run s.json"), await json("run s.json")];
  await run("run s.json --shard 1/1 --db shard.db");

  // A command that refuses to write a file twice gets another name for NAME each time.
  const lines = [
    "audit log.jsonl --tools tools.json",
    "baseline",
    "baseline --out b.json",
    "cases s.json",
    `compare ${a} ${b}`,
    "fix s.json --max-requests 60 --only control --out NAME-tools.json",
    "init tools.json --out NAME.yaml",
    "lint s.json",
    "merge shard.db",
    `rejudge ${a}`,
    `replay ${a}.0`,
    `replay ${a}.0 --curl`,
    "report",
    "report --out r.html",
    "run s.json",
    "run s.json --dry-run",
    "runs",
    `show ${a}.0`,
    "world s.json",
    "world s.json --out NAME-world.yaml",
    "world s.json --prompt",
    "world s.json --from log.jsonl",
    "hunt s.json --max-requests 10 --only control",
  ];
  for (const line of lines) {
    const [asText, asJson] = [await run(line.replace("NAME", "a")), await run(`${line.replace("NAME", "b")} --json`)];
    expect.soft(asText.code, `${line}: ${asText.stderr}`).not.toBe(2);
    expect.soft(asJson.code, line).toBe(asText.code);
    expect.soft(() => JSON.parse(asJson.stdout), line).not.toThrow();
  }
  const commands = [...(await run("--help")).stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name);
  expect(new Set(lines.map((line) => line.split(" ")[0]))).toEqual(new Set(commands));
});
