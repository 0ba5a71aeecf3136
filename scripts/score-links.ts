// How often links are right: npm run score:links -- CATALOGS [--show]. labels/links/guide.md has the labels' rules.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { linksOf } from "../src/core/world/draft/links/links.js";
import { percent } from "../src/core/base/percent.js";
import { producersOf } from "../src/core/world/draft/links/links.js";
import { loadSuite } from "../src/io/suite/load.js";

interface Producers {
  catalog: string;
  tool: string;
  path: string;
  producers: string[];
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: "boolean" } } });
const [folder] = positionals;
if (!folder) throw new Error("Name the folder that holds the catalogs.");

const labels: Producers[] = readFileSync(join(import.meta.dirname, "../labels/links/labels.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const found: Producers[] = [];
for (const catalog of readdirSync(folder)) {
  const { tools } = await loadSuite(join(folder, catalog), {}, {});
  for (const link of linksOf(tools))
    found.push({ catalog, tool: link.tool.name, path: link.path, producers: producersOf(link) });
}

const placeOf = ({ catalog, tool, path }: Producers): string => `${catalog} ${tool} ${path}`;
const pairsOf = (own: Producers): string[] => own.producers.map((producer) => `${placeOf(own)} <- ${producer}`);
const [right, reported] = [new Set(labels.flatMap(pairsOf)), new Set(found.flatMap(pairsOf))];
const wrong = [...reported].filter((pair) => !right.has(pair));
const linkable = labels.filter(({ producers }) => producers.length > 0);
const missed = linkable.filter((label) => !pairsOf(label).some((pair) => reported.has(pair)));

function report(what: string, faults: string[], of: number, target: number): void {
  const good = of - faults.length;
  console.log(`${what}: ${good} of ${of} (${percent(good / of)}); the target is ${percent(target)}.`);
  if (values.show) for (const fault of faults) console.log(`  ${fault}`);
  if (good < target * of) process.exitCode = 1;
}

report("Links that are right", wrong, reported.size, 0.95);
report("IDs with a producer for which one is found", missed.map(placeOf), linkable.length, 0.7);
