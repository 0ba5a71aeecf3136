import type { Json } from "../../base/json.js";
import { drawnValues } from "./drawn-values.js";

/** Values of one sort, the same ones in every run. */
export type Pool<T extends Json = string> = () => T[];

export function drawn<Name extends keyof typeof drawnValues>(name: Name): () => (typeof drawnValues)[Name] {
  return () => drawnValues[name];
}

export function fixed<T extends Json>(...values: T[]): Pool<T> {
  return () => values;
}

/** Values that are written as one text, with white space between them. */
export function words(text: string): Pool {
  return fixed(...text.trim().split(/\s+/));
}
