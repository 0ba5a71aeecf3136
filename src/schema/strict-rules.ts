import type { AssertionKeyword, Assertions } from "./schema.js";

export const strictFlavours = ["openai", "azure", "anthropic", "deepseek"] as const;
export type StrictFlavour = (typeof strictFlavours)[number];

/** What a provider's strict mode takes, by its documentation. */
export interface StrictRules {
  provider: string;
  /** Every field is sent as required, and an optional one as nullable. */
  allRequired: boolean;
  recursion: boolean;
  carries(keyword: AssertionKeyword, schema: Assertions): boolean;
  perTool: { depth: number; properties: number; enumValues: number };
  perRequest: { tools: number; optional: number; unions: number };
}

const shared = ["type", "enum", "const"];
const bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const addressFormats = ["email", "hostname", "ipv4", "ipv6", "uuid"];
const openaiFormats = [...addressFormats, "date-time", "time", "date", "duration"];
const anyTool = { depth: Infinity, properties: Infinity, enumValues: Infinity };
const anyRequest = { tools: Infinity, optional: Infinity, unions: Infinity };

function carrying(keywords: string[], formats: string[]): StrictRules["carries"] {
  return (keyword, { format = "" }) =>
    keyword === "format" ? formats.includes(format) : [...shared, ...keywords].includes(keyword);
}

export const strictRules: Record<StrictFlavour, StrictRules> = {
  openai: {
    provider: "OpenAI",
    allRequired: true,
    recursion: true,
    carries: carrying([...bounds, "pattern", "minItems", "maxItems"], openaiFormats),
    perTool: { depth: 10, properties: 5000, enumValues: 1000 },
    perRequest: anyRequest,
  },
  azure: {
    provider: "Azure",
    allRequired: true,
    recursion: true,
    carries: carrying([], []),
    perTool: { ...anyTool, depth: 5, properties: 100 },
    perRequest: anyRequest,
  },
  anthropic: {
    provider: "Anthropic",
    allRequired: false,
    recursion: false,
    carries(keyword, schema) {
      if (keyword === "minItems") return Number(schema.minItems) <= 1;
      if (keyword === "pattern") return !/\(\?<?[=!]|\\[1-9kbB]/.test(schema.pattern ?? "");
      return carrying([], [...openaiFormats, "uri"])(keyword, schema);
    },
    perTool: anyTool,
    perRequest: { tools: 20, optional: 24, unions: 16 },
  },
  deepseek: {
    provider: "DeepSeek",
    allRequired: true,
    recursion: true,
    carries: carrying([...bounds, "pattern"], addressFormats),
    perTool: anyTool,
    perRequest: anyRequest,
  },
};
