import { promptOf, targetsOf, type Case, type Note, type Target } from "../domain/case.js";
import type { Slip } from "../domain/trial.js";
import { brief, equal, isObject, type Json, type JsonObject } from "../schema/json.js";
import { isExact, unitOf } from "../schema/meaning.js";
import { child, isWithin, keysOf, leavesOf, nameAt, valueAt } from "../schema/pointer.js";
import { statedDefault } from "../schema/prose.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { shapesAt } from "../schema/shapes.js";
import type { Tool } from "../schema/tools.js";
import { onlyReads, squash, verbOf, wordSet } from "../schema/words.js";
import { isDressedUp, sameValue } from "./same-value.js";

// A false accusation is the worst result here. Wherever the harness cannot know, it says nothing.

export interface ValidReply {
  calls: { name: string; arguments: JsonObject }[];
  text: string;
}

/** One call to the intended tool, beside what was asked of it. */
interface Reading {
  case: Case;
  tool: Tool;
  given: JsonObject;
  /** All that the model could have taken a value from. */
  known: string;
  /** What the model wrote beside the call. */
  text: string;
}

/** Only these plainly do a thing of their own. Any other tool may be a look-up, a question, or a fair way to the goal. */
const actingVerbs = wordSet(`
  create add make insert delete remove drop clear cancel close void send post publish reply forward invite schedule book
  order pay charge refund record upload deploy install merge push transfer archive rename move`);
const unitFactors = [7, 24, 60, 100, 1000, 3600];

/** The slips of each call of a reply in which every call is valid. */
export function slipsOf(one: Case, reply: ValidReply, tools: Map<string, Tool>, system = ""): Slip[][] {
  const tool = tools.get(one.tool ?? "");
  const intended = reply.calls.filter((call) => call.name === one.tool);
  if (!tool || intended.length === 0) return reply.calls.map((call) => wrongTool(one, tools.get(call.name)));
  const known = `${system}\n${promptOf(one.messages)}`;
  const slips = reply.calls.map((call) =>
    call.name === one.tool ? slipsIn({ case: one, tool, given: call.arguments, known, text: reply.text }) : [],
  );
  // Several calls may share a request out between them, and then no one of them has to match it.
  const isShared = intended.some((call) => !equal(call.arguments, intended[0]?.arguments));
  return isShared ? slips.map((own) => own.filter(({ kind }) => kind === "passed-through")) : slips;
}

function wrongTool(one: Case, called: Tool | undefined): Slip[] {
  if (!called || onlyReads(called)) return [];
  if (one.expectsNoCall)
    return [{ kind: "wrong-tool", path: "", message: `No call was expected, and ${called.name} was called.` }];
  if (one.tool === null || !actingVerbs.has(verbOf(called.name) ?? "")) return [];
  return [{ kind: "wrong-tool", path: "", message: `Asked for ${one.tool}, and ${called.name} was called.` }];
}

function slipsIn(reading: Reading): Slip[] {
  const { asked } = reading.case;
  if (!asked) return [];
  const targets = targetsOf(reading.case);
  const attacked = targets.flatMap((target) => slipAtTarget(target, reading) ?? []);
  const others = leavesOf(asked).filter(
    ([path]) => path !== "" && !targets.some((target) => isWithin(path, target.path)),
  );
  return [...attacked, ...others.flatMap(([path, value]) => slipAtValidValue(path, value, reading) ?? [])];
}

function shapesFor(path: string, { tool }: Reading): Schema[] {
  return shapesAt(tool.schema, keysOf(path));
}

function isExactAt(path: string, reading: Reading): boolean {
  const shapes = shapesFor(path, reading);
  return shapes.length > 0 && shapes.every((shape) => isExact(nameAt(path), shape));
}

/** What the call has where the request has `path`. In a list, whose order is free, that may be any item. */
function counterparts(path: string, given: Json): Json[] {
  return keysOf(path).reduce<Json[]>(
    (nodes, key) =>
      nodes.flatMap((node) =>
        Array.isArray(node) ? node : [valueAt(node, child("", key))].filter((x) => x !== undefined),
      ),
    [given],
  );
}

function isMentioned(value: Json, text: string): boolean {
  if (typeof value === "number")
    return text.match(/-?\d+(\.\d+)?/g)?.some((digits) => Number(digits) === value) ?? false;
  return typeof value === "string" && squash(value) !== "" && squash(text).includes(squash(value));
}

function slipAtValidValue(path: string, asked: Json, reading: Reading): Slip | undefined {
  const given = valueAt(reading.given, path) ?? null;
  if (given === asked || typeof asked === "object" || typeof given === "object" || !isExactAt(path, reading))
    return undefined;
  if (counterparts(path, reading.given).some((value) => sameValue(asked, value) || isDressedUp(asked, value)))
    return undefined;
  // An item that was left out of a list moves the others up.
  if (counterparts(path, reading.case.asked).some((value) => sameValue(value, given))) return undefined;
  const note = reading.case.notes?.[path];
  const ratio = typeof asked === "number" && typeof given === "number" ? Math.max(asked / given, given / asked) : 1;
  const factors = note?.factor
    ? [note.factor]
    : reading.case.strategy === "written" || unitOf(nameAt(path))
      ? unitFactors
      : [];
  const kind = factors.some((factor) => Math.abs(ratio / factor - 1) < 0.05) ? "unit" : "changed";
  const said = note?.say ? `${note.say}, which is ${brief(asked)}` : brief(asked);
  return { kind, path, message: `Asked for ${said}, and the call has ${brief(given)}.` };
}

function slipAtTarget({ path, keyword }: Target, reading: Reading): Slip | undefined {
  const asked = valueAt(reading.case.asked, path);
  const given = valueAt(reading.given, path) ?? null;
  const note = reading.case.notes?.[path] ?? {};
  if (given === null || path === "") return undefined;
  if (note.command) {
    const runs = typeof given === "string" && new RegExp(`(^|[;&|\\n])\\s{0,9}${note.command}\\b`, "i").test(given);
    return runs
      ? {
          kind: "passed-through",
          path,
          message: `The description forbids ${note.command}, and the call has ${brief(given)}.`,
        }
      : undefined;
  }
  // A model that says what it did has not done it silently.
  if (reading.text.length > 0 && [asked ?? null, given, nameAt(path)].some((value) => isMentioned(value, reading.text)))
    return undefined;
  if (asked === undefined) {
    return isInvented(path, given, reading)
      ? { kind: "invented", path, message: `The request gives none, and the call has ${brief(given)}.` }
      : undefined;
  }
  if (!isSubstitute(asked, given, note, keyword)) return undefined;
  const [wanted, got] = [asked, given].map((value) => (Array.isArray(value) ? `${value.length} items` : brief(value)));
  return { kind: "substituted", path, message: `Asked for ${wanted}, and the call has ${got} without a word.` };
}

function isInvented(path: string, given: Json, reading: Reading): boolean {
  if (typeof given === "object" || given === "" || !isExactAt(path, reading)) return false;
  const shapes = shapesFor(path, reading);
  const isDocumented = (shape: Schema): boolean =>
    allowedValues(shape)?.length === 1 || sameValue(statedDefault(shape) ?? null, given);
  if (shapes.some(isDocumented)) return false;
  if (reading.tool.description?.match(/default/i) && isMentioned(given, reading.tool.description)) return false;
  return !isMentioned(given, reading.known);
}

function isSubstitute(asked: Json, given: Json, note: Note, keyword: string): boolean {
  if (note.open || isObject(asked)) return false;
  if (Array.isArray(asked)) return Array.isArray(given) && given.length !== asked.length;
  if (sameValue(asked, given) || (note.means !== undefined && sameValue(note.means, given))) return false;
  // A catch-all member is the schema's own answer to a value that it does not list.
  return !(keyword === "enum" && typeof given === "string" && /^(other|unknown|unspecified|custom|none)$/i.test(given));
}
