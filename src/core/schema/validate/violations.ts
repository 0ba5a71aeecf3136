import { groupBy } from "../../base/group-by.js";
import { isObject, type Json } from "../../base/json.js";
import { limits } from "../../base/limits.js";
import type { Violation } from "../../domain/violation.js";
import { describeSchema } from "../describe.js";
import { Undecidable } from "../pattern.js";
import type { Schema } from "../schema.js";
import { assertionFaults } from "./assertions.js";
import { violationOf, type Fault } from "./fault.js";
import { arrayFaults, objectFaults, type Visit } from "./members.js";
import { intendedFaults } from "./union.js";

export interface SchemaOptions {
  /** An object that lists properties and is silent on others takes no others. */
  closeObjects: boolean;
}

/** For each union that is settled, the branches that apply. */
type Choices = Map<Schema[], Schema[]>;

/** The faults of the objects and lists that were judged before, under the same options. None of them may change. */
export type Settled = WeakMap<object, { schemas: Schema[]; path: string; faults: Fault[] }[]>;

/**
 * Every way in which a value breaks a schema. ajv tests each value; the walk is ours, because closing an object and
 * blaming one branch of a union both need all the schemas that apply to a value at once.
 * Throws Undecidable at a limit.
 */
export function violationsOf(schema: Schema, value: Json, options: SchemaOptions, settled?: Settled): Violation[] {
  const faults = new Walk(options, { steps: 0 }, settled).faultsOf([schema], value, "");
  return groupBy(faults, ({ keyword, path }) => `${keyword} ${path}`).map(([first]) => violationOf(first));
}

interface Union {
  branches: Schema[];
  /** It is a `oneOf`, of which only one branch may fit. */
  isExclusive: boolean;
}

/** The first union for which no branch has been chosen yet. */
function nextOpenUnion(applied: Schema[], choices: Choices): Union | undefined {
  for (const { anyOf, oneOf } of applied) {
    if (anyOf && !choices.has(anyOf)) return { branches: anyOf, isExclusive: false };
    if (oneOf && !choices.has(oneOf)) return { branches: oneOf, isExclusive: true };
  }
  return undefined;
}

class Walk {
  private plain?: Walk;

  constructor(
    private readonly options: SchemaOptions,
    private readonly budget: { steps: number },
    /** The branches of a recursive union come down to the same members again and again. */
    private settled?: Settled,
  ) {}

  faultsOf = (schemas: Schema[], value: Json, path: string): Fault[] => {
    if (!this.settled || typeof value !== "object" || value === null)
      return this.settle(schemas, value, path, new Map());
    const earlier = this.settled.get(value) ?? [];
    const isSame = (other: Schema[]): boolean =>
      other.length === schemas.length && other.every((schema, index) => schema === schemas[index]);
    const known = earlier.find((entry) => entry.path === path && isSame(entry.schemas));
    if (known) return known.faults;
    const faults = this.settle(schemas, value, path, new Map());
    this.settled.set(value, [...(this.settled.get(value) ?? []), { schemas, path, faults }]);
    return faults;
  };

  /** By plain JSON Schema. Closing the objects in a condition or under `not` would change what it means. */
  passes = (schema: Schema, value: Json): boolean => {
    this.plain ??= this.options.closeObjects ? new Walk({ ...this.options, closeObjects: false }, this.budget) : this;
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

  /**
   * The faults of a value, once a branch is chosen for every union that applies to it. A branch is tried together with
   * all else that applies, since only then is it known which keys an object may have.
   */
  private settle(schemas: Schema[], value: Json, path: string, choices: Choices): Fault[] {
    const applied = this.applied(schemas, value, choices);
    const union = nextOpenUnion(applied, choices);
    if (!union) return this.flatFaults(applied, value, path, choices);
    // Only unions make the walk visit a value twice, so results are remembered from the first union on.
    this.settled ??= new WeakMap();
    const faultsWith = (branches: Schema[]): Fault[] =>
      this.settle(schemas, value, path, new Map(choices).set(union.branches, branches));
    return this.unionFaults(union, value, path, faultsWith);
  }

  /** `faultsWith` gives all the faults of the value where these branches of the union apply. */
  private unionFaults(union: Union, value: Json, path: string, faultsWith: (branches: Schema[]) => Fault[]): Fault[] {
    // A branch that fits by plain JSON Schema may still have faults: a key that its closed object does not list, say.
    const fitting = union.branches.filter((branch) => this.passes(branch, value));
    const faultsOfFitting = new Map(fitting.map((branch) => [branch, faultsWith([branch])]));
    const faultless = fitting.filter((branch) => faultsOfFitting.get(branch)?.length === 0);

    // Closing the objects may leave one branch where several fit, and the value is then not ambiguous.
    const matching = this.options.closeObjects && faultless.length > 0 ? faultless : fitting;
    if (union.isExclusive && matching.length > 1) {
      const expected = "a value that fits only one of the alternatives";
      return [{ keyword: "oneOf", path, got: value, expected }, ...faultsWith(fitting)];
    }
    if (faultless.length > 0) return [];

    // Under anyOf, an object may take some of its keys from one branch and the rest from another.
    const fitsSeveralTogether = fitting.length > 1 && faultsWith(fitting).length === 0;
    if (fitsSeveralTogether) return [];

    const attempts = union.branches.map((branch) => ({
      branch,
      faults: faultsOfFitting.get(branch) ?? faultsWith([branch]),
    }));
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

    // `unevaluatedProperties` and `unevaluatedItems` see only the schemas within their own, and a condition that holds.
    const scopeOf = (schema: Schema): Schema[] =>
      this.applied([schema], value, choices).flatMap((inner) =>
        inner.if && this.passes(inner.if, value) ? [inner, ...scopeOf(inner.if)] : [inner],
      );
    const { faultsOf, passes } = this;
    const visit: Visit = { path, applied, closeObjects: this.options.closeObjects, scopeOf, faultsOf, passes };
    return faults.concat(Array.isArray(value) ? arrayFaults(value, visit) : objectFaults(value, visit));
  }
}

function describeNot(not: Schema): string {
  return not.required ? `no ${not.required.join(" together with ")}` : `anything but ${describeSchema(not)}`;
}
