import { keysOf } from "../../base/pointer.js";
import { strictFlavours } from "../../domain/suite.js";
import { keywordsOf } from "../../schema/describe.js";
import type { AssertionKeyword, Schema } from "../../schema/schema.js";
import { mainType, valueShapesOf } from "../../schema/shapes.js";
import { strictRules } from "../../schema/strict-rules.js";
import { isKnownFormat } from "../../schema/validate/formats.js";
import type { Part } from "../parts.js";
import type { Provider } from "./providers.js";

/** A keyword that has no effect at a provider, or not the one that was meant. */
export interface Gap {
  keyword: string;
  provider: Provider;
  fate: keyof typeof fates;
  /** The keyword says what the value is made of, so no description makes up for it. */
  isStructural?: boolean;
}

export const fates = {
  unenforced: (by: string) => `not enforced by ${by}`,
  refused: (by: string) => `refused by ${by} in strict mode`,
  dropped: (by: string) => `dropped by ${by} before the model sees it`,
  unresolved: (by: string) => `not followed by some tool parsers of ${by}, which then give the value as a string`,
};

/** A type and an enum are taken to be enforced. A format that the judge does not know constrains nothing. */
function constraintsOf(schema: Schema): AssertionKeyword[] {
  const isFormatKnown = mainType(schema) === "string" && isKnownFormat(schema.format ?? "");
  return keywordsOf(schema).filter((keyword) =>
    keyword === "format" ? isFormatKnown : !/^(type|enum)$/.test(keyword),
  );
}

function inStrictModes({ schema }: Part): Gap[] {
  return constraintsOf(schema).flatMap((keyword) =>
    strictFlavours
      .filter((provider) => !strictRules[provider].carries(keyword, schema))
      .map((provider): Gap => {
        const isRefused = provider === "anthropic" && /imum$|Length$|Items$|^multipleOf$/.test(keyword);
        return { keyword, provider, fate: isRefused ? "refused" : "unenforced" };
      }),
  );
}

/** A pattern is either in the grammar, or refused. */
function isInGrammar(keyword: AssertionKeyword, schema: Schema): boolean {
  if (/imum$/.test(keyword)) return schema.type?.includes("integer") ?? false;
  if (keyword === "format") return /^(date|time|date-time|uuid)$/.test(schema.format ?? "");
  return !/^(uniqueItems|multipleOf|minProperties|maxProperties)$/.test(keyword);
}

function inLlamaCpp({ schema }: Part): Gap[] {
  const skipped = constraintsOf(schema).filter((keyword) => !isInGrammar(keyword, schema));
  const rules = (["not", "if"] as const).filter((keyword) => schema[keyword]);
  return [...skipped, ...rules].map((keyword) => ({ keyword, provider: "llama.cpp", fate: "unenforced" }));
}

/** Ollama rebuilds a schema from a few keywords, down through `properties` and `anyOf`. What is under `items` stays whole. */
function isRebuiltByOllama({ at }: Schema): boolean {
  const steps = keysOf(at).filter((_, index) => index % 2 === 0);
  return steps[0] !== "anyOf" && steps.every((step) => step === "properties" || step === "anyOf");
}

function inOllama({ schema, written }: Part): Gap[] {
  if (!isRebuiltByOllama(schema)) return [];
  const dropped = (keyword: string): Gap => ({ keyword, provider: "ollama", fate: "dropped" });
  const structure = ["$ref", "oneOf", "allOf", "prefixItems", "patternProperties", ...(schema.at ? [] : ["anyOf"])];
  const isMap = schema.additionalProperties && valueShapesOf(schema.additionalProperties).some(mainType);
  const structural = [...structure.filter((keyword) => written[keyword]), ...(isMap ? ["additionalProperties"] : [])];
  const rules = (["not", "if"] as const).filter((keyword) => schema[keyword]);
  const losesDefault = (schema.default ?? null) !== null && !/default/i.test(schema.description ?? "");
  return [
    ...structural.map((keyword) => ({ ...dropped(keyword), isStructural: true })),
    ...[...constraintsOf(schema), ...rules, ...(losesDefault ? ["default"] : [])].map(dropped),
  ];
}

/** A parser for calls that are not JSON takes each parameter's type from its schema, and a string where it sees none. */
function inVllm({ path, schema, written }: Part): Gap[] {
  const isOwnParameter = keysOf(path).length === 1 && keysOf(schema.at)[0] === "properties";
  if (!isOwnParameter || !written.$ref || written.type) return [];
  const isText = valueShapesOf(schema).every((shape) => mainType(shape) === "string");
  return isText ? [] : [{ keyword: "$ref", provider: "vllm", fate: "unresolved", isStructural: true }];
}

export function gapsOf(part: Part): Gap[] {
  return [inStrictModes, inLlamaCpp, inOllama, inVllm].flatMap((gapsIn) => gapsIn(part));
}
