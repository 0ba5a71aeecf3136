const MiB = 1024 * 1024;

/** Each is far above real use, and is there so that a runaway input fails quickly. docs/limits.md lists them. */
export const limits = {
  fileBytes: 16 * MiB,
  baselineBytes: 256 * MiB,
  documentValues: 2_000_000,
  /** Of any JSON that is walked: a file, a schema, a reply, a call's arguments. */
  nesting: 200,
  yamlAliases: 10_000,
  schemaDepth: 64,
  /** Subschemas of one tool, with every `$ref` written out. */
  schemaNodes: 200_000,
  replyBytes: 16 * MiB,
  /** Calls of one reply that are judged. */
  replyCalls: 200,
  argumentCharacters: MiB,
  /** Of what the user's backend returns for one call. No model has room for more. */
  resultCharacters: 4_000_000,
  repeats: 1000,
  patternMs: 250,
  /** The parts of one expression in a world. */
  expressionNodes: 2000,
  /** Its uses of `all`, `exists`, `map` and the like. */
  expressionLoops: 4,
  /** Loading a large project takes a while, however short the suite's `timeout` is. */
  moduleLoadSeconds: 60,
  moduleAnswerSeconds: 10,
  /** Subschemas applied while one call is judged. */
  judgeSteps: 2_000_000,
  /** Places in one tool's arguments that get cases. */
  sites: 2000,
  /** Of one enum and of one object, in a tool that cases are made for. */
  enumValues: 10_000,
  requiredProperties: 250,
  /** The longest list and text that a case spells out, where the schema takes nothing shorter. */
  requiredItems: 500,
  requiredCharacters: 20_000,
  /** One line of a log, or one JSON value over several lines. */
  logRecordBytes: 64 * MiB,
  conversationMessages: 10_000,
  /** The text that an audit holds while it waits for the rest of a conversation. */
  logWindowCharacters: 16 * MiB,
  /** Of the findings, and of the unserved requests, those that an audit lists. */
  auditListed: 10_000,
} as const;

/** No attack spells out a longer text, or a longer list. */
export const longestText = 1200;

export const longestList = 30;
