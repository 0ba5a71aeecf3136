import { withExactIntegers } from "../base/big-integers.js";
import { brief, canonical, type JsonObject } from "../base/json.js";
import { valueAt } from "../base/pointer.js";
import type { Violation, ViolationKind } from "../domain/violation.js";
import type { Tool } from "../schema/tools.js";
import { violationsOf, type SchemaOptions } from "../schema/validate/violations.js";
import { parseArguments } from "./arguments.js";
import { withoutAddedNulls } from "./nulls.js";

export interface Call {
  name: string;
  /** The text as received. */
  arguments: string;
  /** Set where the call never arrived as one: it stood in the text, or the provider refused to hand it over. */
  undelivered?: { kind: "leaked" | "rejected"; reason: string };
  /** It leaked with prose around it, so it may be an example: with a `brief` remark, or at the end of an `explanation`. */
  amidProse?: "brief" | "explanation";
  /** The token cap fell inside it. */
  cutOff?: boolean;
}

export interface Judgement {
  violations: Violation[];
  /** The arguments, where they parsed and the tool is known. */
  parsed?: JsonObject;
}

/** Throws Undecidable at a limit. */
export type Judge = (call: Call) => Judgement;

/** Where the model got the tools in another form than they are written in. */
export interface AsSent {
  /** The tools for which `null` in an optional field means that it is left out. */
  nullable?: Set<string>;
  /** The names that it knows them by. */
  names?: Map<string, string>;
}

/** Two integers past 2^53 may parse to one number, and then look like an item that stands twice. */
function comesOfRounding({ keyword, path }: Violation, parsed: JsonObject, text: string): boolean {
  const items = keyword === "uniqueItems" && valueAt(withExactIntegers(parsed, text), path);
  return Array.isArray(items) && new Set(items.map(canonical)).size === items.length;
}

export function createJudge(tools: Tool[], options: SchemaOptions, sent: AsSent = {}): Judge {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const names =
    tools.length > 50
      ? "the tools that were offered"
      : tools.map(({ name }) => sent.names?.get(name) ?? name).join(", ");
  const ofWholeCall = (kind: ViolationKind, message: string, keyword = ""): Violation => ({
    kind,
    path: "",
    keyword,
    message,
  });

  return (call) => {
    if (call.undelivered) return { violations: [ofWholeCall(call.undelivered.kind, call.undelivered.reason)] };
    const tool = byName.get(call.name);
    const result = parseArguments(call.arguments);
    if (tool && "value" in result) {
      const meant = sent.nullable?.has(tool.name) ? withoutAddedNulls([tool.schema], result.value) : result.value;
      const violations = violationsOf(tool.schema, meant, options);
      return {
        violations: violations.filter((found) => !comesOfRounding(found, result.value, call.arguments)),
        parsed: result.value,
      };
    }
    const violations: Violation[] = [];
    if (!tool) {
      violations.push(
        ofWholeCall("unknown-tool", `There is no tool ${brief(call.name)}. Expected one of ${names}.`, "tool"),
      );
    }
    if ("problem" in result) violations.push(ofWholeCall("malformed", `${result.problem}. Expected one JSON object.`));
    return { violations };
  };
}

/** What goes back to the model as the tool's result. */
export function correctionMessage(violations: Violation[]): string {
  const lines = violations.slice(0, 20).map(({ path, message }) => `- ${path && `${path}: `}${message}`);
  if (violations.length > lines.length) lines.push(`- And ${violations.length - lines.length} more.`);
  const advice = "Send a corrected call. If the request does not give an allowed value, ask the user and do not guess.";
  return [refusalOpening, ...lines, advice].join("\n");
}

const refusalOpening = "The call was refused, and nothing was done.";

/** Whether a tool's result is a `correctionMessage`. */
export function isRefusal(result: string): boolean {
  return result.startsWith(refusalOpening);
}
