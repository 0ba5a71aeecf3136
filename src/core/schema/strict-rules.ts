import type { StrictFlavour } from "../domain/suite.js";
import type { AssertionKeyword, Assertions } from "./schema.js";

/** What a provider's strict mode takes, by its documentation. */
export interface StrictRules {
  provider: string;
  /** Every field is sent as required, and an optional one as nullable. */
  allRequired: boolean;
  recursion: boolean;
  /** It takes `type: ["string", "null"]`. The others need `anyOf` for that. */
  typeLists: boolean;
  /** It refuses an object without properties, and a request in which only some tools are strict. */
  allOrNone?: boolean;
  carries(keyword: AssertionKeyword, schema: Assertions): boolean;
  /** `characters` counts names and enum values. `longEnumCharacters` counts those of one enum of over 250 values. */
  perTool: Record<"depth" | "properties" | "enumValues" | "characters" | "longEnumCharacters", number>;
  perRequest: { tools: number; optional: number; unions: number };
}

const shared = ["type", "enum", "const"];
const bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const addressFormats = ["email", "hostname", "ipv4", "ipv6", "uuid"];
const openaiFormats = [...addressFormats, "date-time", "time", "date", "duration"];
const anyTool = {
  depth: Infinity,
  properties: Infinity,
  enumValues: Infinity,
  characters: Infinity,
  longEnumCharacters: Infinity,
};
const anyRequest = { tools: Infinity, optional: Infinity, unions: Infinity };

function carrying(keywords: string[], formats: string[]): StrictRules["carries"] {
  return (keyword, { format = "", pattern = "" }) => {
    if (keyword === "format") return formats.includes(format);
    // No strict mode takes a lookaround, a backreference or a word boundary.
    return (
      [...shared, ...keywords].includes(keyword) && (keyword !== "pattern" || !/\(\?<?[=!]|\\[1-9kbB]/.test(pattern))
    );
  };
}

export const strictRules: Record<StrictFlavour, StrictRules> = {
  openai: {
    provider: "OpenAI",
    typeLists: true,
    allRequired: true,
    recursion: true,
    carries: carrying([...bounds, "pattern", "minItems", "maxItems"], openaiFormats),
    perTool: { depth: 10, properties: 5000, enumValues: 1000, characters: 120_000, longEnumCharacters: 15_000 },
    perRequest: anyRequest,
  },
  azure: {
    provider: "Azure",
    typeLists: true,
    allRequired: true,
    recursion: true,
    carries: carrying([], []),
    perTool: { ...anyTool, depth: 5, properties: 100 },
    perRequest: anyRequest,
  },
  anthropic: {
    provider: "Anthropic",
    typeLists: false,
    allRequired: false,
    recursion: false,
    carries(keyword, schema) {
      if (keyword === "minItems") return Number(schema.minItems) <= 1;
      return carrying(["pattern"], [...openaiFormats, "uri"])(keyword, schema);
    },
    perTool: anyTool,
    perRequest: { tools: 20, optional: 24, unions: 16 },
  },
  deepseek: {
    provider: "DeepSeek",
    typeLists: false,
    allOrNone: true,
    allRequired: true,
    recursion: false,
    carries: carrying([...bounds, "pattern"], addressFormats),
    perTool: anyTool,
    perRequest: anyRequest,
  },
};
