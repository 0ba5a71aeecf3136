import { groupBy } from "../../core/base/group-by.js";
import type { JsonObject } from "../../core/base/json.js";
import { piecesOfWorld, worldOfPieces, type Piece } from "./pieces.js";

// Keeps of a world all that can be loaded, and says what is wrong with the rest.

/** One thing that is wrong with a world. */
export interface WorldFault {
  /** Its place, such as `tools`, `refund_payment`, `says` and `0`. */
  keys: string[];
  message: string;
}

export interface Sifted {
  world: JsonObject;
  faults: WorldFault[];
}

/** Says what is wrong with a world as a whole, if anything is. */
export type Check = (world: JsonObject) => Promise<string | undefined>;

/** Halves that load are taken whole, so a world with few faults takes few checks. */
export async function sifted(world: JsonObject, check: Check): Promise<Sifted> {
  if ((await check(world)) === undefined) return { world, faults: [] };
  const all = piecesOfWorld(world);
  const kept = new Set<Piece>();
  const worldWith = (further: Piece[]): JsonObject =>
    worldOfPieces(all.filter((piece) => kept.has(piece) || further.includes(piece)));

  async function admit(pieces: Piece[]): Promise<[Piece, string][]> {
    const [first] = pieces;
    if (!first) return [];
    const message = await check(worldWith(pieces));
    if (message === undefined) for (const piece of pieces) kept.add(piece);
    if (message === undefined || pieces.length === 1) return message === undefined ? [] : [[first, message]];
    const half = pieces.length >> 1;
    return [...(await admit(pieces.slice(0, half))), ...(await admit(pieces.slice(half)))];
  }
  // A piece may rest on a later one after all.
  const refused = await admit((await admit(all)).map(([piece]) => piece));
  const faults = refused.map(([piece, message]) => ({ keys: piece.keys, message }));
  // What is said of a tool or a record that is gone has all the same fault.
  return {
    world: worldWith([]),
    faults: groupBy(faults, ({ keys, message }) => keys.slice(0, 2).join() + message).map(([first]) => first),
  };
}

export const faultInWords = ({ keys, message }: WorldFault): string => `${keys.join(".")}: ${message}`;
