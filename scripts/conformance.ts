// Holds miscall against public data: npm run conformance -- FOLDER. docs/conformance.md says what the folder holds.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readReply } from "../dist/endpoint/read-reply.js";
import { generateCases, repertoireOf } from "../dist/generate/generate.js";
import { createJudge } from "../dist/judge/judge.js";
import { violationsOf } from "../dist/judge/violations.js";
import { judgeReply } from "../dist/run/trial.js";
import { InputError } from "../dist/schema/input-error.js";
import { readSchema } from "../dist/schema/read-schema.js";
import { findTools, readTools } from "../dist/schema/tools.js";
import { loadSuite } from "../dist/suite/load.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the data folder: npm run conformance -- FOLDER");

function report(holds: boolean, line: string, details: string[]): void {
  console.log(`${holds ? "ok" : "MISSED"}  ${line}`);
  for (const detail of details) console.log(`      ${detail}`);
  if (!holds) process.exitCode = 1;
}

function tallied(names: string[]): string[] {
  return [...new Set(names)].map((name) => `${name}: ${names.filter((other) => other === name).length}`);
}

async function catalogs(directory: string): Promise<void> {
  const files = readdirSync(directory);
  const lacking: string[] = [];
  let [total, constraints, attacked] = [0, 0, 0];
  for (const file of files) {
    const { suite, tools } = await loadSuite(join(directory, file), {}, {});
    const repertoire = repertoireOf(tools, suite);
    const judge = createJudge(tools, suite);
    for (const { name } of tools) {
      const probes = repertoire.probes.filter(({ tool, strategy }) => tool === name && strategy === "control");
      const [control] = generateCases({ ...repertoire, probes }, { count: 1, seed: 1, wordings: suite.wordings });
      if (!control || judge({ name, arguments: JSON.stringify(control.asked) }).violations.length)
        lacking.push(`${file}: ${name}`);
    }
    total += tools.length;
    constraints += repertoire.coverage.length;
    attacked += repertoire.coverage.filter(({ unattacked }) => !unattacked).length;
  }
  const controlled = total - lacking.length;
  const line = `${files.length} catalogs load, and ${controlled} of their ${total} tools get a valid control`;
  report(files.length >= 14 && controlled >= 502, line, [
    ...lacking,
    `${attacked} of their ${constraints} constraints can be attacked`,
  ]);
}

interface RecordedCall {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

/** Read apart from the reader under test: the name that opens each call, and every piece of arguments. */
function recordedCalls(body: string): { names: string[]; text: string } {
  const events = /^\s*(data|event|:)/.test(body)
    ? [...body.matchAll(/^data: ?(\{.*)$/gm)].map((match) => match[1])
    : [body];
  const calls = events.flatMap((event): RecordedCall[] => {
    const [choice] = JSON.parse(event).choices ?? [];
    return (choice?.message ?? choice?.delta)?.tool_calls ?? [];
  });
  const opening = calls.filter((call, index) => {
    const isSame = (other: RecordedCall): boolean =>
      events.length > 1 && other.index === call.index && (!call.id || other.id === call.id);
    return call.function?.name && !calls.slice(0, index).some((other) => other.function?.name && isSame(other));
  });
  const pieces = calls.map((call) => call.function?.arguments ?? "");
  return {
    names: opening.map((call) => call.function?.name ?? ""),
    text: pieces.map((piece) => (typeof piece === "string" ? piece : JSON.stringify(piece))).join(""),
  };
}

function replies(file: string): void {
  const lines = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const lost: string[] = [];
  let count = 0;
  const outcomes = lines.map(({ id, status, body, request_tools: sent }) => {
    const tools = readTools(findTools(sent ?? []));
    const reply = readReply({ status, body, headers: {} }, { names: tools.map(({ name }) => name) });
    const { outcome, calls } = judgeReply(reply, {
      judge: createJudge(tools, { closeObjects: true }),
      tools: new Map(),
    });
    const recorded = status === 200 ? recordedCalls(body) : { names: [], text: "" };
    const sorted = (text: string): string => [...text].sort().join("");
    const isWhole =
      calls.map(({ name }) => name).join() === recorded.names.join() &&
      sorted(calls.map((call) => call.arguments).join("")) === sorted(recorded.text);
    if (recorded.names.length && !isWhole) lost.push(`a call of ${id} is lost or changed`);
    count += recorded.names.length;
    return outcome;
  });
  report(
    lines.length >= 443 && lost.length === 0,
    `${lines.length} recorded replies get an outcome, with their ${count} calls`,
    [tallied(outcomes).join(", "), ...lost],
  );
}

function testSuite(directory: string): void {
  const dialects = {
    draft7: "http://json-schema.org/draft-07/schema#",
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  };
  const missed: string[] = [];
  let total = 0;
  for (const [draft, $schema] of Object.entries(dialects)) {
    for (const file of readdirSync(join(directory, draft), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".json"),
    )) {
      for (const { schema, tests } of JSON.parse(readFileSync(join(directory, draft, file), "utf8"))) {
        if (JSON.stringify(schema).includes("localhost:1234")) continue;
        total += tests.length;
        try {
          const read = readSchema(typeof schema === "object" ? { $schema, ...schema } : schema);
          for (const { data, valid, description } of tests) {
            if ((violationsOf(read, data, { closeObjects: false }).length === 0) === valid) continue;
            missed.push(`${draft}/${file}, ${valid ? "valid but judged invalid" : "invalid but judged valid"}`);
            if (process.env.VERBOSE) console.log(draft, file, description, JSON.stringify(data));
          }
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          missed.push(...tests.map(() => `${draft}/${file}, schema refused`));
        }
      }
    }
  }
  const share = 1 - missed.length / total;
  report(
    share >= 0.98,
    `${total - missed.length} of ${total} tests of the JSON Schema test suite pass (${(100 * share).toFixed(1)}%)`,
    tallied(missed),
  );
}

await catalogs(join(folder, "catalogs"));
replies(join(folder, "replies.jsonl"));
testSuite(join(folder, "json-schema-test-suite"));
