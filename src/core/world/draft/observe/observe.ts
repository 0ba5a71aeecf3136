import type { DeclaredParameter, DeclaredTool, DeclaredWorld } from "../../../domain/world.js";
import type { World } from "../../world.js";
import { callFactsOf } from "./calls.js";
import { errorFactsOf } from "./errors.js";
import { flowsOf } from "./flows.js";
import { outlineOf } from "./outline.js";
import { idPlacesOf, recordActedOn, rowPlacesOf } from "./places.js";
import { recordsIn } from "./records.js";
import { resultFactsOf } from "./results.js";
import { declaredRecordsOf } from "./samples.js";
import type { Sightings } from "./sightings.js";
import { standInsFor } from "./stand-ins.js";

/** An ID whose way the log does not show comes as it does to the same parameter of another tool on that record. */
function withLinksOfLikeTools(facts: DeclaredTool, all: DeclaredTool[]): DeclaredTool {
  const alike = all.filter(({ record }) => record === facts.record);
  const linked = ([path, own]: [string, DeclaredParameter]): [string, DeclaredParameter] => {
    const shown = alike
      .map(({ parameters }) => parameters?.[path])
      .find((other) => other?.from && other.ref === own.ref);
    return [path, own.from ? own : { ...own, ...shown }];
  };
  return facts.parameters
    ? { ...facts, parameters: Object.fromEntries(Object.entries(facts.parameters).map(linked)) }
    : facts;
}

/** All that a log shows of the tools of a world, in the keys of a written one. It holds none of the log's personal values or IDs. */
export function observedWorld({ byTool }: Sightings, world: World): DeclaredWorld {
  const outlines = new Map(
    world.tools.flatMap((tool) => {
      const seen = (byTool.get(tool.name)?.calls ?? []).map((sighting) => ({ value: sighting.result, sighting }));
      return seen.length > 0 ? [[tool, outlineOf(seen)] as const] : [];
    }),
  );
  const flows = flowsOf(outlines);
  const ids = idPlacesOf(outlines, flows, world);
  const layout = { ids, places: rowPlacesOf(outlines, ids) };
  const standIns = standInsFor(world);
  const observed = { ...layout, standIns, records: declaredRecordsOf(recordsIn(layout), standIns) };

  const tools = world.tools.map((tool): [string, DeclaredTool] => {
    const [outline, sightings = { calls: [], errors: new Map() }] = [outlines.get(tool), byTool.get(tool.name)];
    const record = recordActedOn(tool, observed.records);
    return [
      tool.name,
      {
        // The records' IDs may go by other names than those that miscall had guessed, so each tool says which is its own.
        ...(record !== undefined && Object.hasOwn(observed.records, record) && { record }),
        ...(outline && resultFactsOf(tool, outline, observed)),
        ...callFactsOf(tool, sightings.calls, flows, observed),
        ...errorFactsOf(sightings, record),
      },
    ];
  });
  return {
    records: observed.records,
    tools: Object.fromEntries(
      tools.map(([name, facts]) => [
        name,
        withLinksOfLikeTools(
          facts,
          tools.map(([, own]) => own),
        ),
      ]),
    ),
  };
}
