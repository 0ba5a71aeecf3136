import { isIdName } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { namesOf } from "../../world/draft/described-as.js";
import { statedLayout } from "../../world/draft/moments.js";
import { statedConstraints } from "../../world/draft/stated.js";
import { atProperties, type LintRule } from "../rule.js";

const byName: [RegExp, string][] = [
  [/\bemail( address)?$/, "email"],
  [/\b(date ?time|timestamp|(created|updated|starts|ends|expires) at)$/, "date-time"],
  [/\bdate$/, "date"],
];

const hintOfOtherForms = /\b(relative|natural|partial|also|special|or (a|an|the|user|name)|e\.g\.,? ['"]?[a-z])/i;

function formatByName(name: string, description = ""): string | undefined {
  if (hintOfOtherForms.test(description)) return undefined;
  const said = description.replace(/\bdate and time\b/i, "datetime").replace(/\be-mail\b/i, "email");
  // "The email to send" is a message, and no address.
  const names = namesOf(name, said).filter((words, index) => index === 0 || !/\bemail$/.test(words));
  return isIdName(name)
    ? undefined
    : names.flatMap((words) => byName.find(([pattern]) => pattern.test(words))?.[1] ?? [])[0];
}

export const missingFormat: LintRule = {
  id: "missing-format",
  summary: "A date, time or email address has no format.",
  severity: "warning",
  explains: ["format", "changed"],
  check: atProperties(({ name, shape }) => {
    if (mainType(shape) !== "string" || shape.format || shape.pattern || allowedValues(shape)) return false;
    const stated = statedConstraints(name, shape).format;
    const format = stated ?? formatByName(name, shape.description);
    if (!format) return false;
    const hasOwnForm = !stated && statedLayout(name, shape);
    const change = hasOwnForm
      ? 'Add a "pattern" for the form that the description gives.'
      : `Add "format": "${format}".`;
    return {
      reason: `It holds ${format === "email" ? "an email address" : "a date or time"}, yet any text is valid.`,
      change,
    };
  }),
};
