import { InputError } from "../../core/base/input-error.js";
import { suggestion } from "../../core/base/nearest.js";
import { anyIndex, child } from "../../core/base/pointer.js";
import { sitesOf, type Site } from "../../core/schema/sites.js";
import type { Tool } from "../../core/schema/tools.js";
import { placeIn, type Document } from "./document.js";

// For the keys of a suite that say something by tool and path.

/** `names` are those of all tools, the excluded ones too. */
export function checkToolName(name: string, names: string[], place: string): void {
  if (!names.includes(name)) throw new InputError(`${place}: there is no tool "${name}". ${suggestion(name, names)}`);
}

export function checkToolNames(key: string, written: string[], names: string[], document: Document): void {
  for (const name of written) checkToolName(name, names, placeIn(document, child(key, name)));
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
