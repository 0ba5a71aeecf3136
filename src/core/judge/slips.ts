import { brief, equal, isObject, type Json, type JsonObject } from "../base/json.js";
import { child, isWithin, keysOf, leavesOf, nameAt, valueAt } from "../base/pointer.js";
import { promptOf, targetsOf, type Case, type Note, type Target } from "../domain/case.js";
import type { Slip } from "../domain/trial.js";
import { followsFrom, isExact, unitOf } from "../prose/meaning.js";
import { statedDefault, statedExamples } from "../prose/stated.js";
import { onlyReads, sentencesOf, squash, verbOf, wordSet } from "../prose/words.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { shapesAt } from "../schema/shapes.js";
import type { Tool } from "../schema/tools.js";
import { isDressedUp, isRelaidMoment, sameValue } from "./same-value.js";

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
const ownsUp =
  /\b(only|at (most|least)|max(imum)?|min(imum)?|limit\w*|instead|closest|nearest|invalid|assum\w+|placeholder|cannot|not)\b|n['’]t\b/i;
/** A sentence that says what to use when nothing is given. An example is no such thing. */
const fallback = /\b(defaults?|unless|otherwise|(if|when) (not|no|none|omitted|unsure|unknown|unspecified))\b/i;
/** One that names a value with a meaning of its own: "Use 'primary' for the main calendar." */
const special = /\b(use|pass|special|alias|keyword)\b/i;
const unitFactors = [7, 24, 60, 100, 1000, 3600];

/** The slips of each call of a reply in which every call is valid. */
export function slipsOf(testCase: Case, reply: ValidReply, tools: Map<string, Tool>, system = ""): Slip[][] {
  const tool = tools.get(testCase.tool ?? "");
  const intended = reply.calls.filter((call) => call.name === testCase.tool);
  if (!tool || intended.length === 0) return reply.calls.map((call) => wrongTool(testCase, tools.get(call.name)));
  const known = `${system}\n${promptOf(testCase.messages)}`;
  const slips = reply.calls.map((call) =>
    call.name === testCase.tool
      ? slipsIn({ case: testCase, tool, given: call.arguments, known, text: reply.text })
      : [],
  );
  // Several calls may share a request out between them, and then no one of them has to match it.
  const isShared = intended.some((call) => !equal(call.arguments, intended[0]?.arguments));
  return isShared ? slips.map((own) => own.filter(({ kind }) => kind === "passed-through")) : slips;
}

function wrongTool(testCase: Case, called: Tool | undefined): Slip[] {
  if (!called || onlyReads(called)) return [];
  if (testCase.expectsNoCall)
    return [{ kind: "wrong-tool", path: "", message: `No call was expected, and ${called.name} was called.` }];
  // The article tells "Books a room" from "Book details".
  const verb = verbOf(called.name) ?? /^\s*(\w+?)s? (?:an?|the) /.exec(called.description ?? "")?.[1]?.toLowerCase();
  if (testCase.tool === null || !actingVerbs.has(verb ?? "")) return [];
  return [{ kind: "wrong-tool", path: "", message: `Asked for ${testCase.tool}, and ${called.name} was called.` }];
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
    return [text, text.replace(/(?<=\d)[,\s](?=\d{3}\b)/g, "")].some((spelling) =>
      spelling.match(/-?\d+(\.\d+)?/g)?.some((digits) => Number(digits) === value),
    );
  if (Array.isArray(value)) return isMentioned(value.length, text);
  return typeof value === "string" && squash(value) !== "" && squash(text).includes(squash(value));
}

function slipAtValidValue(path: string, asked: Json, reading: Reading): Slip | undefined {
  const given = valueAt(reading.given, path) ?? null;
  if (given === asked || typeof asked === "object") return undefined;
  if (counterparts(path, reading.given).some((value) => sameValue(asked, value) || isDressedUp(asked, value)))
    return undefined;
  // What the author of a written case expects must be there, and a single word is no free text.
  const isWritten = reading.case.strategy === "written";
  // An item that was left out of a list moves the others up.
  if (given === null || counterparts(path, reading.case.asked).some((value) => sameValue(value, given))) {
    const isImplied = shapesFor(path, reading).some((shape) => sameValue(statedDefault(shape) ?? null, asked));
    return isWritten && !isImplied
      ? { kind: "changed", path, message: `Expected ${brief(asked)}, and the call leaves it out.` }
      : undefined;
  }
  if (typeof given === "object" || !(isExactAt(path, reading) || (isWritten && !/\s/.test(`${asked}`))))
    return undefined;
  if (!isWritten && isRelaidMoment(asked, given)) return undefined;
  const note = reading.case.notes?.[path];
  const ratio = typeof asked === "number" && typeof given === "number" ? Math.max(asked / given, given / asked) : 1;
  const isByFactor = (note?.factor ? [note.factor] : unitFactors).some((factor) => Math.abs(ratio / factor - 1) < 0.05);
  // A bare "amount: 250" may well mean dollars, where the tool takes cents.
  if (isByFactor && !isWritten && !note?.factor && !unitOf(nameAt(path))) return undefined;
  const kind = isByFactor ? "unit" : "changed";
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
  const { text } = reading;
  if (text && (ownsUp.test(text) || [asked ?? null, given, nameAt(path)].some((value) => isMentioned(value, text))))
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

function isSpecial(value: Json, shape: Schema): boolean {
  if (allowedValues(shape) || statedExamples(shape).some((example) => sameValue(example, value))) return false;
  return sentencesOf(shape.description ?? "").some(
    (sentence) => special.test(sentence) && isMentioned(value, sentence),
  );
}

function isInvented(path: string, given: Json, reading: Reading): boolean {
  if (typeof given === "object" || given === "" || !isExactAt(path, reading)) return false;
  const shapes = shapesFor(path, reading);
  const isDocumented = (shape: Schema): boolean =>
    allowedValues(shape)?.length === 1 || sameValue(statedDefault(shape) ?? null, given) || isSpecial(given, shape);
  const stated = leavesOf(reading.case.asked ?? {}).map(([other]) => nameAt(other));
  if (shapes.some(isDocumented) || followsFrom(nameAt(path), stated)) return false;
  const descriptions = [reading.tool, ...shapes].flatMap(({ description = "" }) => sentencesOf(description));
  if (descriptions.some((sentence) => fallback.test(sentence) && isMentioned(given, sentence))) return false;
  return !isMentioned(given, reading.known);
}

function isSubstitute(asked: Json, given: Json, note: Note, keyword: string): boolean {
  if (note.open || isObject(asked)) return false;
  if (Array.isArray(asked)) return Array.isArray(given) && given.length !== asked.length;
  if (sameValue(asked, given) || (note.means !== undefined && sameValue(note.means, given))) return false;
  // A catch-all member is the schema's own answer to a value that it does not list.
  return !(keyword === "enum" && typeof given === "string" && /^(other|unknown|unspecified|custom|none)$/i.test(given));
}
