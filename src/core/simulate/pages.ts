import { valueAt } from "../base/pointer.js";
import type { Row } from "../domain/world.js";
import type { Site } from "../schema/sites.js";
import { siteWithRole, type WorldCall } from "../world/calls.js";
import type { WorldTool } from "../world/world.js";

export interface Page {
  rows: Row[];
  /** Of all pages. */
  total: number;
  /** That of this page, as the look-up counts them, and how many there are. */
  number: number;
  pages: number;
  /** The value that fetches the next page, if there is one. */
  next?: string | number;
}

const usualPageSize = 20;

/** The parameter by which a look-up is asked for further rows. */
export const pagingOf = (tool: WorldTool): ReturnType<typeof siteWithRole> =>
  siteWithRole(tool, "page", "offset", "cursor");

function firstPageNumber(tool: WorldTool, { path, shape }: Site): number {
  const [stated] = tool.parameter(path).defaults ?? [];
  return stated === 0 || (shape.minimum === 0 && stated !== 1) ? 0 : 1;
}

const cursorOf = (offset: number): string => Buffer.from(`row:${offset}`).toString("base64url");

/** A model may ask for a larger page than the usual one, and gets it. */
function sizeOf({ tool, values }: WorldCall, serversSize: number | undefined): number {
  const limit = siteWithRole(tool, "limit");
  const [given, stated] = limit ? [valueAt(values, limit.path), tool.parameter(limit.path).defaults?.[0]] : [];
  const usual = typeof stated === "number" ? stated : (serversSize ?? usualPageSize);
  const size = serversSize ?? (pagingOf(tool) || stated !== undefined ? usual : Infinity);
  if (typeof given !== "number" || given < 1) return size;
  return given > usual ? given : Math.min(given, size);
}

/** The part of the rows that a call asks for. The server's own page size holds only where there is a way to the next page. */
export function pageOf(rows: Row[], call: WorldCall, serversSize?: number): Page {
  const [paging, size] = [pagingOf(call.tool), sizeOf(call, pagingOf(call.tool) && serversSize)];
  const given = paging && valueAt(call.values, paging.path);
  const first = paging?.role === "page" ? firstPageNumber(call.tool, paging) : 1;
  const offsets = {
    page: typeof given === "number" ? (given - first) * size : 0,
    offset: Number(given ?? 0),
    cursor: Number(
      Buffer.from(`${(given as string) ?? ""}`, "base64url")
        .toString()
        .replace("row:", ""),
    ),
  };
  const start = Math.max(0, (paging && offsets[paging.role as keyof typeof offsets]) || 0);
  const [end, number] = [start + size, first + Math.floor(start / size)];
  const next =
    paging && end < rows.length
      ? { page: number + 1, offset: end, cursor: cursorOf(end) }[paging.role as keyof typeof offsets]
      : undefined;
  return {
    rows: rows.slice(start, end),
    total: rows.length,
    number,
    pages: Math.max(1, Math.ceil(rows.length / size)),
    next,
  };
}
