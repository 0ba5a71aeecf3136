import { gunzipSync } from "node:zlib";

/** The rows that a page holds, read with no browser. */
export function entriesIn(html) {
  const packs = [...html.matchAll(/<script class="pack"[^>]*>([^<]*)/g)];
  return packs.flatMap(([, pack]) => JSON.parse(gunzipSync(Buffer.from(pack, "base64")).toString()));
}

export const textOf = (pieces = []) => pieces.map(([text]) => text).join("");

export const markedIn = (pieces) => pieces.filter(([, mark]) => mark).map(([text]) => text);
