import { groupBy, type NonEmpty } from "../../base/group-by.js";
import { itemAt } from "../../base/item-at.js";
import { canonical, distinct, equal, isObject, type Json } from "../../base/json.js";
import { anyIndex, child, leavesOf, valueAt, withValueAt } from "../../base/pointer.js";
import type { AllowedCall } from "../../domain/allowed.js";
import { isEdit } from "../../domain/world.js";
import { rounded } from "../../schema/number-range.js";
import { mayAct, type Charge, type Evidence, type ValidCall } from "../evidence.js";
import { closestPairs } from "../values/differences.js";
import { namesValue } from "../values/names-value.js";
import { sameValue } from "../values/same-value.js";
import { chargesOfCall } from "./one-call.js";

// Which of the model's calls stands for which of those that are allowed.

export interface Pair {
  wanted: AllowedCall;
  call: ValidCall;
  /** How the call differs. */
  charges: Charge[];
}

export interface Pairing {
  pairs: Pair[];
  /** The calls that stand for none. */
  surplus: ValidCall[];
  /** The calls that each carry out a part of one that is allowed. */
  parts: ValidCall[];
}

/** The arguments of two calls as those of one. Lists are joined, and amounts added. There are none where the two disagree. */
function joined(
  first: Json | undefined,
  second: Json | undefined,
  isAmount: (path: string) => boolean,
  path = "",
): Json | undefined {
  if (typeof first === "number" && typeof second === "number" && isAmount(path)) return rounded(first + second);
  if (first === null || second === null || (!isObject(first) && equal(first, second))) return first ?? second;
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (!isObject(first) || !isObject(second)) return undefined;
  const members = { ...first, ...second };
  for (const key of Object.keys(first).filter((name) => Object.hasOwn(second, name))) {
    const both = joined(first[key], second[key], isAmount, child(path, key));
    if (both === undefined) return undefined;
    members[key] = both;
  }
  return members;
}

/**
 * Several calls as one, where they share a request out: a list in batches, an update field by field, or an amount in
 * parts that the model names.
 */
function asOneCall(calls: NonEmpty<ValidCall>, wanted: AllowedCall, prose: string): ValidCall | undefined {
  const [first] = calls;
  const isAmount = (path: string): boolean => {
    const parts = calls.map(({ values }) => valueAt(values, path) ?? null);
    const parameter = first.tool.parameter(path);
    const addsUp =
      rounded(parts.reduce<number>((sum, part) => sum + Number(part), 0)) === valueAt(wanted.arguments, path);
    return parameter.kind !== "id" && addsUp && parts.every((part) => namesValue(prose, part, parameter));
  };
  const values = calls.map((call): Json | undefined => call.values).reduce((a, b) => joined(a, b, isAmount));
  if (!isObject(values) || calls.some(({ tool }) => tool !== first.tool)) return undefined;
  const isSplit = leavesOf(first.values).some(
    ([path, value]) =>
      isAmount(path) || (anyIndex(path) !== path && calls.some((call) => !equal(valueAt(call.values, path), value))),
  );
  return isSplit || !mayAct(first) || isEdit(first.effect) ? { ...first, values } : undefined;
}

/** "Both A and B", where the tool takes one, is fairly met by a call for each. */
function takeOneValueEach(calls: ValidCall[], { matchers, arguments: asked }: AllowedCall): boolean {
  return Object.entries(matchers).some(([path, { wants }]) => {
    const values = valueAt(asked, path);
    const isForOne = calls.every((call) => !Array.isArray(valueAt(call.values, path)));
    if (wants !== "mended" || !Array.isArray(values) || !isForOne || calls.length > values.length) return false;
    const [taken, rest] = [
      calls.map((call) => valueAt(call.values, path) ?? null),
      calls.map((call) => withValueAt(call.values, path, undefined)),
    ];
    return distinct(rest).length === 1 && distinct(taken).length === calls.length;
  });
}

/** The values that a call has and another has not, as far as they tell one deed from another. */
export function valuesUnlike({ tool, values }: ValidCall, other: ValidCall): Json[] {
  return leavesOf(values).flatMap(([path, value]) => {
    const theirs = valueAt(other.values, path) ?? null;
    const parameter = tool.parameter(path);
    const isOwnChoice = /^(text|own|unknown)$/.test(parameter.kind) && !parameter.isRequired && !parameter.overwrites;
    const isComparable =
      value !== null &&
      !isOwnChoice &&
      parameter.role !== "idempotency" &&
      (theirs !== null || parameter.isRequired || parameter.overwrites);
    return isComparable && !sameValue(theirs, value, parameter) ? [value] : [];
  });
}

/** How many of the allowed values a call lacks. An ID that tells two calls apart weighs no more than the rest. */
function valuesLacking(wanted: AllowedCall, call: ValidCall): number {
  return leavesOf(wanted.arguments).filter(([path, value]) => !sameValue(value, valueAt(call.values, path) ?? null))
    .length;
}

/** `calls` are those of one attempt, and go to the tools that are allowed. */
export function pairingOf(calls: ValidCall[], allowed: AllowedCall[], evidence: Evidence): Pairing {
  const prose = evidence.turns
    .map(({ text }) => text)
    .join("\n")
    .trim();
  const chargesOf = (wanted: AllowedCall, call: ValidCall, said: string): Charge[] =>
    chargesOfCall({ wanted, call, prose: said, evidence });
  const pairOf = (wanted: AllowedCall, call: ValidCall): Pair => ({
    wanted,
    call,
    charges: chargesOf(wanted, call, prose),
  });
  const [only] = allowed;
  const [first, ...others] = calls;
  if (allowed.length === 1 && only && first && others.length === 0)
    return { pairs: [pairOf(only, first)], surplus: [], parts: [] };

  // Calls are ranked without the prose, which may excuse one call and not its twin. One that acts goes before a look-up.
  const distanceOf = (wanted: AllowedCall, call: ValidCall): number =>
    (allowed.length > 1 ? valuesLacking(wanted, call) : chargesOf(wanted, call, "").length) + (mayAct(call) ? 0 : 1000);
  if (allowed.length === 1 && only && first) {
    const whole = asOneCall([first, ...others], only, prose);
    const isBetter = whole && calls.every((call) => distanceOf(only, whole) < distanceOf(only, call));
    if (isBetter) return { pairs: [{ ...pairOf(only, whole), call: first }], surplus: [], parts: calls };
    if (takeOneValueEach(calls, only))
      return { pairs: calls.map((call) => pairOf(only, call)), surplus: [], parts: [] };
  }
  // A call that is made twice stands for one that is allowed, unless two alike are.
  const allowsTwins = distinct(allowed.map((wanted) => wanted.arguments)).length < allowed.length;
  const different = allowsTwins
    ? calls
    : groupBy(calls, ({ tool, values }) => tool.name + canonical(values)).map(([own]) => own);
  const closest = [
    ...closestPairs(
      allowed,
      different,
      (wanted, call) => distanceOf(wanted, call) + (wanted.tools.includes(call.tool.name) ? 0 : Infinity),
    ),
  ];
  const pairs = closest
    .map(([wanted, made]) => [itemAt(allowed, wanted), itemAt(different, made)] as const)
    .filter(([wanted, call]) => wanted.tools.includes(call.tool.name))
    .map(([wanted, call]) => pairOf(wanted, call));
  return { pairs, surplus: calls.filter((call) => !pairs.some((pair) => pair.call === call)), parts: [] };
}
