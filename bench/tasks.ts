// npm run bench:tasks [-- PART...], with the parts growth and memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { caseSourceOf } from "../src/core/generate/case-source.js";
import { generateCases } from "../src/core/generate/generate.js";
import { loadSuite } from "../src/io/suite/load.js";
import { target, timed } from "./measure.js";

const parts = process.argv.slice(2);
const wanted = (part) => parts.length === 0 || parts.includes(part);
const tools = "suites/tools/fleet.json";

/** The time to make and prove a task of one level, for each of its rows. Every strategy with many rows takes part. */
async function microsecondsPerRow(level) {
  const loaded = await loadSuite(tools, { only: ["task"], levels: [level] }, {});
  const source = caseSourceOf(loaded.tools, loaded.suite);
  const probes = source.probes.filter((probe) => probe.level === level && probe.strategy !== "append");
  let [rows, tasks] = [0, 0];
  const start = performance.now();
  for (const testCase of generateCases({ ...source, probes }, { ...loaded.suite, count: 60 })) {
    rows += Object.values(testCase.rows ?? {}).flat().length;
    tasks++;
  }
  const ms = performance.now() - start;
  console.log(`level ${level}: ${Math.round(rows / tasks)} rows and ${(ms / tasks).toFixed(1)} ms a task`);
  return (1000 * ms) / rows;
}

if (wanted("growth")) {
  await microsecondsPerRow(2);
  const [small, medium, large] = [
    await microsecondsPerRow(3),
    await microsecondsPerRow(4),
    await microsecondsPerRow(5),
  ];
  target("time for a row at level 4, against level 3", medium / small, 1);
  target("time for a row at level 5, against level 4", large / medium, 1);
}

if (wanted("memory")) {
  const folder = mkdtempSync(join(tmpdir(), "miscall-bench-"));
  const server = spawn(process.execPath, ["bench/paging-server.mjs"]);
  try {
    const url = `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}/v1`;
    const job = `run ${tools} --only task --level 5 --generate 500 --base-url ${url} --model a --db`.split(" ");
    const { seconds, mib } = timed([
      "--require",
      "./bench/peak-memory.cjs",
      "dist/cli/main.js",
      ...job,
      join(folder, "bench.db"),
    ]);
    const { readToTheEnd } = await (await fetch(url, { headers: { connection: "close" } })).json();
    console.log(`500 tasks in ${Math.round(seconds)} s, with ${readToTheEnd} lists read to their end`);
    if (readToTheEnd < 500) throw new Error("The run did not play every task.");
    target("MiB", mib, 300);
  } finally {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
