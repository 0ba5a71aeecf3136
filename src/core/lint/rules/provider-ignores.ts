import { isKnownFormat } from "../../judge/formats.js";
import { keywordsOf } from "../../schema/describe.js";
import { mainType } from "../../schema/shapes.js";
import { enforces } from "../providers.js";
import { atSites, type LintRule } from "../rule.js";

export const providerIgnores: LintRule = {
  id: "provider-ignores",
  summary: "A provider does not enforce a constraint, or drops it.",
  severity: "note",
  explains: ["range", "length", "pattern", "format"],
  check: atSites(({ shape }, _, { providers }) => {
    const keywords = keywordsOf(shape).filter(
      (keyword) =>
        !/^(type|enum)$/.test(keyword) &&
        (keyword !== "format" || (mainType(shape) === "string" && isKnownFormat(shape.format ?? ""))),
    );
    const gaps = keywords.flatMap((keyword) => {
      const lax = providers.filter((provider) => provider !== "ollama" && !enforces(provider, keyword, shape));
      const isDropped = providers.includes("ollama") && !/Items$|Properties$/.test(keyword);
      const fates = [
        lax.length > 0 && `not enforced by ${lax.join(", ")}`,
        isDropped && "dropped by ollama before the model sees it",
      ];
      return fates.some(Boolean) ? [`"${keyword}" is ${fates.filter(Boolean).join(", and ")}.`] : [];
    });
    return (
      gaps.length > 0 && {
        reason: gaps.join(" "),
        change: "Say it in the description too, and check it in your guard.",
      }
    );
  }),
};
