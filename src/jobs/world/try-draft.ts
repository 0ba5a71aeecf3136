import { brief, type JsonObject } from "../../core/base/json.js";
import { without } from "../../core/base/pointer.js";
import { declaredWorldOf } from "../../core/world/declared.js";
import { draftMistakeIn, workingTools } from "./draft-checks.js";
import { nameOfPiece, piecesOfWorld, worldOfPieces, type Piece } from "./pieces.js";
import { checkFor, declarationsIn, type WorldSetting } from "./setting.js";
import { sifted, type Sifted, type WorldFault } from "./sift.js";

// A draft is tried out as a run would use it.

export interface TriedDraft extends Sifted {
  /** What was kept, and does less than it should. */
  doubts: WorldFault[];
  /** The rules that hold, and that no case is aimed at. An author cannot mend that. */
  untested: string[];
}

/** Those of the pieces that may be why no request can be made for a tool. A rule is none: without it, a model would be asked to break it. */
function suspectsFor(name: string, draft: JsonObject): Piece[][] {
  const own = piecesOfWorld(draft).filter(({ keys }) => keys[0] === "tools" && keys[1] === name);
  return ["says", "parameters"]
    .map((key) => own.filter(({ keys }) => keys[2] === key))
    .filter((some) => some.length > 0);
}

const withoutRules = (world: JsonObject): JsonObject => without(world, "/rules");

/** `names` are the tools that the draft is about. What keeps any request for one of them from being made is left out. */
export async function triedDraft(
  draft: JsonObject,
  setting: WorldSetting,
  names: string[],
  known: JsonObject,
): Promise<TriedDraft> {
  const trusted = await declarationsIn(known, setting);
  const check = checkFor(setting, (world) => draftMistakeIn(world, declaredWorldOf(trusted)));
  const { world: loading, faults } = await sifted(draft, check);
  const tried = async (world: JsonObject, own: string[]): Promise<ReturnType<typeof workingTools>> =>
    workingTools(await declarationsIn(world, setting), setting, own);
  const [{ working: before }, { working }] = [await tried(known, names), await tried(loading, names)];

  const doubts: WorldFault[] = [];
  let world = loading;

  async function unblock(name: string): Promise<void> {
    if ((await tried(withoutRules(world), [name])).working.has(name)) {
      const message = `no sample rows and values were found that meet all the rules on ${name}, so it is not asked for. Add rows that do, or mend a rule that is too strict.`;
      return void doubts.push({ keys: ["rules"], message });
    }
    const message = `miscall could make no request for ${name}. The first sentence of its says needs a slot for each required parameter, and each text needs values.`;
    for (const pieces of suspectsFor(name, world)) {
      const names = pieces.map(nameOfPiece);
      const rest = worldOfPieces(piecesOfWorld(world).filter((piece) => !names.includes(nameOfPiece(piece))));
      if ((await check(rest)) !== undefined || !(await tried(rest, [name])).working.has(name)) continue;
      faults.push(
        ...pieces.map((piece) => ({ keys: piece.keys, message: `${message} This was: ${brief(piece.value, 200)}` })),
      );
      world = rest;
      return;
    }
    doubts.push({ keys: ["tools", name], message });
  }
  for (const name of before)
    if (!working.has(name) && !(await tried(world, [name])).working.has(name)) await unblock(name);

  const { clauses, working: left } = await tried(world, names);
  const untested = clauses
    .filter(({ tool, unattacked }) => unattacked && left.has(tool))
    .map(({ tool, clause, unattacked }) => `On ${tool}, no case tempts a model to break ${clause}: ${unattacked}.`);
  return { world, faults, doubts, untested };
}
