import { canonical, isObject, type Json } from "../base/json.js";
import { rounded, stepOf } from "../schema/number-range.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { memberSchema, valueShapesOf } from "../schema/shapes.js";
import { fits } from "../schema/validate/fits.js";

/** Values that differ from this one, the most like it first. `index` is its place in a list. */
function* variantsOf(item: Json, schema: Schema, index: number): Generator<Json> {
  const shapes = valueShapesOf(schema);
  yield* shapes.flatMap((shape) => allowedValues(shape) ?? []);
  if (typeof item === "number") {
    const lowest = shapes[0]?.minimum ?? shapes[0]?.exclusiveMinimum ?? 0;
    const step = shapes[0] ? stepOf(shapes[0]) : 1;
    yield rounded(item + index * step);
    for (let steps = 0; steps <= index + 1; steps++) yield rounded(lowest + steps * step);
  } else if (typeof item === "string") {
    const number = String(index);
    const lastDigits = new RegExp(`\\d{${number.length}}(?=\\D*$)`);
    yield item.replace(lastDigits, number);
    yield item.replace(/@|$/, `${number}$&`);
    yield item.slice(0, -number.length) + number;
    yield item + number.replace(/\d/g, (digit) => "abcdefghij".charAt(Number(digit)));
  } else if (isObject(item)) {
    for (const [key, value] of Object.entries(item))
      for (const inner of shapes.flatMap((shape) => memberSchema(shape, key) ?? []))
        for (const variant of variantsOf(value, inner, index)) yield { ...item, [key]: variant };
  }
}

/** The list with each item that repeats an earlier one varied, where a valid variant can be found. */
export function withoutRepeats(items: Json[], list: Schema): Json[] {
  const taken = new Set<string>();
  function unusedLike(item: Json, index: number): Json {
    if (!taken.has(canonical(item))) return item;
    const schema = memberSchema(list, `${index}`) ?? { at: list.at };
    for (const variant of variantsOf(item, schema, index))
      if (!taken.has(canonical(variant)) && fits(schema, variant)) return variant;
    return item;
  }
  return items.map((item, index) => {
    const unused = unusedLike(item, index);
    taken.add(canonical(unused));
    return unused;
  });
}
