import { canonical, isObject, typeOf, type Json } from "../base/json.js";
import { child } from "../base/pointer.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Fault } from "./fault.js";

export interface Attempt {
  branch: Schema;
  faults: Fault[];
}

/** When no branch of a union fits: the faults of the one that the value was evidently meant for. */
export function intendedFaults(attempts: Attempt[], value: Json, path: string): Fault[] {
  const typed = attempts.filter(({ faults }) => !faults.some((fault) => isWrongType(fault, path)));
  if (typed.length === 0) return [joinedTypes(attempts, value, path)];

  const tags = tagsOf(typed, value).map((key) => child(path, key));
  for (const at of [path, ...tags]) {
    const refusals = typed.map(({ faults }) => faults.find((fault) => fault.path === at && valuesOf(fault)));
    if (!refusals.every((fault) => fault !== undefined)) continue;
    if (new Set(refusals.map((fault) => canonical(valuesOf(fault) ?? []))).size === 1) continue;
    // The value names no branch at all, so only what every branch objects to is certain.
    const shared = (typed[0]?.faults ?? []).filter(
      (fault) => fault.path !== at && typed.every(({ faults }) => faults.some((other) => isSame(fault, other))),
    );
    return [joinedValues(refusals), ...shared];
  }

  const distance = ({ branch, faults }: Attempt): number[] => [
    faults.filter((fault) => tags.includes(fault.path) && valuesOf(fault)).length,
    isObject(value) ? Object.keys(value).filter((key) => !propertyOf(branch, key).length).length : 0,
    faults.length,
  ];
  const ranked = typed.map((attempt) => ({ ...attempt, distance: distance(attempt) }));
  ranked.sort((a, b) => a.distance.map((part, index) => part - (b.distance[index] ?? 0)).find(Boolean) ?? 0);
  return ranked[0]?.faults ?? [];
}

function valuesOf({ expected }: Fault): Json[] | undefined {
  return typeof expected === "string" ? undefined : allowedValues(expected);
}

function isSame(a: Fault, b: Fault): boolean {
  return a.path === b.path && a.keyword === b.keyword;
}

function isWrongType(fault: Fault, path: string): boolean {
  if (fault.path !== path) return false;
  const otherTypes = valuesOf(fault)?.every((allowed) => typeOf(allowed) !== typeOf(fault.got ?? null));
  return fault.keyword === "type" || fault.keyword === "false" || (otherTypes ?? false);
}

function propertyOf(branch: Schema, key: string): Schema[] {
  return shapesOf(branch).flatMap((shape) => shape.properties?.get(key) ?? []);
}

/** The keys of the value that tell branches apart: more than one branch lists their values. */
function tagsOf(attempts: Attempt[], value: Json): string[] {
  const listsValues = (branch: Schema, key: string): boolean =>
    propertyOf(branch, key).flatMap(shapesOf).some(allowedValues);
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.filter((key) => attempts.filter(({ branch }) => listsValues(branch, key)).length > 1);
}

function joinedValues(refusals: Fault[]): Fault {
  const values = new Map(refusals.flatMap((fault) => valuesOf(fault) ?? []).map((value) => [canonical(value), value]));
  return { path: "", ...refusals[0], keyword: "enum", expected: { enum: [...values.values()] } };
}

function joinedTypes(attempts: Attempt[], value: Json, path: string): Fault {
  const faults = attempts.flatMap((attempt) => attempt.faults.filter((fault) => isWrongType(fault, path)));
  if (faults.every(valuesOf)) return joinedValues(faults);
  const types = faults.flatMap((fault) =>
    typeof fault.expected === "string" ? [] : (fault.expected.type ?? valuesOf(fault)?.map(typeOf) ?? []),
  );
  return { keyword: "type", path, got: value, expected: types.length ? { type: [...new Set(types)] } : "no value" };
}
