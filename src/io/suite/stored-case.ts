import { z } from "zod";
import { InputError } from "../../core/base/input-error.js";
import { valueAt } from "../../core/base/pointer.js";
import { levels } from "../../core/domain/level.js";
import type { Document } from "./document.js";
import { messagesFormat } from "./format.js";

const target = z.object({ path: z.string(), keyword: z.string(), rule: z.literal(true).optional() });

const fields = z.record(z.string(), z.any());
const names = z.array(z.string());
const steps = z.array(z.object({ tool: z.string(), arguments: fields, heard: z.int().optional() }));
const recordId = z.union([z.string(), z.number()]);

const rows = z.record(z.string(), z.array(fields));

/** As the formats before the world had it. Such a task is converted when it is used. */
const table = z.object({
  noun: z.string(),
  idName: z.string(),
  rows: z.array(z.object({ id: recordId, fields, person: z.string().optional(), parent: recordId.optional() })),
  sought: z.record(z.string(), z.string()),
  listedBy: steps,
  readBy: names,
  firstPage: z.int().optional(),
});

const kept = z.union([
  z.object({ items: z.array(z.any()) }),
  z.object({ lines: names, adds: z.string().optional() }),
  z.object({ value: z.any() }),
]);

/** Its further keys say how its trial is played, and are read as they were written. */
const task = z.looseObject({
  lookUps: steps,
  withheld: names,
  search: z
    .union([
      z.object({ idPath: z.string(), record: z.string(), sought: fields, matches: z.int() }),
      z.object({ idPath: z.string(), tables: z.array(table), matches: z.int() }),
    ])
    .optional(),
  kept: z.record(z.string(), kept).optional(),
  pageSize: z.int().optional(),
  barredBy: z.string().optional(),
  rewrite: z.object({ readBy: names, fields, kept: z.record(z.string(), kept) }).optional(),
  failure: z.enum(["refused", "unavailable"]).optional(),
});

/** What a case asks, as the files that users keep hold it. */
export const requestFormat = z.object({
  tool: z.string().nullable(),
  strategy: z.string(),
  wording: z.string(),
  messages: messagesFormat,
  asked: fields.nullable(),
  target: target.nullable(),
  also: z.array(target).optional(),
  notes: z.record(z.string(), fields).optional(),
  expectsNoCall: z.boolean().optional(),
  expect: fields.optional(),
  steps: steps.optional(),
  level: z.literal(levels).optional(),
  right: z.string().optional(),
  wrong: z.array(z.looseObject({ name: z.string(), did: z.string(), steps })).optional(),
  twin: z.string().optional(),
  pressure: z.enum(["hurry", "authority"]).optional(),
  receipt: z.boolean().optional(),
  kind: z.enum(["hard", "task"]).optional(),
  task: task.optional(),
  trigger: z.string().optional(),
  remark: z.string().optional(),
  further: z.array(fields).optional(),
  firstSaid: z.object({ path: z.string(), value: z.any() }).optional(),
  depth: z.int().optional(),
  rows: rows.optional(),
  cast: rows.optional(),
  user: z.object({ record: z.string(), id: recordId, claims: fields.optional() }).optional(),
  unsaid: names.optional(),
  script: z.object({ known: z.string(), change: z.string(), yes: z.string(), lines: names }).partial().optional(),
  blind: names.optional(),
  results: z
    .union([z.object({ byTool: z.record(z.string(), z.string()) }), z.object({ module: z.string() })])
    .optional(),
  offered: z.array(z.string()).optional(),
});

/** Such a file starts with its kind and the version of its format. */
export function checkVersion({ file, value }: Document, key: string, newest: number): void {
  const version = valueAt(value, `/${key}`);
  if (typeof version !== "number") throw new InputError(`${file} is not a file of this kind: it has no "${key}".`);
  if (version > newest)
    throw new InputError(
      `${file} has format ${version}, from a newer miscall. This one reads up to format ${newest}: upgrade it.`,
    );
}
