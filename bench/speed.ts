// npm run bench:speed [-- PART...], with the parts start, volume, mix, latency and scale.
// The part `catalog FILE` needs a list of tools, so it runs only where it is named.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catalogPart } from "./catalog.js";
import { target, timed } from "./measure.js";

const parts = process.argv.slice(2);
const wanted = (part) => parts.length === 0 || parts.includes(part);
const folder = mkdtempSync(join(tmpdir(), "miscall-bench-"));
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** miscall does its whole job, on three models: it makes the cases, sends, judges, stores, gates and reports. */
const wholeJob = (url, count, db) =>
  `dist/cli/main.js run suites/tools/bucket.json --base-url ${url} --model a --model b --model c --concurrency 32 --generate ${count / 3} --db`
    .split(" ")
    .concat(db);

const protocols = ["chat", "responses", "messages", "gemini"];

/** These cases are short and take one request each, as those of the bare script do. */
const shortCases = (protocol) => (url, count, db) => [
  ...wholeJob(url, count, db),
  "--only",
  "attack,control",
  "--protocol",
  protocol,
];

const clients = {
  ...Object.fromEntries(protocols.map((protocol) => [protocol, shortCases(protocol)])),
  "default mix": wholeJob,
  "one case": (url, _, db) =>
    `dist/cli/main.js run suites/tools/bucket.json --base-url ${url} --model a --only control --generate 1 --db`
      .split(" ")
      .concat(db),
  "node -e 0": () => ["-e", "0"],
  http: (url, count) => ["bench/bare-http.mjs", url, count],
};

/** The clients take turns against one server, and each one's median is kept. */
async function measure(names, count, { delay = 0, rounds = 1 } = {}) {
  const server = spawn(process.execPath, ["bench/server.mjs", `${delay}`]);
  const url = `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}/v1`;
  const served = async () => (await fetch(url, { headers: { connection: "close" } })).json();
  const runs = [];
  try {
    for (let round = 0; round < rounds; round++) {
      for (const name of names) {
        const db = join(mkdtempSync(join(folder, "run-")), "bench.db");
        const before = await served();
        const result = timed(["--require", "./bench/peak-memory.cjs", ...clients[name](url, count, db)]);
        const completions = (await served()) - before;
        if (completions < (name === "one case" ? 1 : count))
          throw new Error(`${name} got only ${completions} of ${count} completions.`);
        runs.push({ name, ...result, completions, bytes: statSync(db, { throwIfNoEntry: false })?.size ?? 0 });
      }
    }
  } finally {
    server.kill();
  }
  return names.map((name) => {
    const [seconds, mib, bytes, completions] = ["seconds", "mib", "bytes", "completions"].map((key) =>
      median(runs.filter((run) => run.name === name).map((run) => run[key])),
    );
    const stored = bytes && count ? `, ${Math.round(bytes / count)} bytes a trial` : "";
    console.log(`${completions} at ${delay} ms, ${name}: ${seconds.toFixed(3)} s, ${Math.round(mib)} MiB${stored}`);
    return { seconds, mib, completions };
  });
}

console.log(`Node ${process.version}`);
if (wanted("start")) {
  const [own, bare] = await measure(["one case", "node -e 0"], 0, { rounds: 31 });
  target("one case, against node -e 0", own.seconds / bare.seconds, 12);
}
if (wanted("volume")) {
  const [http, ...own] = await measure(["http", ...protocols], 15_000, { rounds: 3 });
  for (const [index, { seconds, mib }] of own.entries()) {
    target(`${protocols[index]}, against node:http`, seconds / http.seconds, 4);
    target(`${protocols[index]}, MiB`, mib, 150);
  }
}
if (wanted("scale")) {
  const [[small], [large]] = [await measure(["chat"], 15_000), await measure(["chat"], 150_000)];
  target("time, against 15,000", large.seconds / small.seconds, 11);
  target("memory, against 15,000", large.mib / small.mib, 1.5);
}
if (wanted("mix")) {
  const [own] = await measure(["default mix"], 15_000, { rounds: 3 });
  target("MiB", own.mib, 150);
}
if (wanted("latency")) {
  const [, ...own] = await measure(["http", ...protocols], 1500, { delay: 200 });
  for (const [index, { seconds }] of own.entries())
    target(`${protocols[index]}, against the ideal`, seconds / ((1500 / 32) * 0.2), 1.1);
}
if (parts.includes("catalog")) await catalogPart(parts[parts.indexOf("catalog") + 1]);
rmSync(folder, { recursive: true });
