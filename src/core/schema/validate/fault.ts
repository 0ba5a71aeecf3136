import { brief, type Json } from "../../base/json.js";
import { kindOf, type Violation } from "../../domain/violation.js";
import { describeSchema } from "../describe.js";
import type { Assertions } from "../schema.js";

/** A violation in the making. It keeps what was broken, so that the branches of a union can be joined. */
export interface Fault {
  keyword: string;
  path: string;
  /** Absent where a required value is missing. */
  got?: Json;
  /** The assertions that were broken, or what is allowed in words. */
  expected: Assertions | string;
}

export function violationOf({ keyword, path, got, expected }: Fault): Violation {
  const kind = kindOf(keyword);
  const allowed = typeof expected === "string" ? expected : describeSchema(expected);
  return { kind, path, keyword, message: `${whatCame(kind, got)}. Expected ${allowed}.` };
}

function whatCame(kind: Violation["kind"], got: Json | undefined): string {
  if (got === undefined) return "It is required, and missing";
  if (kind === "unknown-property") return `There is no such parameter (got ${brief(got)})`;
  if (kind === "length" && Array.isArray(got)) return `Got ${got.length} items`;
  if (kind === "length" && typeof got === "string") return `Got ${brief(got)}, ${[...got].length} characters`;
  return `Got ${brief(got)}`;
}
