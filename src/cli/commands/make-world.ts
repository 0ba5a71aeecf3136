import { InputError } from "../../core/base/input-error.js";
import { equal, type Json, type JsonObject } from "../../core/base/json.js";
import { valueAt } from "../../core/base/pointer.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { DeclaredWorld, WorldDescription } from "../../core/domain/world.js";
import { worldOf } from "../../core/world/describe.js";
import { descriptionOfWorld } from "../../core/world/description.js";
import type { Sightings } from "../../core/world/observed.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import { checkModels } from "../../jobs/run/connect.js";
import { author, estimateOfAuthor, type Authored } from "../../jobs/world/author.js";
import { briefFor, partsOfCatalog } from "../../jobs/world/brief.js";
import { observe, sightingsIn } from "../../jobs/world/observe.js";
import { overlaid } from "../../jobs/world/pieces.js";
import { checkFor, declarationsIn } from "../../jobs/world/setting.js";
import { faultInWords, sifted } from "../../jobs/world/sift.js";
import { loadNamingAllFaults } from "../../jobs/world/stale.js";
import { heading, paragraph } from "../../report/blocks.js";
import { estimateTable } from "../estimate-table.js";
import { exitCodes } from "../exit-codes.js";
import { keepHeapSmall } from "../heap.js";
import { hostOf, overridesOf } from "../host.js";
import { print, printJson, printResult, tell } from "../output.js";
import { progressLine, statusLine } from "../status-line.js";
import type { WorldFlags } from "./world.js";

// `miscall world` with --from, --author or --prompt.

/** There is no world where the command only prints something else, or nothing came of it. */
export type MadeWorld = { code: number } & (
  { world?: undefined } | { world: DeclaredWorld; notes: string[]; describe(): Promise<object> }
);

async function readSightings(logs: string[]): Promise<Sightings> {
  keepHeapSmall();
  const status = statusLine();
  const sightings = await sightingsIn(logs, (bytes, total) => status.update(() => progressLine(bytes, total))).finally(
    status.clear,
  );
  const [first] = sightings.unreadPlaces;
  if (first)
    tell(
      `Could not read ${counted(sightings.unread, "record")}. The first is ${first.file}:${first.line}: ${oneLine(first.reason)}.`,
    );
  return sightings;
}

function toolsInLogs({ definitions }: Sightings): object {
  if (definitions.size === 0)
    throw new InputError("The logs do not list their tools. Name a suite or its tools too, ahead of --from.");
  return { tools: [...definitions.values()] };
}

function authorNamed(id: string, loaded: LoadedSuite, { timeout }: WorldFlags): ModelEntry {
  const entry = loaded.modelNamed(id);
  if (!entry || entry.agent) throw new InputError(`${id} is an agent. --author takes a model.`);
  checkModels({ models: [entry] });
  return { ...entry, timeout: timeout ?? Math.max(entry.timeout, secondsToDraft) };
}

/** A draft is far longer than a call. */
const secondsToDraft = 900;

const headed = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [title, ...lines.map((line) => `  - ${line}`)] : [];

/** A fact that the user has written stays theirs. */
function sourcesWith(
  description: WorldDescription,
  observed: JsonObject,
  written: JsonObject,
): WorldDescription["sources"] {
  const isObserved = (pointer: string): boolean =>
    valueAt(written, pointer) === undefined &&
    valueAt(observed, pointer) !== undefined &&
    equal(valueAt(observed, pointer), valueAt(description as unknown as Json, pointer));
  return Object.fromEntries(
    Object.entries(description.sources).map(([pointer, source]) => [
      pointer,
      isObserved(pointer) ? "observed" : source,
    ]),
  );
}

export async function makeWorld(target: string | undefined, flags: WorldFlags): Promise<MadeWorld> {
  const sightings = flags.from && (await readSightings(flags.from));
  const loaded = await loadNamingAllFaults(
    target ?? toolsInLogs(sightings as Sightings),
    overridesOf(flags),
    process.env,
  );
  const { suite, tools } = loaded;
  const setting = { ...suite, tools };
  const written = { ...suite.world, ...(suite.rules && { rules: suite.rules }) } as JsonObject;
  const { world: observed = {}, faults: unobserved = [] } = sightings ? await observe(sightings, setting, suite) : {};
  const { world: known, faults: clashes } = await sifted(overlaid(observed, written), checkFor(setting));
  if (flags.prompt) {
    const prompt = briefFor(tools, setting, known);
    await (flags.json ? printJson({ prompt }) : print([prompt]));
    return { code: exitCodes.pass };
  }

  let authored: Authored | undefined;
  if (flags.author !== undefined) {
    const [entry, parts] = [authorNamed(flags.author, loaded, flags), partsOfCatalog(worldOf(tools, suite), tools)];
    if (flags.dryRun) {
      const models = [estimateOfAuthor(entry, parts, setting, known)];
      const note =
        "That is for an author whose drafts each need one repair. Tokens spent on reasoning are not foreseen.";
      await printResult(flags, { models }, () => [
        heading("Nothing was sent. The draft would take about:"),
        estimateTable(models),
        paragraph(note, "quiet"),
      ]);
      return { code: exitCodes.pass };
    }
    const status = statusLine();
    const onPart = (index: number): void =>
      status.update(() => `${entry.name} is drafting part ${index + 1} of ${parts.length}`);
    authored = await author(entry, parts, setting, { known, written }, { ...hostOf(flags, status), onPart }).finally(
      status.clear,
    );
  }

  const { world = known, faults = [], doubts = [], untested = [], unexpressed = [], problems = [] } = authored ?? {};
  const notes = [
    ...problems,
    ...headed("Left out, since it failed the checks:", [...unobserved, ...clashes, ...faults].map(faultInWords)),
    ...headed("Kept, and worth a look:", [...doubts.map(faultInWords), ...untested]),
    ...headed("No rule expresses these sentences of the policy, so miscall does not test them:", unexpressed),
  ];
  for (const note of notes) tell(oneLine(note, 600).replace(/^- /, "  - "));
  const code = problems.length > 0 ? exitCodes.inconclusive : exitCodes.pass;
  if (authored?.parts.drafted === 0 && !sightings) {
    tell("No world was written. Name a stronger model, or give what --prompt prints to your own coding agent.");
    if (flags.json) await printJson({ problems });
    return { code };
  }
  async function describe(): Promise<object> {
    const declarations = await declarationsIn(world, setting);
    const description = descriptionOfWorld(worldOf(tools, declarations), { names: tools.map(({ name }) => name) });
    return {
      ...description,
      sources: sourcesWith(description, observed, written),
      leftOut: [...unobserved, ...clashes, ...faults],
      unexpressed,
    };
  }
  return { code, world: world as DeclaredWorld, notes, describe };
}
