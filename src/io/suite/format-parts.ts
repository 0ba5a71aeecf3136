import { z } from "zod";
import { suggestion } from "../../core/base/nearest.js";

// What the formats of a suite and of a world share.

export const text = z.string().min(1);
export const fields = z.record(z.string(), z.any());
export const oneOrMore = <T extends z.ZodType>(item: T): z.ZodUnion<[T, z.ZodArray<T>]> =>
  z.union([item, z.array(item)]);

export const matches = fields
  .optional()
  .describe("A JSON Schema that the call's arguments must fit. The model never sees it.");

export function object<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const unknownKey = (key = ""): string =>
    /^(api_?)?key$/i.test(key)
      ? `unknown key "${key}". A key never stands in a file: name its variable with "apiKeyEnv".`
      : `unknown key "${key}". ${suggestion(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? unknownKey(issue.keys[0]) : undefined),
  });
}
