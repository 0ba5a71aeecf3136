import { brief } from "../../base/json.js";
import { descriptionOf } from "../../schema/sites.js";
import { choicesFor } from "../../world/draft/values/choices.js";
import { atSites, type LintRule } from "../rule.js";

export const formatWithoutExample: LintRule = {
  id: "format-without-example",
  summary: "A format or pattern comes with no example.",
  severity: "note",
  explains: ["format", "pattern"],
  check: atSites((site) => {
    const { shape, name } = site;
    const needsExample = shape.pattern ? !shape.format : /^(date|time|date-time|duration)$/.test(shape.format ?? "");
    if (!needsExample || shape.examples || shape.default) return false;
    if (/e\.g|example|such as|like |YYYY|\d{4}-\d\d/i.test(descriptionOf(site))) return false;
    const [example = "…"] = choicesFor(shape, name).values;
    return {
      reason: "Models copy an example more surely than they follow a format.",
      change: `Add to the description: e.g. ${brief(example)}.`,
    };
  }),
};
