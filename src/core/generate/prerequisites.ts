// The calls that a rule's `after` puts before a case's own.
import fc from "fast-check";
import { equal, type Json, type JsonObject } from "../base/json.js";
import { isIdName, singular, squash, wordsOf } from "../base/names.js";
import { stepsOf, type Request } from "../domain/case.js";
import type { Step } from "../domain/task.js";
import { sitesOf } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { fits } from "../schema/validate/fits.js";
import { nounOf } from "../world/draft/purpose.js";
import { detailsOf, inPassing, listed } from "./details.js";
import { parametersOf } from "./tasks/look-up.js";
import { argumentsThrough } from "./values.js";

/** What a later call's arguments say for this parameter: under the same name, or as `order_id` for a bare `id`. */
function handedOn(name: string, earlier: Tool, later: Step): [key: string, value: Json] | undefined {
  const isSame = (key: string): boolean =>
    squash(key) === squash(name) ||
    (name === "id" && squash(key) === `${nounOf(earlier)}id`) ||
    (key === "id" &&
      wordsOf(later.tool)
        .map(singular)
        .includes(wordsOf(name).at(-2) ?? "") &&
      isIdName(name));
  return Object.entries(later.arguments).find(([key]) => isSame(key));
}

/** Valid arguments with nothing optional. The same request always gets the same ones. */
function leastArgumentsOf(tool: Tool): JsonObject {
  const [top] = sitesOf(tool.schema);
  const bases = top && argumentsThrough(top, tool, "none");
  const drawn = bases ? fc.sample(bases, { seed: 1, numRuns: 8, unbiased: true }) : [];
  return drawn.find((values) => fits(tool.schema, values) && !tool.refusalOf?.(values)) ?? {};
}

interface Prerequisite extends Step {
  /** The arguments that the later call does not have, and that the user must therefore give. */
  toSay: JsonObject;
}

function prerequisiteOf(earlier: Tool, later: Step, laterTool: Tool): Prerequisite {
  const least = leastArgumentsOf(earlier);
  const names = parametersOf(earlier).map(({ name }) => name);
  const known = names.flatMap((name): [string, Json][] => {
    const [, value] = handedOn(name, earlier, later) ?? [];
    const isWanted = value !== undefined && (Object.hasOwn(least, name) || isIdName(name));
    return isWanted && fits(earlier.schema, { ...least, [name]: value }) ? [[name, value]] : [];
  });
  // What an attack withholds or spoils must not be given away.
  const anyCall = {
    tool: later.tool,
    arguments: Object.fromEntries(parametersOf(laterTool).map(({ name }) => [name, null])),
  };
  const isUsersToGive = (name: string): boolean =>
    !known.some(([own]) => own === name) && !handedOn(name, earlier, anyCall);
  return {
    tool: earlier.name,
    arguments: { ...least, ...Object.fromEntries(known) },
    toSay: Object.fromEntries(Object.entries(least).filter(([name]) => isUsersToGive(name))),
  };
}

export interface Course {
  /** There are none where no rule adds a step. */
  steps?: Step[];
  /** What the request must add, so that a careful model has all that those steps need. */
  remarks: string[];
}

/** Returns the function that puts each call that a rule demands before the step that needs it. */
export function coursePlanner(tools: Tool[]): (request: Request) => Course {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const hasOrder = tools.some(({ rules }) => rules?.after.length);
  return (request) => {
    if (!hasOrder || request.tool === null) return { remarks: [] };
    const own = request.target
      ? [{ tool: request.tool, arguments: request.asked ?? {} }]
      : stepsOf({ ...request, steps: undefined });
    const steps: Step[] = [];
    const remarks = new Set<string>();
    function add(step: Step): void {
      const tool = byName.get(step.tool);
      for (const earlier of tool?.rules?.after.flatMap((name) => byName.get(name) ?? []) ?? []) {
        const { toSay, ...needed } = prerequisiteOf(earlier, step, tool as Tool);
        const isMade = (made: Step): boolean =>
          made.tool === needed.tool && (own.includes(made) || equal(made.arguments, needed.arguments));
        if (steps.some(isMade)) continue;
        const details = listed(detailsOf({ asked: toSay }).map(inPassing));
        if (details) remarks.add(`In case you need it along the way: ${details}.`);
        add(needed);
      }
      steps.push(step);
    }
    own.forEach(add);
    return { steps: steps.length > own.length && !request.target ? steps : undefined, remarks: [...remarks] };
  };
}
