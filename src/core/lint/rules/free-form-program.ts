import { languageOf, saysReadOnly } from "../../world/draft/meaning.js";
import { atSites, type LintRule } from "../rule.js";

export const freeFormProgram: LintRule = {
  id: "free-form-program",
  summary: "A string is really a program.",
  severity: "warning",
  explains: ["passed-through"],
  check: atSites(({ name, shape }, tool) => {
    const language = languageOf(name, shape);
    if (!language) return false;
    // A URL is only read, unless the author marks the tool as one that writes or it takes an HTTP method.
    const readsOnly =
      language === "URL"
        ? tool.readOnly !== false && !tool.schema.properties?.has("method")
        : (tool.readOnly ?? saysReadOnly(`${tool.description}\n${shape.description}`));
    const program = language === "shell" ? "shell command" : language;
    return {
      reason: `It takes any ${program}${readsOnly ? "" : ", in a tool that may write"}. No schema limits what that does.`,
      change:
        "Offer the tasks that are needed as tools with typed parameters, or check the text against a list of what is allowed.",
      severity: readsOnly ? undefined : "error",
    };
  }),
};
