import fc from "fast-check";
import { limits } from "../base/limits.js";
import { child } from "../base/pointer.js";
import { describeSchema } from "../schema/describe.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { mainType, memberSchema, valueShapesOf } from "../schema/shapes.js";
import { sitesOf } from "../schema/sites.js";
import type { WorldTool } from "../world/world.js";
import type { PlanJudge } from "./plan-judge.js";
import { argumentsThrough } from "./values.js";

const boundPairs = [
  ["minimum", "maximum"],
  ["minimum", "exclusiveMaximum"],
  ["exclusiveMinimum", "maximum"],
  ["exclusiveMinimum", "exclusiveMaximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
] as const;

/** Why no value can be made for a shape itself, if none can. */
function ownObstacle(shape: Schema, path: string, tool: WorldTool): string | undefined {
  if (allowedValues(shape)?.length === 0) return "has an empty enum, so no value is valid";
  const crossed = boundPairs.find(([low, high]) => (shape[low] ?? -Infinity) > (shape[high] ?? Infinity));
  if (crossed) return `has a ${crossed[0]} above its ${crossed[1]}, so no value is valid`;
  if (Number(shape.minItems) > limits.requiredItems)
    return `needs ${shape.minItems} items, and a case holds at most ${limits.requiredItems}`;
  if (Number(shape.minLength) > limits.requiredCharacters)
    return `needs ${shape.minLength} characters, and a case holds at most ${limits.requiredCharacters}`;
  const isScalar = mainType(shape) !== "object" && mainType(shape) !== "array";
  if (!isScalar || tool.choices(shape, path).values.length > 0) return undefined;
  return `must be ${describeSchema(shape)}, and no such value was found; if there is one, add it to "examples"`;
}

/** The first place, among those that every call must fill, for which no value can be made. */
function obstacleIn(schema: Schema, path: string, outer: Schema[], tool: WorldTool): string | undefined {
  const place = path || "the schema";
  if (outer.includes(schema)) return `${place} requires itself without end`;
  const shapes = valueShapesOf(schema);
  if (shapes.length === 0) return `${place} allows no value`;
  const obstacles = shapes.map((shape) => {
    const own = path ? ownObstacle(shape, path, tool) : undefined;
    if (own) return `${place} ${own}`;
    const needed = mainType(shape) === "array" ? (shape.minItems ? ["0"] : []) : (shape.required ?? []);
    for (const key of needed) {
      const inner = memberSchema(shape, key);
      if (inner?.never)
        return `${child(path, key)} is required, and forbidden by a closed object${schema.allOf ? " in the same allOf" : ""}`;
      const obstacle = inner && obstacleIn(inner, child(path, key), [...outer, schema], tool);
      if (obstacle) return obstacle;
    }
    return undefined;
  });
  return obstacles.every(Boolean) ? obstacles[0] : undefined;
}

/** Why no valid call to a tool could be made. */
export function whyUntestable(tool: WorldTool, judge: PlanJudge): string {
  const obstacle = obstacleIn(tool.schema, "", [], tool);
  if (obstacle) return obstacle;
  const [root] = sitesOf(tool.schema);
  const bases = root && argumentsThrough(root, tool);
  const [asked] = bases ? fc.sample(bases, { seed: 1, numRuns: 1 }) : [];
  const [violation] = (asked && judge({ tool: tool.name, asked })) ?? [];
  if (violation?.keyword === "refinement")
    return `a refinement refuses every try (${violation.path || "at the top"}: ${violation.message}), so give the suite "values" that it takes`;
  const example = violation ? `; one try broke ${violation.keyword} at ${violation.path || "the top"}` : "";
  return `no arguments were found that meet all its constraints together${example}`;
}
