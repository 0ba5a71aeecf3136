// How often guessed effects and links are right: npm run score:world -- FOLDER [--show]. labels/world/README.md has the method.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { percent } from "../src/core/base/percent.js";
import { isAction, isLookUp } from "../src/core/domain/world.js";
import { parametersOf } from "../src/core/schema/sites.js";
import { effectsOf, languageAt } from "../src/core/world/calls.js";
import { worldOf } from "../src/core/world/describe.js";
import { loadSuite } from "../src/io/suite/load.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: "boolean" } } });
const [folder] = positionals;
if (!folder) throw new Error("Name the folder that holds the catalogs.");

const catalogs = readdirSync(folder);
const labelsIn = (file: string) =>
  readFileSync(join(import.meta.dirname, "../labels/world", file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ catalog }) => catalogs.includes(catalog));

/** An annotation is no guess, so each tool is described without its own. */
const worlds = new Map();
for (const catalog of catalogs) {
  const { tools } = await loadSuite(join(folder, catalog), {}, {});
  worlds.set(catalog, worldOf(tools.map((tool) => ({ ...tool, readOnly: undefined }))));
}

/** In the words of the labels. */
function guessedEffect({ catalog, tool: name }): string {
  const tool = worlds.get(catalog).tool(name);
  const effects = effectsOf(tool);
  // What a program in SQL or for a shell does is told call by call.
  const runsProgram =
    tool.facts.general && parametersOf(tool).some(({ path }) => languageAt(tool, path, "SELECT 1 FROM t"));
  if (runsProgram || (effects.some(isAction) && effects.some(isLookUp))) return "mixed";
  if (effects.includes("unknown")) return "unknown";
  if (effects.some(isAction)) return "acts";
  return effects.includes("note") ? "note" : effects.some(isLookUp) ? "look-up" : "person";
}

/** The judge treats a note as it does a look-up. */
const asJudged = (effect: string): string => (effect === "note" ? "look-up" : effect);

const effects = labelsIn("effects.jsonl").map((label) => ({ ...label, guess: guessedEffect(label) }));
const known = effects.filter(({ guess }) => guess !== "unknown");
const effectLine = ({ catalog, tool, effect, guess }): string => `${catalog} ${tool}: ${effect}, guessed ${guess}`;

const placeOf = ({ catalog, tool, path }): string => `${catalog} ${tool} ${path.replace(/\/\*$/, "")}`;
const pairsOf = (own): string[] => own.producers.map((producer) => `${placeOf(own)} <- ${producer}`);
const links = labelsIn("links.jsonl");
const guessedLinks = [...worlds].flatMap(([catalog, { tools }]) =>
  tools.flatMap((tool) =>
    Object.entries(tool.binding().parameters).map(([path, { from = [] }]) => ({
      catalog,
      tool: tool.name,
      path,
      producers: from,
    })),
  ),
);
const [right, guessed] = [new Set(links.flatMap(pairsOf)), new Set(guessedLinks.flatMap(pairsOf))];
const linkable = links.filter(({ producers }) => producers.length > 0);

function report(what: string, faults: string[], of: number, target?: number): void {
  const good = of - faults.length;
  console.log(
    `${what}: ${good} of ${of} (${percent(good / of)})${target ? `; the target is ${percent(target)}` : ""}.`,
  );
  if (values.show) for (const fault of faults) console.log(`  ${fault}`);
  if (target && good < target * of) process.exitCode = 1;
}

const wrongEffects = known.filter(({ effect, guess }) => asJudged(effect) !== asJudged(guess));
const unknownEffects = effects.filter(({ guess }) => guess === "unknown");
const unlinked = linkable.filter((label) => !pairsOf(label).some((pair) => guessed.has(pair)));
report("Guessed effects that are right", wrongEffects.map(effectLine), known.length, 0.99);
report("Effects that are known", unknownEffects.map(effectLine), effects.length, 0.8);
report(
  "Guessed links that are right",
  [...guessed].filter((pair) => !right.has(pair)),
  guessed.size,
  0.99,
);
report("IDs with a producer for which one is found", unlinked.map(placeOf), linkable.length);
