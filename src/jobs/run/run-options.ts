import { z } from "zod";
import { InputError } from "../../core/base/input-error.js";
import { isObject } from "../../core/base/json.js";
import { limits } from "../../core/base/limits.js";
import { levels } from "../../core/domain/level.js";
import { mixParts, protocolNames } from "../../core/domain/suite.js";
import { object } from "../../io/suite/format-parts.js";
import { validated } from "../../io/suite/validate.js";

const text = z.string().min(1);

/** The same bounds as the flags of `miscall run` have. */
const optionsFormat = object({
  baseUrl: text,
  protocol: z.enum(protocolNames),
  apiKeyEnv: text,
  models: z.array(text),
  generate: z.int().min(0),
  only: z.array(z.enum(mixParts)).min(1),
  levels: z.array(z.literal(levels)).min(1),
  seed: z.int(),
  repeats: z.int().min(1).max(limits.repeats),
  concurrency: z.int().min(1),
  requestsPerMinute: z.number().positive(),
  timeout: z.number().positive().max(86_400),
  retries: z.int().min(0),
  maxRequests: z.int().min(1),
  maxCost: z.number().positive(),
  baseline: z.union([text, z.literal(false)]),
  changed: z.boolean(),
  db: text,
  include: z.array(text),
  exclude: z.array(text),
  servers: z.array(text),
}).partial();

/** A program may pass anything, and a budget that is no number would be no limit at all. */
export function checkRunOptions(target: unknown, options: unknown): void {
  if (!target || !/^(string|object|function)$/.test(typeof target))
    throw new InputError("runSuite takes a suite or its tools: as a path, or as a value.");
  if (!isObject(options)) throw new InputError("The options of runSuite must be an object.");
  // JSON has no form for these, so a message could not show them.
  const odd = Object.entries<unknown>(options).find(
    ([, value]) => /bigint|function|symbol/.test(typeof value) || Number.isNaN(value),
  );
  if (odd)
    throw new InputError(
      `the options of runSuite: "${odd[0]}" is ${typeof odd[1] === "number" ? "NaN" : `a ${typeof odd[1]}`}.`,
    );
  const isNoLimit = ([key, value]: [string, unknown]): boolean => value === Infinity && /^max/.test(key);
  const value = Object.fromEntries(Object.entries(options).filter((entry) => !isNoLimit(entry)));
  validated(optionsFormat, { file: "the options of runSuite", value, lineOf: () => undefined });
}
