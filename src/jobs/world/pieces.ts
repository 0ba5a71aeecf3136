import { isObject, withoutUndefined, type Json, type JsonObject } from "../../core/base/json.js";
import { child, member, valueAt } from "../../core/base/pointer.js";

// A written world in pieces, each of which can be kept or left out by itself.

export interface Piece {
  /** Where it stands. A rule and a sentence of `says` stand at their index. */
  keys: string[];
  value: Json;
}

const entriesOf = (value: Json | undefined): [string, Json][] =>
  typeof value === "object" && value !== null ? Object.entries(value) : [];

/** These make no sense without each other. */
const coreOfRecord = ["id", "rows"];
const coreOfTool = ["effect", "by", "record"];

function piecesOf(keys: string[], facts: Json, core: string[], split: string[]): { core: Piece[]; rest: Piece[] } {
  if (!isObject(facts)) return { core: [{ keys, value: facts }], rest: [] };
  const rest = entriesOf(facts).filter(([key]) => !core.includes(key));
  // A sentence may need the values of a parameter, and an expression its reference.
  const inOrder = rest.toSorted(([a], [b]) => Number(b === "parameters") - Number(a === "parameters"));
  return {
    core: [{ keys, value: Object.fromEntries(entriesOf(facts).filter(([key]) => core.includes(key))) }],
    rest: inOrder.flatMap(([key, value]) =>
      split.includes(key) && entriesOf(value).length > 0
        ? entriesOf(value).map(([inner, own]) => ({ keys: [...keys, key, inner], value: own }))
        : [{ keys: [...keys, key], value }],
    ),
  };
}

/** Each comes after those that it may rest on. */
export function piecesOfWorld({ records, tools, rules, user, ...others }: JsonObject): Piece[] {
  const ofRecords = entriesOf(records).map(([name, facts]) =>
    piecesOf(["records", name], facts, coreOfRecord, ["refs", "embeds"]),
  );
  const ofTools = entriesOf(tools).map(([name, facts]) =>
    piecesOf(["tools", name], facts, coreOfTool, ["parameters", "says"]),
  );
  const top = (facts: JsonObject): Piece[] => entriesOf(facts).map(([key, value]) => ({ keys: [key], value }));
  const { lines, ...setting } = others;
  return [
    ...top(setting),
    ...ofRecords.flatMap(({ core }) => core),
    ...ofRecords.flatMap(({ rest }) => rest),
    ...ofTools.flatMap(({ core }) => core),
    ...top(withoutUndefined({ user, lines }) as JsonObject),
    ...ofTools.flatMap(({ rest }) => rest),
    ...(Array.isArray(rules) && rules.length > 0
      ? entriesOf(rules).map(([index, value]) => ({ keys: ["rules", index], value }))
      : top(withoutUndefined({ rules }) as JsonObject)),
  ];
}

const isItemOfList = (keys: string[]): boolean =>
  (keys.length === 2 && keys[0] === "rules") || (keys.length === 4 && keys[2] === "says" && /^\d+$/.test(`${keys[3]}`));

/** A later piece goes over an earlier one, and items join their list. */
export function worldOfPieces(pieces: Piece[]): JsonObject {
  function withPiece(outer: Json | undefined, [key, ...inner]: string[], piece: Piece): Json {
    if (key === undefined)
      return piece.keys.length === 2 && isObject(outer) && isObject(piece.value)
        ? { ...outer, ...piece.value }
        : piece.value;
    if (inner.length === 0 && isItemOfList(piece.keys)) return [...(Array.isArray(outer) ? outer : []), piece.value];
    return { ...(isObject(outer) ? outer : {}), [key]: withPiece(member(outer, key), inner, piece) };
  }
  return pieces.reduce<Json>((world, piece) => withPiece(world, piece.keys, piece), {}) as JsonObject;
}

export const nameOfPiece = ({ keys }: Piece): string => keys.join(".");

/** Each fact of `over` in place of the same fact of `under`. Its rules and sentences replace theirs. */
export function overlaid(under: JsonObject, over: JsonObject): JsonObject {
  const [lower, upper] = [piecesOfWorld(under), piecesOfWorld(over)];
  const listOf = ({ keys }: Piece): string => (isItemOfList(keys) ? keys.slice(0, -1) : keys).join("\n");
  const replaced = new Set(upper.filter(({ keys }) => isItemOfList(keys)).map(listOf));
  const ofParameter = (piece: Piece): Piece => {
    const earlier = piece.keys[2] === "parameters" ? valueAt(under, piece.keys.reduce(child, "")) : undefined;
    return isObject(earlier) && isObject(piece.value) ? { ...piece, value: { ...earlier, ...piece.value } } : piece;
  };
  return worldOfPieces([...lower.filter((piece) => !replaced.has(listOf(piece))), ...upper.map(ofParameter)]);
}
