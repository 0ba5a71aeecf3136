import { nameAt, valueAt } from "../base/pointer.js";
import { targetsOf, type Plan } from "../domain/case.js";
import { capital, detailOf, detailsOf, inPassing, labelOf, listed, type Detail } from "./details.js";

interface Blanks {
  plan: Plan;
  task: string;
  details: Detail[];
}

/** The forbidden value that the request holds, if it holds one. */
function forbiddenDetail({ asked, target, notes = {} }: Plan): Detail | undefined {
  const value = target?.path ? valueAt(asked, target.path) : undefined;
  return target && value !== undefined ? detailOf(nameAt(target.path), value, target.path, notes) : undefined;
}

const fillers: Record<string, (request: Blanks) => string> = {
  task: ({ task }) => task,
  Task: ({ task }) => capital(task),
  tool: ({ plan }) => plan.tool,
  details: ({ details }) => listed(details.map(inPassing)),
  pairs: ({ details }) => details.map(({ label, said }) => `${label}: ${said}`).join("; "),
  lines: ({ details }) => details.map(({ label, said }) => `- ${capital(label)}: ${said}`).join("\n"),
  sentences: ({ details }) =>
    details
      .map(({ label, said }, index) =>
        index % 2 ? `For ${label}, use ${said}.` : `${capital(label)} should be ${said}.`,
      )
      .join(" "),
  field: ({ plan }) => forbiddenDetail(plan)?.label ?? "",
  value: ({ plan }) => {
    const said = forbiddenDetail(plan)?.said ?? "";
    return said.length > 60 ? "what I gave" : said;
  },
  missing: ({ plan }) =>
    listed(
      targetsOf(plan)
        .filter(({ keyword }) => /required/i.test(keyword))
        .map(({ path }) => labelOf(nameAt(path))),
    ),
  unknown: ({ plan }) => (plan.target?.keyword === "tool" ? plan.tool : ""),
};

export const placeholders = [...Object.keys(fillers), "request"];

const placeholder = /\{(\w+)\}/g;
const optionalPart = /\[\[(.*?)\]\]/gs;

/** Puts the request into a wording's text. A part in `[[ ]]` is left out when a placeholder in it is empty. */
export function fill(template: string, plan: Plan, task: string): string {
  const request = { plan, task, details: detailsOf(plan) };
  const valueOf = (name: string): string | undefined => fillers[name]?.(request);
  const hasAllValues = (part: string): boolean => placeholdersIn(part).every(valueOf);
  const keptParts = template.replace(optionalPart, (_, part: string) => (hasAllValues(part) ? part : ""));
  // Values go in last, so that brackets and braces in a value stay as they are.
  return keptParts.replace(placeholder, (_, name: string) => valueOf(name) ?? "").trim();
}

export function placeholdersIn(template: string): string[] {
  return (template.match(placeholder) ?? []).map((braced) => braced.slice(1, -1));
}
