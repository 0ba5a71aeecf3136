import { replacesList, replacesText, toolsThatAddTo } from "../../world/draft/replacing.js";
import { safeguardOf } from "../../world/draft/safeguards.js";
import { atProperties, isTopLevel, parametersOf, type LintRule } from "../rule.js";

export const noAppend: LintRule = {
  id: "no-append",
  summary: "A list or a text can only be replaced as a whole.",
  severity: "note",
  explains: ["lost"],
  check: atProperties((site, tool, { tools }) => {
    if (!isTopLevel(site) || !(replacesList(site, tool) || replacesText(site, tool))) return false;
    const hasVersion = parametersOf(tool).some(
      ({ name, shape }) => safeguardOf(name, shape.description ?? "") === "version",
    );
    if (hasVersion || toolsThatAddTo(site.name, tool, tools).length > 0) return false;
    return {
      reason:
        "To add one thing, a model must send all the rest back. What it forgets is lost, and so is what someone else has added meanwhile.",
      change: "Offer an operation that appends, or take the version that was read.",
    };
  }),
};
