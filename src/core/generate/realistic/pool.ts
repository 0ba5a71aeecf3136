import { faker } from "@faker-js/faker/locale/en";
import type { Json } from "../../base/json.js";

export type Faker = typeof faker;

/** Values of one sort, the same ones in every run. They are drawn when they are first needed. */
export type Pool<T extends Json = string> = () => T[];

/** Enough for the longest list that a case asks for. */
const poolSize = 32;

export function drawn<T extends string | number>(draw: (library: Faker) => T): Pool<T> {
  let values: T[] | undefined;
  return () => {
    if (values) return values;
    faker.seed(1);
    values = [...new Set(Array.from({ length: 2 * poolSize }, () => draw(faker)))].slice(0, poolSize);
    return values;
  };
}

export function fixed<T extends Json>(...values: T[]): Pool<T> {
  return () => values;
}

/** Values that are written as one text, with white space between them. */
export function words(text: string): Pool {
  return fixed(...text.trim().split(/\s+/));
}
