import { groupBy } from "../../../base/group-by.js";
import { indexBy } from "../../../base/index-by.js";
import type { Json } from "../../../base/json.js";
import { anyIndex, leavesOf } from "../../../base/pointer.js";
import type { WorldTool } from "../../world.js";
import { partsOfOutline, type Outline } from "./outline.js";

// Which field of which result flows into which parameter.

export interface Flow {
  tool: WorldTool;
  /** With `*` for an index. */
  path: string;
  source: WorldTool;
  place: Outline;
  /** The share of the parameter's values that stood there earlier in their conversations, or of the place's that went on so. */
  share: number;
}

/** A shorter value stands in many places by chance. */
const isTelling = (value: Json): boolean =>
  typeof value !== "object" && typeof value !== "boolean" && `${value}`.length >= 3;

/** With less than this share, it is taken for chance. */
const leastShare = 0.2;

export function flowsOf(outlines: Map<WorldTool, Outline>): Flow[] {
  const places = [...outlines].flatMap(([source, outline]) =>
    partsOfOutline(outline)
      .filter(({ is }) => is === "plain")
      .flatMap((place) => place.seen.filter(({ value }) => isTelling(value)).map((seen) => ({ source, place, seen }))),
  );
  const placesOf = indexBy(places, ({ seen }) => [`${seen.sighting.conversation} ${seen.value as string}`]);
  return [...outlines].flatMap(([tool, { seen: calls }]) => {
    const given = calls.flatMap(({ sighting }) =>
      leavesOf(sighting.values).flatMap(([path, value]) =>
        isTelling(value) ? [{ path: anyIndex(path), value, sighting }] : [],
      ),
    );
    return groupBy(given, ({ path }) => path).flatMap((own) => {
      const sources = own.flatMap(({ value, sighting }) => {
        const earlier = placesOf(`${sighting.conversation} ${value as string}`).filter(
          ({ seen }) => seen.sighting.order < sighting.order,
        );
        return groupBy(earlier, ({ source, place }) => source.name + place.path).map(([first]) => first);
      });
      return groupBy(sources, ({ source, place }) => source.name + place.path)
        .map((alike) => ({
          tool,
          path: own[0].path,
          source: alike[0].source,
          place: alike[0].place,
          share: Math.min(1, alike.length / Math.min(own.length, alike[0].place.seen.length)),
        }))
        .filter(({ share }) => share >= leastShare)
        .sort((a, b) => b.share - a.share);
    });
  });
}
