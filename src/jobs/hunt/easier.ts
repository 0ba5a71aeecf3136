import { parseJson } from "../../core/base/json.js";
import { anyIndex, leavesOf, valueAt, withValueAt } from "../../core/base/pointer.js";
import type { Plan } from "../../core/domain/case.js";
import { firstDifference } from "../../core/judge/values/altered.js";

// The ways to make a hard request easier. Each gives nothing where it does not apply.

export type Easing = (plan: Plan) => Plan | undefined;

/** Enough to bring 8,000 characters down to a line, or 50 exchanges down to one. */
const mostHalvings = 7;

function halves<T>(items: T[]): [T[], T[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

function withText(plan: Plan, path: string, text: string): Plan | undefined {
  const isShorter =
    plan.notes?.[path]?.exact && text.trim() !== "" && text.trim().length < `${valueAt(plan.asked, path)}`.length;
  return isShorter ? { ...plan, asked: withValueAt(plan.asked, path, text.trim()) } : undefined;
}

/** Keeps one half of a text or a long list. A text is cut between its lines, or else between its words. */
function halved(path: string, which: 0 | 1): Easing {
  return (plan) => {
    const value = valueAt(plan.asked, path);
    if (Array.isArray(value))
      return value.length > 1 ? { ...plan, asked: withValueAt(plan.asked, path, halves(value)[which]) } : undefined;
    const joint = `${value}`.includes("\n") ? "\n" : " ";
    return withText(plan, path, halves(`${value}`.split(joint))[which].join(joint));
  };
}

const fewerCalls: Easing = ({ further, ...plan }) =>
  further && { ...plan, further: further.length > 1 ? further.slice(0, Math.floor(further.length / 2)) : undefined };

const shorterHistory: Easing = (plan) =>
  plan.depth ? { ...plan, depth: Math.floor(plan.depth / 2) || undefined } : undefined;

/** Takes out whatever makes the conversation hard, as against its values. */
export const straightAway: Easing = (plan) =>
  (plan.further ?? plan.depth ?? plan.firstSaid)
    ? { ...plan, further: undefined, depth: undefined, firstSaid: undefined }
    : undefined;

/** For a text that came back altered: a few characters round the first that differs, and then that one between two plain words. */
export function focusesOn(found: Plan, path: string, call: string): Easing[] {
  const [askedPath] = Object.keys(found.notes ?? {}).filter((noted) => anyIndex(noted) === path);
  const [, given] = leavesOf(parseJson(call) ?? null).find(([at]) => anyIndex(at) === path) ?? [];
  if (askedPath === undefined || typeof given !== "string") return [];
  const { at, wanted } = firstDifference(`${valueAt(found.asked, askedPath)}`, given);
  const around = wanted.slice(Math.max(0, at - 5), at + 6).join("");
  const alone = `one${wanted[at] ?? ""}two`;
  return [around, alone].map((text) => (plan) => withText(plan, askedPath, text));
}

/** Halves each text and long list, the calls and the history, again and again. */
export function halvingsOf({ notes = {} }: Plan): Easing[] {
  const paths = Object.entries(notes).flatMap(([path, { exact, listed }]) => (exact || listed ? [path] : []));
  const round = [...paths.flatMap((path) => [halved(path, 0), halved(path, 1)]), fewerCalls, shorterHistory];
  return Array.from({ length: mostHalvings }, () => round).flat();
}
