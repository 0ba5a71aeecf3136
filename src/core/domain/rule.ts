import type { JsonObject } from "../base/json.js";

/** An entry of a suite's `rules`: a business rule that every call to one tool must keep. The model never sees it. */
export interface Rule {
  tool: string;
  /** The tools that must have been called in an earlier reply. */
  after: string[];
  /** A JSON Schema for the call's arguments. */
  matches?: JsonObject;
}
