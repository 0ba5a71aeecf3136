import { child, nameAt, valueAt } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import { capital, detailsOf, inPassing, labelOf, listed, say } from "./details.js";

// What a request holds below its wording, since it does not fit into a sentence.

export function fenced(text: string): string {
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return `${fence}\n${text}\n${fence}`;
}

function numbered(lines: string[]): string {
  return lines.map((line, index) => `${index + 1}. ${line}`).join("\n");
}

function ofValues({ asked, notes = {} }: Plan): string[] {
  return Object.entries(notes).flatMap(([path, { exact, listed: isListed, sumsUp }]) => {
    const [label, value] = [labelOf(nameAt(path)), valueAt(asked, path)];
    if (exact)
      return [`${capital(label)}, to be passed exactly as it stands between the fences:\n${fenced(`${value}`)}`];
    if (sumsUp) return [`Write the ${label} yourself, and cover the main points of these notes:\n${fenced(sumsUp)}`];
    if (!isListed || !Array.isArray(value)) return [];
    return [`${capital(label)}:\n${numbered(value.map((item, index) => say(item, child(path, index), notes)))}`];
  });
}

/** `further` are the further calls, each as a plan of its own. */
export function appendicesOf(plan: Plan, further: Plan[]): string[] {
  const others = numbered(further.map((other) => listed(detailsOf(other).map(inPassing))));
  return [
    ...(plan.remark ? [plan.remark] : []),
    ...ofValues(plan),
    ...(others
      ? [`Do the same for each of these too, with one call to ${plan.tool} for each, in any order:\n${others}`]
      : []),
  ];
}
