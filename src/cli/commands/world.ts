import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { InputError } from "../../core/base/input-error.js";
import { jsonText } from "../../core/base/text.js";
import type { DeclaredWorld, WorldDescription } from "../../core/domain/world.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { worldOf } from "../../core/world/describe.js";
import { descriptionOfWorld } from "../../core/world/description.js";
import { shippedFile } from "../../io/suite/shipped-file.js";
import { missingTasksOf, newsIn } from "../../jobs/world/missing.js";
import { loadNamingAllFaults } from "../../jobs/world/stale.js";
import type { Block } from "../../report/blocks.js";
import { worldFileText, worldForEditing } from "../../report/world-file.js";
import { worldBlocks, type MissingTask } from "../../report/world.js";
import { exitCodes } from "../exit-codes.js";
import { overridesOf, type SuiteFlags } from "../host.js";
import { checkWritable } from "../output-files.js";
import { print, printJson, printResult, tell, writeFile } from "../output.js";

export interface WorldFlags extends SuiteFlags {
  db: string;
  json?: boolean;
  out?: string;
  run?: string;
  from?: string[];
  author?: string;
  prompt?: boolean;
  dryRun?: boolean;
}

async function storedWorld({ run: id, db }: WorldFlags): Promise<WorldDescription> {
  const { withStore } = await import("../../io/store/store.js");
  return withStore(db, { create: false }, (store) => {
    const { run } = store.open(id);
    if (!run.world) throw new InputError(`The run ${run.id} is from a release that stored no world.`);
    return run.world;
  });
}

function checkFlags(target: string | undefined, { run, from, author: model, prompt, dryRun, out }: WorldFlags): void {
  if (run === undefined ? target === undefined && !from : (target ?? from ?? model ?? prompt) !== undefined)
    throw new InputError("Name a suite or its tools, or else a stored run with --run.");
  if (prompt && (model ?? out) !== undefined)
    throw new InputError("--prompt prints what an author is told, and takes neither --author nor --out.");
  if (dryRun && model === undefined)
    throw new InputError("--dry-run is for --author. Nothing else here sends a request.");
  if (out === undefined) return;
  // Before anything is paid for.
  if (existsSync(out)) throw new InputError(`${out} exists, and may hold your edits. Name another file.`);
  checkWritable(out);
}

/** To `--out`, or else to standard output. */
async function writeWorld(written: DeclaredWorld, notes: string[], { out }: WorldFlags): Promise<void> {
  const schema = relative(resolve(dirname(out ?? ".")), shippedFile("world.schema.json"));
  const text = out?.endsWith(".json") ? `${jsonText(written, 2)}\n` : worldFileText(written, schema, notes);
  if (out === undefined) return print([text]);
  await writeFile(out, [text], { overwrite: false });
  tell(`Wrote ${out}. Read it, correct it, and add this to your suite: world: ${out}`);
}

async function show(description: WorldDescription, blocks: () => Block[], flags: WorldFlags): Promise<number> {
  if (flags.out !== undefined) await writeWorld(worldForEditing(description), [], flags);
  if (flags.out === undefined || flags.json) await printResult(flags, description, blocks);
  return exitCodes.pass;
}

async function showTarget(target: string, flags: WorldFlags): Promise<number> {
  const { suite, tools } = await loadNamingAllFaults(target, overridesOf(flags), process.env);
  const described = worldOf(tools, suite);
  const description = descriptionOfWorld(described, { ...suite, names: tools.map(({ name }) => name) });
  const missing = (): MissingTask[] =>
    missingTasksOf(
      caseSourceOf(tools, { ...suite, levels: undefined }, { count: 1, seed: suite.seed }),
      suite.wordings,
    );
  return show(description, () => worldBlocks(description, missing(), newsIn(described, suite.world)), flags);
}

async function make(target: string | undefined, flags: WorldFlags): Promise<number> {
  const { makeWorld } = await import("./make-world.js");
  const made = await makeWorld(target, flags);
  if (made.world && (flags.out !== undefined || !flags.json)) await writeWorld(made.world, made.notes, flags);
  if (made.world && flags.json) await printJson(await made.describe());
  return made.code;
}

export async function world(target: string | undefined, flags: WorldFlags): Promise<number> {
  checkFlags(target, flags);
  if (flags.from ?? flags.author ?? flags.prompt) return make(target, flags);
  if (target !== undefined) return showTarget(target, flags);
  const description = await storedWorld(flags);
  return show(description, () => worldBlocks(description, [], []), flags);
}
