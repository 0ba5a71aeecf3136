import type { Json, JsonObject } from "../../base/json.js";
import { child } from "../../base/pointer.js";
import { describeSchema } from "../describe.js";
import { patternOf } from "../pattern.js";
import type { Schema } from "../schema.js";
import { valueShapesOf } from "../shapes.js";
import type { Fault } from "./fault.js";

/** One object or list under judgement. */
export interface Visit {
  path: string;
  /** Every schema that applies to it, with the branches of its unions chosen. */
  applied: Schema[];
  closeObjects: boolean;
  /** Those of `applied` that stand at or under one of them. */
  scopeOf(schema: Schema): Schema[];
  faultsOf(schemas: Schema[], value: Json, path: string): Fault[];
  passes(schema: Schema, value: Json): boolean;
}

function declaredFor(schema: Schema, key: string): Schema[] {
  const named = schema.properties?.get(key);
  const found = named ? [named] : [];
  for (const [pattern, inner] of schema.patternProperties ?? []) if (patternOf(pattern).test(key)) found.push(inner);
  return found;
}

function schemasForKey(schema: Schema, key: string, visit: Visit): Schema[] {
  const declared = declaredFor(schema, key);
  if (declared.length) return declared;
  if (schema.additionalProperties) return [schema.additionalProperties];
  if (!schema.unevaluatedProperties) return [];
  const evaluates = (inner: Schema): boolean => {
    if (inner === schema) return false;
    return Boolean(inner.additionalProperties ?? inner.unevaluatedProperties) || declaredFor(inner, key).length > 0;
  };
  return visit.scopeOf(schema).some(evaluates) ? [] : [schema.unevaluatedProperties];
}

/** Whether the author names the key anywhere, if only to require it or to test it in a condition. */
function mentions(schema: Schema, key: string): boolean {
  if (declaredFor(schema, key).length || schema.required?.includes(key) || schema.dependentSchemas?.has(key)) {
    return true;
  }
  if ([...(schema.dependentRequired ?? [])].flat(2).includes(key)) return true;
  return schema.if !== undefined && mentions(schema.if, key);
}

export function objectFaults(value: JsonObject, visit: Visit): Fault[] {
  const { applied, path } = visit;
  const isClosedByDefault =
    visit.closeObjects &&
    applied.some((schema) => schema.properties?.size) &&
    !applied.some((schema) => schema.additionalProperties ?? schema.unevaluatedProperties);
  const faults = missingKeys(value, visit);
  for (const [key, got] of Object.entries(value)) {
    const schemas = applied.flatMap((schema) => schemasForKey(schema, key, visit));
    const isUnknown =
      schemas.some((schema) => schema.never) || (isClosedByDefault && !applied.some((schema) => mentions(schema, key)));
    if (isUnknown) faults.push(unknownKey(key, got, visit));
    else if (schemas.length) faults.push(...visit.faultsOf(schemas, got, child(path, key)));
    for (const { propertyNames } of applied) {
      if (!propertyNames || visit.passes(propertyNames, key)) continue;
      const expected = `a key that is ${describeSchema(propertyNames)}`;
      faults.push({ keyword: "propertyNames", path: child(path, key), got: key, expected });
    }
  }
  return faults;
}

function unknownKey(key: string, got: Json, { applied, path }: Visit): Fault {
  const names = new Set(applied.flatMap((schema) => [...(schema.properties?.keys() ?? [])]));
  names.delete(key);
  const expected = names.size ? `only ${[...names].join(", ")}` : "no parameters here";
  return { keyword: "additionalProperties", path: child(path, key), got, expected };
}

function missingKeys(value: JsonObject, { applied, path }: Visit): Fault[] {
  const faults: Fault[] = [];
  const reportMissing = (keyword: string, keys: string[] = []): void => {
    for (const key of keys) {
      if (Object.hasOwn(value, key)) continue;
      const shapes = applied.flatMap((schema) => declaredFor(schema, key)).flatMap(valueShapesOf);
      const expected = [...new Set(shapes.map(describeSchema))].join(" or ") || "any value";
      faults.push({ keyword, path: child(path, key), expected });
    }
  };
  for (const schema of applied) {
    reportMissing("required", schema.required);
    for (const [key, keys] of schema.dependentRequired ?? []) {
      if (Object.hasOwn(value, key)) reportMissing("dependentRequired", keys);
    }
  }
  return faults;
}

function schemaForItem(schema: Schema, index: number, item: Json, visit: Visit): Schema | undefined {
  const declared = schema.prefixItems?.[index] ?? schema.items;
  if (declared || !schema.unevaluatedItems) return declared;
  const evaluates = (inner: Schema): boolean => {
    if (inner !== schema && (inner.prefixItems?.[index] ?? inner.items ?? inner.unevaluatedItems)) return true;
    return inner.contains !== undefined && visit.passes(inner.contains, item);
  };
  return visit.scopeOf(schema).some(evaluates) ? undefined : schema.unevaluatedItems;
}

export function arrayFaults(value: Json[], visit: Visit): Fault[] {
  const { applied, path } = visit;
  const faults = value.flatMap((item, index) => {
    const schemas = applied.flatMap((schema) => schemaForItem(schema, index, item, visit) ?? []);
    if (schemas.some((schema) => schema.never)) {
      // No item may stand here, so the fault is the length of the list.
      return [{ keyword: "maxItems", path, got: value, expected: { maxItems: index } }];
    }
    return schemas.length ? visit.faultsOf(schemas, item, child(path, index)) : [];
  });
  for (const { contains, minContains = 1, maxContains = Infinity } of applied) {
    if (!contains) continue;
    const count = value.filter((item) => visit.passes(contains, item)).length;
    if (count >= minContains && count <= maxContains) continue;
    const bound = count < minContains ? `at least ${minContains}` : `at most ${maxContains}`;
    faults.push({
      keyword: "contains",
      path,
      got: value,
      expected: `${bound} of its items to be ${describeSchema(contains)}`,
    });
  }
  return faults;
}
