import { conversationsOf } from "../../core/audit/assemble.js";
import { boundedMemory } from "../../core/audit/memory.js";
import { logWindow } from "../../core/audit/window.js";
import { InputError } from "../../core/base/input-error.js";
import type { JsonObject } from "../../core/base/json.js";
import { counted } from "../../core/base/text.js";
import type { Declarations } from "../../core/world/declared.js";
import { worldOf } from "../../core/world/describe.js";
import { observedWorld, sightingsCollector, type Sightings } from "../../core/world/observed.js";
import { readLogs, type Reading, type ReadingOptions } from "../audit/read-logs.js";
import { checkFor, type WorldSetting } from "./setting.js";
import { sifted, type Sifted } from "./sift.js";

export type LogSightings = Sightings & Pick<Reading, "unread" | "unreadPlaces">;

/** Reads the logs once, as an audit does, and keeps only what a world needs of them. */
export async function sightingsIn(paths: string[], onProgress: ReadingOptions["onProgress"]): Promise<LogSightings> {
  const [collector, memory] = [sightingsCollector(), boundedMemory()];
  const window = logWindow((entries) => conversationsOf(entries, memory).forEach(collector.add));
  const { unread, unreadPlaces } = await readLogs(paths, window.add, { onProgress });
  window.end();
  return { ...collector.result, unread, unreadPlaces };
}

/** What the logs show of these tools. An observation that would not load is left out, and named. */
export async function observe(
  sightings: Sightings,
  setting: WorldSetting,
  declarations: Declarations,
): Promise<Sifted> {
  const world = worldOf(setting.tools, declarations);
  if (!world.tools.some(({ name }) => sightings.byTool.has(name)))
    throw new InputError(
      `The logs hold no call to these tools with its result, in ${counted(sightings.conversations, "conversation")}.`,
    );
  return sifted(observedWorld(sightings, world) as JsonObject, checkFor(setting));
}
