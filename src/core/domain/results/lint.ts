export type Severity = "error" | "warning" | "note";


export interface LintFinding {
  rule: string;
  severity: Severity;
  tool: string;
  /** A pointer into the arguments, with `*` for an index. */
  path: string;
  /** A pointer into the schema as it is written. */
  schemaPath: string;
  /** The reason, then the change. */
  message: string;
  change: string;
  /** Trials of a run that failed here, in a way that the finding can explain. */
  failures: number;
}

