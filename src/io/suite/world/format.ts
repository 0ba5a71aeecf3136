import { z } from "zod";
import { isMoment } from "../../../core/base/moments.js";
import { lineNames } from "../../../core/domain/lines.js";
import { effects, operators, pageMarks, parameterKinds, roles, textSorts } from "../../../core/domain/world.js";
import { fields, matches, object, oneOrMore, text } from "../format-parts.js";

// A world as users write it.

const names = z.array(text);
const values = z.array(z.any());
const flag = z.boolean();
const byValue = <T extends z.ZodType>(fact: T): z.ZodUnion<[T, z.ZodRecord<z.ZodString, T>]> =>
  z.union([fact, z.record(z.string(), fact)]);

const layout = z.union([
  object({ millisecondsEach: z.number().positive() }),
  object({ day: z.string(), clock: z.string() }),
  object({ iso: z.enum(["instant", "utc"]) }),
]);

const parameter = object({
  kind: z.enum(parameterKinds).describe("What it holds."),
  ref: text.describe("The record whose ID it holds."),
  as: text.describe("The name of that row in expressions."),
  from: names.describe("The look-ups that yield the ID."),
  field: text.describe("The field that it filters by in a look-up, and otherwise sets."),
  op: z.enum(operators).describe("How the field is compared with it."),
  within: text.describe("The field that bounds it: a sum is no larger, and a text or an ID stands in it."),
  needs: text.describe("An expression that says when it is required."),
  exact: flag.describe("Whether the user dictates the text."),
  unit: text,
  currency: text.regex(/^[A-Z]{3}$/, "expected a code such as EUR"),
  values: values.min(1).describe("What cases ask for."),
  role: z.enum(roles),
  text: z.enum(textSorts).describe("The sort of text that it takes."),
  defaults: values.describe("The values that mean the same as none."),
  fallbacks: values.describe("Values that a model may take where nobody gives one."),
  catchAll: values,
  wildcards: values,
  advice: z.string(),
  examples: values,
  stated: fields,
  forbids: names,
  moment: object({ layout, isPast: flag }),
  overwrites: flag,
  replaces: flag,
  addedBy: names,
  ordered: flag,
  interdependent: flag,
  defaultsToNow: flag,
  followsFrom: names,
  words: z.record(z.string(), text).describe("How people say each member of its enum."),
  caseSensitive: flag,
  isAmount: flag,
  hasForm: flag,
  takesName: flag,
}).partial();

const tool = object({
  effect: byValue(z.enum(effects)).describe("What a call does. With `by`, what it does for each value."),
  by: text.describe("The parameter that chooses the effect."),
  record: byValue(text),
  expects: fields.describe("What a row holds before the call makes sense."),
  sets: fields.describe("The constants that it gives fields."),
  computes: z.record(z.string(), text).describe("An expression for each field."),
  returns: text.describe("The one field that its result is."),
  succeeds: text.describe("An expression over `result`."),
  result: object({
    sample: z.any(),
    at: z.string().optional(),
    fields: z.record(z.string(), z.string()).optional(),
    pages: z.record(z.string(), z.enum(pageMarks)).optional(),
    keyedBy: text.optional(),
  }),
  says: byValue(names.min(1)).describe(
    "How users ask for it, with a {slot} for each parameter. With `by`, for each value.",
  ),
  notFound: z.any().describe("What it answers where a row is not there."),
  errors: names.describe("Other errors that it gives."),
  asks: text,
  again: z.enum(["adds", "same"]),
  undoes: flag,
  first: names,
  general: flag,
  sorts: flag,
  deprecated: flag,
  dispensable: flag,
  sequential: flag,
  oneOf: names,
  parameters: z.record(z.string(), parameter),
}).partial();

const record = object({
  id: z.union([text, names.min(1)]),
  label: names.describe("The fields by which a person names a row."),
  refs: z.record(z.string(), text).describe("The record that each of these fields refers to."),
  embeds: z.record(z.string(), object({ record: text, as: z.enum(["list", "map", "ids"]) })),
  holds: text.describe("An expression that is true of every row."),
  rows: z.array(fields).describe("Samples. miscall makes more like them."),
}).partial();

export const rulesFormat = z
  .array(
    object({
      tool: z.union([text, names.min(1)]).describe("A name, a pattern or a list."),
      except: oneOrMore(text).optional(),
      after: z
        .union([text, names, object({ any: names.min(1) })])
        .optional()
        .describe("The tools that must have succeeded in an earlier reply."),
      matches,
      requires: text.optional().describe("An expression that must hold."),
      confirm: flag.optional().describe("The user must have said yes."),
      because: text.optional().describe("The rule in words, for a finding."),
    }),
  )
  .nullable()
  .optional()
  .describe("What every call must keep to.");

export const worldFormat = object({
  $schema: z.string(),
  now: text
    .refine((given) => isMoment(given), "expected a date and time such as 2026-12-29T09:00:00+01:00")
    .describe("The clock of every trial."),
  locale: text.regex(
    /^[a-z]{2,3}([-_][A-Z][a-z]{3})?([-_]([A-Z]{2}|\d{3}))?$/,
    "expected a language such as de or pt-BR",
  ),
  user: object({ record: text, knows: names.optional(), identifiedBy: oneOrMore(text).optional() }),
  lines: object(Object.fromEntries(lineNames.map((name) => [name, text.optional()]))).describe(
    "The user's fixed lines.",
  ),
  placeholders: names,
  records: z.record(z.string(), record),
  tools: z.record(z.string(), tool),
  rules: rulesFormat,
}).partial();

export type WrittenRules = z.infer<typeof rulesFormat>;
