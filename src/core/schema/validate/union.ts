import { itemAt } from "../../base/item-at.js";
import { canonical, isObject, typeOf, type Json } from "../../base/json.js";
import { child } from "../../base/pointer.js";
import { allowedValues, type Schema } from "../schema.js";
import { shapesOf } from "../shapes.js";
import type { Fault } from "./fault.js";

export interface BranchTry {
  branch: Schema;
  faults: Fault[];
}

/** When no branch of a union fits: the faults of the one that the value was evidently meant for. */
export function intendedFaults(attempts: BranchTry[], value: Json, path: string): Fault[] {
  const ofRightType = attempts.filter(({ faults }) => !faults.some((fault) => isWrongType(fault, path)));
  if (ofRightType.length === 0) return [joinedTypes(attempts, value, path)];

  const tagPaths = tagsOf(ofRightType, value).map((key) => child(path, key));
  for (const at of [path, ...tagPaths]) {
    const faults = faultsIfNoBranchIsNamed(ofRightType, at);
    if (faults) return faults;
  }
  return nearest(ofRightType, value, tagPaths).faults;
}

/**
 * Where the branches list different values at a path and each refuses the one that came, the value names no branch.
 * Then only what every branch objects to is certain.
 */
function faultsIfNoBranchIsNamed(attempts: BranchTry[], path: string): Fault[] | undefined {
  const refusals = attempts.map(({ faults }) => faults.find((fault) => fault.path === path && valuesOf(fault)));
  if (!refusals.every((fault) => fault !== undefined)) return undefined;
  const differentLists = new Set(refusals.map((fault) => canonical(valuesOf(fault) ?? [])));
  if (differentLists.size === 1) return undefined;
  const isInEveryBranch = (fault: Fault): boolean =>
    attempts.every(({ faults }) => faults.some((other) => isSame(fault, other)));
  const shared = itemAt(attempts, 0).faults.filter((fault) => fault.path !== path && isInEveryBranch(fault));
  return [joinedValues(refusals), ...shared];
}

/** The attempt with the fewest wrong tags, then with the fewest keys that its branch lacks, then the fewest faults. */
function nearest(attempts: BranchTry[], value: Json, tagPaths: string[]): BranchTry {
  const keys = isObject(value) ? Object.keys(value) : [];
  const ranked = attempts.map(({ branch, faults }) => ({
    branch,
    faults,
    wrongTags: faults.filter((fault) => tagPaths.includes(fault.path) && valuesOf(fault)).length,
    unknownKeys: keys.filter((key) => propertyOf(branch, key).length === 0).length,
  }));
  ranked.sort(
    (a, b) => a.wrongTags - b.wrongTags || a.unknownKeys - b.unknownKeys || a.faults.length - b.faults.length,
  );
  return itemAt(ranked, 0);
}

/** The values that would have been allowed, for a fault of `enum` or `const`. */
function valuesOf({ expected }: Fault): Json[] | undefined {
  return typeof expected === "string" ? undefined : allowedValues(expected);
}

function isSame(a: Fault, b: Fault): boolean {
  return a.path === b.path && a.keyword === b.keyword;
}

function isWrongType(fault: Fault, path: string): boolean {
  if (fault.path !== path) return false;
  if (fault.keyword === "type" || fault.keyword === "false") return true;
  const allowed = valuesOf(fault);
  return allowed !== undefined && allowed.every((member) => typeOf(member) !== typeOf(fault.got ?? null));
}

function propertyOf(branch: Schema, key: string): Schema[] {
  return shapesOf(branch).flatMap((shape) => shape.properties?.get(key) ?? []);
}

/** The keys of the value that tell branches apart: more than one branch lists their values. */
function tagsOf(attempts: BranchTry[], value: Json): string[] {
  const listsValues = (branch: Schema, key: string): boolean =>
    propertyOf(branch, key).flatMap(shapesOf).some(allowedValues);
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.filter((key) => attempts.filter(({ branch }) => listsValues(branch, key)).length > 1);
}

function joinedValues(refusals: Fault[]): Fault {
  const values = new Map(refusals.flatMap((fault) => valuesOf(fault) ?? []).map((value) => [canonical(value), value]));
  return { ...itemAt(refusals, 0), keyword: "enum", expected: { enum: [...values.values()] } };
}

function joinedTypes(attempts: BranchTry[], value: Json, path: string): Fault {
  const faults = attempts.flatMap((attempt) => attempt.faults.filter((fault) => isWrongType(fault, path)));
  if (faults.every(valuesOf)) return joinedValues(faults);
  const types = faults.flatMap((fault) =>
    typeof fault.expected === "string" ? [] : (fault.expected.type ?? valuesOf(fault)?.map(typeOf) ?? []),
  );
  return { keyword: "type", path, got: value, expected: types.length ? { type: [...new Set(types)] } : "no value" };
}
