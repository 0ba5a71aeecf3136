// Records what a release promises: node scripts/pin-release.mjs BUILT_CHECKOUT COMMIT. docs/development.md says when.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { commandLine, startEndpoint, useEveryCommand, valueOf } from "../test/released/scenario.mjs";
import { commandSurface, fieldsOf, suiteSurface, typeSurface } from "../test/released/surface.mjs";

const [checkout, commit] = process.argv.slice(2);
if (!commit) throw new Error("Usage: node scripts/pin-release.mjs BUILT_CHECKOUT COMMIT");
const release = resolve(checkout);
const released = resolve(import.meta.dirname, "../test/released");
const pinned = join(released, "pinned", commit);
const write = (name, lines) => writeFileSync(join(pinned, name), `${lines.join("\n")}\n`);

const folder = mkdtempSync(join(tmpdir(), "miscall-pin-"));
cpSync(join(released, "project"), folder, { recursive: true });
const miscall = commandLine(join(release, "dist/cli/main.js"), folder);
const endpoint = await startEndpoint();
const printed = await useEveryCommand(miscall, endpoint).finally(endpoint.close);

mkdirSync(pinned, { recursive: true });
write("commands.txt", await commandSurface(release));
write("types.txt", typeSurface(release));
write("suite-keys.txt", suiteSurface(JSON.parse(readFileSync(join(release, "suite.schema.json"), "utf8"))));
const fields = Object.entries(printed).flatMap(([command, value]) => fieldsOf(value, `${command} `));
write("json-fields.txt", fields);

const runs = printed.runs.runs.toReversed();
const readings = [
  "runs --json",
  ...runs.filter(({ kind }) => kind === "run").map(({ runId }) => `report ${runId} --format json`),
  ...runs.map(({ runId }) => `report ${runId} --format jsonl`),
  `compare baseline.json ${printed["run --baseline"].runId} --json`,
];
const read = [];
for (const line of readings) {
  const { code, stdout } = await miscall(`${line} --db miscall.db`);
  read.push(JSON.stringify({ line, code, value: valueOf(stdout) }));
}
write("readings.jsonl", read);
write("csv-columns.txt", (await miscall("report --format csv --db miscall.db")).stdout.split("\r\n")[0].split(","));
for (const file of ["miscall.db", "baseline.json", "suite.failures.yaml"])
  cpSync(join(folder, file), join(pinned, file));
rmSync(folder, { recursive: true });
