import { z } from "zod";
import { InputError } from "../../core/base/input-error.js";
import { valueAt } from "../../core/base/pointer.js";
import type { Document } from "./document.js";
import { messagesFormat } from "./format.js";

const target = z.object({ path: z.string(), keyword: z.string() });

/** What a case asks, as the files that users keep hold it. */
export const requestFormat = z.object({
  tool: z.string().nullable(),
  strategy: z.string(),
  wording: z.string(),
  messages: messagesFormat,
  asked: z.record(z.string(), z.any()).nullable(),
  target: target.nullable(),
  also: z.array(target).optional(),
  notes: z.record(z.string(), z.record(z.string(), z.any())).optional(),
  expectsNoCall: z.boolean().optional(),
  receipt: z.boolean().optional(),
  kind: z.literal("hard").optional(),
  trigger: z.string().optional(),
  remark: z.string().optional(),
  further: z.array(z.record(z.string(), z.any())).optional(),
  firstSaid: z.object({ path: z.string(), value: z.any() }).optional(),
  depth: z.int().optional(),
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
