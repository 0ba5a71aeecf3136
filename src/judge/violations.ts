import { describeSchema } from "../schema/describe.js";
import { isObject, type Json } from "../schema/json.js";
import { limits } from "../schema/limits.js";
import { Undecidable } from "../schema/pattern.js";
import type { Schema } from "../schema/schema.js";
import { assertionFaults } from "./assertions.js";
import { violationOf, type Fault } from "./fault.js";
import { arrayFaults, objectFaults, type Visit } from "./members.js";
import { intendedFaults } from "./union.js";
import type { Violation } from "./violation.js";

export interface Rules {
  /** An object that lists properties and is silent on others takes no others. */
  closeObjects: boolean;
}

/** For each union that is settled, the branches that apply. */
type Choices = Map<Schema[], Schema[]>;

/**
 * Every way in which a value breaks a schema. ajv tests each value; the walk is ours, because closing an object and
 * blaming one branch of a union both need all the schemas that apply to a value at once.
 * Throws Undecidable at a limit.
 */
export function violationsOf(schema: Schema, value: Json, rules: Rules): Violation[] {
  const faults = new Walk(rules, { steps: 0 }).faultsOf([schema], value, "");
  const distinct = new Map(faults.map((fault) => [`${fault.keyword} ${fault.path}`, fault] as const).reverse());
  return faults.filter((fault) => distinct.get(`${fault.keyword} ${fault.path}`) === fault).map(violationOf);
}

class Walk {
  /** The branches of a recursive union come down to the same members again and again. */
  private settled?: Map<Json, { schemas: Schema[]; path: string; faults: Fault[] }[]>;
  private plain?: Walk;

  constructor(
    private readonly rules: Rules,
    private readonly budget: { steps: number },
  ) {}

  faultsOf = (schemas: Schema[], value: Json, path: string): Fault[] => {
    if (!this.settled || typeof value !== "object" || value === null)
      return this.settle(schemas, value, path, new Map());
    const earlier = this.settled.get(value) ?? [];
    const isSame = (other: Schema[]): boolean =>
      other.length === schemas.length && other.every((one, index) => one === schemas[index]);
    const known = earlier.find((entry) => entry.path === path && isSame(entry.schemas));
    if (known) return known.faults;
    const faults = this.settle(schemas, value, path, new Map());
    this.settled.set(value, [...(this.settled.get(value) ?? []), { schemas, path, faults }]);
    return faults;
  };

  /** By plain JSON Schema. Closing the objects in a condition or under `not` would change what it means. */
  passes = (schema: Schema, value: Json): boolean => {
    this.plain ??= this.rules.closeObjects ? new Walk({ ...this.rules, closeObjects: false }, this.budget) : this;
    return this.plain.faultsOf([schema], value, "").length === 0;
  };

  private applied(schemas: Schema[], value: Json, choices: Choices): Schema[] {
    const found = new Set<Schema>();
    const add = (schema: Schema | undefined): void => {
      if (!schema || found.has(schema) || (value === null && schema.nullable)) return;
      if (++this.budget.steps > limits.judgeSteps) throw new Undecidable("the schema has too many branches to try");
      found.add(schema);
      schema.allOf?.forEach(add);
      if (schema.anyOf) choices.get(schema.anyOf)?.forEach(add);
      if (schema.oneOf) choices.get(schema.oneOf)?.forEach(add);
      if (schema.if) add(this.passes(schema.if, value) ? schema.then : schema.else);
      for (const [key, inner] of schema.dependentSchemas ?? [])
        if (isObject(value) && Object.hasOwn(value, key)) add(inner);
    };
    schemas.forEach(add);
    return [...found];
  }

  /** Tries the branches of the next open union, each together with all else that applies to the value. */
  private settle(schemas: Schema[], value: Json, path: string, choices: Choices): Fault[] {
    const applied = this.applied(schemas, value, choices);
    const isOpen = (branches?: Schema[]): boolean => branches !== undefined && !choices.has(branches);
    const owner = applied.find((schema) => isOpen(schema.anyOf) || isOpen(schema.oneOf));
    const union = owner && [owner.anyOf, owner.oneOf].find(isOpen);
    if (!union) return this.flatFaults(applied, value, path, choices);

    this.settled ??= new Map();
    const faultsWith = (branches: Schema[]): Fault[] =>
      this.settle(schemas, value, path, new Map(choices).set(union, branches));
    const fitting = union.filter((branch) => this.passes(branch, value));
    const tried = new Map(fitting.map((branch) => [branch, faultsWith([branch])]));
    const clean = [...tried.values()].filter((faults) => faults.length === 0).length;
    if (union === owner.oneOf && (this.rules.closeObjects && clean ? clean : fitting.length) > 1) {
      const ambiguous = {
        keyword: "oneOf",
        path,
        got: value,
        expected: "a value that fits only one of the alternatives",
      };
      return [ambiguous, ...faultsWith(fitting)];
    }
    if (clean || (fitting.length > 1 && faultsWith(fitting).length === 0)) return [];
    const attempts = union.map((branch) => ({ branch, faults: tried.get(branch) ?? faultsWith([branch]) }));
    return intendedFaults(attempts, value, path);
  }

  private flatFaults(applied: Schema[], value: Json, path: string, choices: Choices): Fault[] {
    if (applied.some((schema) => schema.never)) return [{ keyword: "false", path, got: value, expected: "no value" }];
    const faults = applied.flatMap((schema) => assertionFaults(schema, value, path));
    // A value of the wrong type is that one fault, and not an escape from the enum as well.
    if (faults.some((fault) => fault.keyword === "type")) return faults.filter((fault) => fault.keyword === "type");
    for (const { not } of applied) {
      if (not && this.passes(not, value)) faults.push({ keyword: "not", path, got: value, expected: describeNot(not) });
    }
    if (typeof value !== "object" || value === null) return faults;

    const scopeOf = (schema: Schema): Schema[] =>
      this.applied([schema], value, choices).flatMap((inner) =>
        inner.if && this.passes(inner.if, value) ? [inner, ...scopeOf(inner.if)] : [inner],
      );
    const { faultsOf, passes } = this;
    const visit: Visit = { path, applied, closeObjects: this.rules.closeObjects, scopeOf, faultsOf, passes };
    return faults.concat(Array.isArray(value) ? arrayFaults(value, visit) : objectFaults(value, visit));
  }
}

function describeNot(not: Schema): string {
  return not.required ? `no ${not.required.join(" together with ")}` : `anything but ${describeSchema(not)}`;
}
