import { InputError } from "../../core/base/input-error.js";
import { anyIndex, child } from "../../core/base/pointer.js";
import { sitesOf, type Site } from "../../core/schema/sites.js";
import type { Tool } from "../../core/schema/tools.js";
import { placeIn, type Document } from "./document.js";
import { suggestion } from "./nearest.js";

// For the keys of a suite that say something by tool and path.

/** `names` are those of all tools, the excluded ones too. */
export function checkToolNames(key: string, written: string[], names: string[], document: Document): void {
  const unknown = written.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `${placeIn(document, child(key, unknown))}: there is no tool "${unknown}". ${suggestion(unknown, names)}`,
    );
}

export function sitesAt({ schema }: Tool, path: string): Site[] {
  return sitesOf(schema).filter((site) => site.holder && anyIndex(site.path) === path);
}

/** A path as a user wrote it, with a slash before it and `*` for each index. `place` says where it is written. */
export function parameterPath(tool: Tool, written: string, place: string): string {
  const path = anyIndex(written.startsWith("/") ? written : `/${written}`);
  if (sitesAt(tool, path).length > 0) return path;
  const known = sitesOf(tool.schema).flatMap((site) => (site.holder ? [anyIndex(site.path)] : []));
  throw new InputError(`${place}: ${tool.name} has no parameter ${path}. ${suggestion(path, known)}`);
}
