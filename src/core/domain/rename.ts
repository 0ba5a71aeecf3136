import { anyIndex, child, keysOf } from "../base/pointer.js";

/** A tool or a parameter that has a new name, and is the same otherwise as far as a user can tell. */
export interface Rename {
  /** The tool's old name. */
  tool: string;
  /** The parameter's old path, with `*` for an index. It is `""` where the tool itself is renamed. */
  path: string;
  /** The new name. */
  to: string;
}

export const oldNameOf = ({ tool, path }: Rename): string => keysOf(path).at(-1) ?? tool;

/** Today's name of a tool, or of the parameter at a path. There is none where the name has stayed. */
export function newNameAt(renames: Rename[], tool: string, path: string): string | undefined {
  const pattern = anyIndex(path);
  return renames.find((rename) => rename.tool === tool && rename.path === pattern)?.to;
}

export function toolToday(renames: Rename[], tool: string): string {
  return newNameAt(renames, tool, "") ?? tool;
}

/** `tool` and `path` are as they were. Indices are kept. */
export function pathToday(renames: Rename[], tool: string, path: string): string {
  let [then, now] = ["", ""];
  for (const key of keysOf(path)) {
    then = child(then, key);
    now = child(now, newNameAt(renames, tool, then) ?? key);
  }
  return now;
}

/** Anything that names a place in a tool, such as a failure's signature. */
export function placeToday<T extends { tool: string; path: string }>(renames: Rename[], place: T): T {
  return { ...place, tool: toolToday(renames, place.tool), path: pathToday(renames, place.tool, place.path) };
}
