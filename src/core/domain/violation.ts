export const violationKinds = [
  "enum",
  "required",
  "unknown-property",
  "type",
  "range",
  "length",
  "pattern",
  "format",
  "other",
  "malformed",
  "unknown-tool",
  "leaked",
  "rejected",
] as const;
export type ViolationKind = (typeof violationKinds)[number];

/** One way in which a call breaks the schema. */
export interface Violation {
  kind: ViolationKind;
  /** A JSON Pointer into the arguments; `""` for a fault of the whole call. */
  path: string;
  /** The schema keyword that was broken; `""` where none was. */
  keyword: string;
  /** What came, and what is allowed. */
  message: string;
}

const keywordsByKind: [ViolationKind, string[]][] = [
  ["enum", ["enum", "const"]],
  ["required", ["required", "dependentRequired"]],
  ["unknown-property", ["additionalProperties"]],
  ["type", ["type"]],
  ["range", ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]],
  ["length", ["minLength", "maxLength", "minItems", "maxItems"]],
  ["pattern", ["pattern"]],
  ["format", ["format"]],
  ["unknown-tool", ["tool"]],
];

export function kindOf(keyword: string): ViolationKind {
  return keywordsByKind.find(([, keywords]) => keywords.includes(keyword))?.[0] ?? "other";
}

/** Whether the call never came to be read as arguments of one of the tools. */
export function isUnparsed({ kind }: { kind: string }): boolean {
  return kind === "malformed" || kind === "unknown-tool" || kind === "leaked" || kind === "rejected";
}
