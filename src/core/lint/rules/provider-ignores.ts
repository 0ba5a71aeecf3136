import { isKnownFormat } from "../../judge/formats.js";
import { keywordsOf } from "../../schema/describe.js";
import type { AssertionKeyword, Schema } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { enforces, type Provider } from "../providers.js";
import { atSites, type LintRule } from "../rule.js";

/** A type and an enum are taken to be enforced. A format that the judge does not know constrains nothing. */
function mayBeIgnored(keyword: AssertionKeyword, shape: Schema): boolean {
  if (keyword !== "format") return keyword !== "type" && keyword !== "enum";
  return mainType(shape) === "string" && shape.format !== undefined && isKnownFormat(shape.format);
}

/** A sentence on which providers ignore the keyword, if any do. */
function gapFor(keyword: AssertionKeyword, shape: Schema, providers: Provider[]): string | undefined {
  const clauses: string[] = [];
  // Google does not say what its strict mode enforces.
  const lax = providers.filter(
    (provider) => provider !== "ollama" && provider !== "gemini" && !enforces(provider, keyword, shape),
  );
  if (lax.length > 0) clauses.push(`not enforced by ${lax.join(", ")}`);
  if (providers.includes("ollama") && !/Items$|Properties$/.test(keyword)) {
    clauses.push("dropped by ollama before the model sees it");
  }
  return clauses.length > 0 ? `"${keyword}" is ${clauses.join(", and ")}.` : undefined;
}

export const providerIgnores: LintRule = {
  id: "provider-ignores",
  summary: "A provider does not enforce a constraint, or drops it.",
  severity: "note",
  explains: ["range", "length", "pattern", "format"],
  check: atSites(({ shape }, _, { providers }) => {
    const gaps = keywordsOf(shape)
      .filter((keyword) => mayBeIgnored(keyword, shape))
      .flatMap((keyword) => gapFor(keyword, shape, providers) ?? []);
    if (gaps.length === 0) return false;
    return { reason: gaps.join(" "), change: "Say it in the description too, and check it in your guard." };
  }),
};
