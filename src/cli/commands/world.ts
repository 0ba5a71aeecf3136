import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parse } from "yaml";
import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { jsonText } from "../../core/base/text.js";
import type { Wording } from "../../core/domain/case.js";
import type { WorldDescription } from "../../core/domain/world.js";
import { caseSourceOf, type CaseSource } from "../../core/generate/case-source.js";
import { wordingsFor } from "../../core/generate/people/sayable.js";
import { plansOf, type Probe } from "../../core/generate/probes.js";
import { isProven } from "../../core/generate/proof.js";
import { taskStrategies } from "../../core/generate/tasks/index.js";
import { worldOf } from "../../core/world/describe.js";
import { descriptionOfWorld } from "../../core/world/description.js";
import { loadSuite } from "../../io/suite/load.js";
import { worldBlocks, worldFileText, type MissingTask } from "../../report/world.js";
import { exitCodes } from "../exit-codes.js";
import { overridesOf, type SuiteFlags } from "../host.js";
import { printResult, tell } from "../output.js";

interface Flags extends SuiteFlags {
  db: string;
  json?: boolean;
  out?: string;
  run?: string;
}

/** So many probes of a strategy are tried, before it counts as one that yields no task. */
const probesToTry = 12;

function missingTasksOf({ probes, judge, phrase, world: own }: CaseSource, wordings: Wording[]): MissingTask[] {
  const plain = itemAt(wordingsFor(own, wordings), 0);
  const yieldsPlan = (probe: Probe): boolean => {
    for (const plan of plansOf(probe, 1, judge)) if (plan) return isProven(phrase(plan, plain), own);
    return false;
  };
  return taskStrategies
    .filter(
      ({ name }) =>
        !probes
          .filter(({ strategy }) => strategy === name)
          .slice(0, probesToTry)
          .some(yieldsPlan),
    )
    .map(({ name, needs }) => ({ strategy: name, needs }));
}

async function storedWorld({ run: id, db }: Flags): Promise<WorldDescription> {
  const { withStore } = await import("../../io/store/store.js");
  return withStore(db, { create: false }, (store) => {
    const { run } = store.open(id);
    if (!run.world) throw new InputError(`The run ${run.id} is from a release that stored no world.`);
    return run.world;
  });
}

async function describedTarget(target: string, flags: Flags): Promise<[WorldDescription, () => MissingTask[]]> {
  const { suite, tools } = await loadSuite(target, overridesOf(flags), process.env);
  const description = descriptionOfWorld(worldOf(tools, suite), { ...suite, names: tools.map(({ name }) => name) });
  return [
    description,
    () =>
      missingTasksOf(
        caseSourceOf(tools, { ...suite, levels: undefined }, { count: 1, seed: suite.seed }),
        suite.wordings,
      ),
  ];
}

export async function world(target: string | undefined, flags: Flags): Promise<number> {
  if ((target === undefined) === (flags.run === undefined))
    throw new InputError("Name a suite or its tools, or else a stored run with --run.");
  const [description, missingTasks] =
    target === undefined ? [await storedWorld(flags), () => []] : await describedTarget(target, flags);
  const { out } = flags;
  if (out !== undefined) {
    if (existsSync(out)) throw new InputError(`${out} exists, and may hold your edits. Name another file.`);
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(
      out,
      out.endsWith(".json") ? jsonText(parse(worldFileText(description)), 2) : worldFileText(description),
      { flag: "wx" },
    );
    tell(`Wrote ${out}. Correct it, and add this to your suite: world: ${out}`);
  }
  if (out === undefined || flags.json)
    await printResult(flags, description, () => worldBlocks(description, missingTasks()));
  return exitCodes.pass;
}
