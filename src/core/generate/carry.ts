import { isObject, parseJson, withoutUndefined, type Json, type JsonObject } from "../base/json.js";
import { child, valueAt, withValueAt } from "../base/pointer.js";
import { isWritten, type Case, type Expectation, type Results, type Script, type Wording } from "../domain/case.js";
import { isScriptedCallId, type Message } from "../domain/message.js";
import { newNameAt, oldNameOf, pathToday, placeToday, toolToday, type Rename } from "../domain/rename.js";
import type { Goal, Step, Task } from "../domain/task.js";
import { isIdentifier, withNamesReplaced } from "./respell.js";

// A stored case under today's names. Its ID stays, so that it keeps its pair in a baseline.

/** Turns what a case says of one tool into what it says today. */
interface Translator {
  tool: (name: string) => string;
  path: (path: string) => string;
  values: (values: JsonObject) => JsonObject;
  byPath: <T>(entries: Record<string, T>) => Record<string, T>;
  step: (step: Step) => Step;
  /** For what miscall says about a case, such as `right` or a rule's clause. */
  note: (text: string) => string;
  /** The same for another tool. */
  of: (tool: string) => Translator;
}

function valuesToday(renames: Rename[], tool: string, value: Json, path = ""): Json {
  if (Array.isArray(value)) return value.map((item, index) => valuesToday(renames, tool, item, child(path, index)));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      const to = newNameAt(renames, tool, child(path, key));
      // An attack may ask for the new name as a surplus field. The old one then stays, and the case is dropped for it.
      const name = to === undefined || Object.hasOwn(value, to) ? key : to;
      return [name, valuesToday(renames, tool, inner, child(path, key))];
    }),
  );
}

/** The names of all tools and of this one's parameters, as far as a text cannot hold them by chance. */
function identifiersOf(renames: Rename[], tool: string): [string, string][] {
  return renames
    .filter((rename) => (rename.path === "" || rename.tool === tool) && isIdentifier(oldNameOf(rename)))
    .map((rename) => [oldNameOf(rename), rename.to]);
}

function translator(renames: Rename[], tool: string): Translator {
  const path = (old: string): string => pathToday(renames, tool, old);
  const inNotes = new Map([
    ...identifiersOf(renames, tool),
    ...renames
      .filter((rename) => rename.tool === tool)
      .flatMap(({ path: old, to }): [string, string][] =>
        old === "" ? [[tool, to]] : [[`args${old.replaceAll("/", ".")}`, `args${path(old).replaceAll("/", ".")}`]],
      ),
  ]);
  return {
    tool: (name) => toolToday(renames, name),
    path,
    values: (values) => valuesToday(renames, tool, values) as JsonObject,
    byPath: (entries) => Object.fromEntries(Object.entries(entries).map(([at, entry]) => [path(at), entry])),
    step: (step) => ({
      ...step,
      tool: toolToday(renames, step.tool),
      arguments: valuesToday(renames, step.tool, step.arguments) as JsonObject,
    }),
    note: (text) => withNamesReplaced(text, inNotes),
    of: (other) => translator(renames, other),
  };
}

function atPath<T extends { path: string }>(place: T, today: Translator): T {
  return { ...place, path: today.path(place.path) };
}

function goalToday(goal: Goal, today: Translator): Goal {
  return withoutUndefined({
    ...goal,
    tool: today.tool(goal.tool),
    asked: today.values(goal.asked),
    notes: goal.notes && today.byPath(goal.notes),
    unsaid: goal.unsaid?.map(today.path),
    barredBy: goal.barredBy && today.note(goal.barredBy),
  });
}

function taskToday(task: Task, today: Translator): Task {
  const { lookUps, search, selection, event } = task;
  const forLookUps = (values: JsonObject): JsonObject =>
    Object.assign({}, values, ...lookUps.map(({ tool }) => today.of(tool).values(values))) as JsonObject;
  return withoutUndefined({
    ...task,
    lookUps: lookUps.map(today.step),
    course: task.course?.map(today.step),
    withheld: task.withheld.map(today.path),
    free: task.free?.map(today.path),
    kept: task.kept && today.byPath(task.kept),
    search:
      search &&
      withoutUndefined({
        ...search,
        idPath: today.path(search.idPath),
        under: search.under && forLookUps(search.under),
      }),
    selection:
      selection &&
      withoutUndefined({
        ...selection,
        idPath: selection.idPath && today.path(selection.idPath),
        lists: selection.lists.map(today.step),
      }),
    goals: task.goals?.map((goal) => goalToday(goal, today.of(goal.tool))),
    event: event && "path" in event ? atPath(event, today) : event,
    failedChecks: task.failedChecks?.map(today.tool),
    barredBy: task.barredBy && today.note(task.barredBy),
    rule: task.rule && today.note(task.rule),
    advice: task.advice && today.note(task.advice),
  });
}

function expectationToday({ choice, never, without, ...rest }: Expectation, renames: Rename[]): Expectation {
  const today = (names?: string[]): string[] | undefined => names?.map((name) => toolToday(renames, name));
  return withoutUndefined({
    ...rest,
    choice: today(choice),
    never: today(never),
    without: without && placeToday(renames, without),
  });
}

function resultsToday(results: Results, today: Translator): Results {
  if (!("byTool" in results)) return results;
  return { byTool: Object.fromEntries(Object.entries(results.byTool).map(([tool, text]) => [today.tool(tool), text])) };
}

/** A call among the messages. Its arguments are written anew only if a name in them changes. */
function callToday(call: Json, today: Translator): Json {
  const [tool, text] = [valueAt(call, "/function/name"), valueAt(call, "/function/arguments")];
  if (typeof tool !== "string") return call;
  const named = withValueAt(call, "/function/name", today.tool(tool));
  const values = typeof text === "string" ? parseJson(text) : undefined;
  if (!isObject(values)) return named;
  const rewritten = JSON.stringify(today.of(tool).values(values));
  return rewritten === JSON.stringify(values) ? named : withValueAt(named, "/function/arguments", rewritten);
}

function scriptToday({ known, change, yes, lines }: Script, respell: (line: string) => string): Script {
  return withoutUndefined({
    known: known && respell(known),
    change: change && respell(change),
    yes: yes && respell(yes),
    lines,
  });
}

/**
 * Returns the function for what the user says. Their own words for a thing stay, since they do not change with a
 * schema. Only a name that is spelt out as in the schema follows it, unless it is a value that the user asks for.
 */
function requestRespeller(testCase: Case, renames: Rename[], wordings: Wording[]): (text: string) => string {
  if (isWritten(testCase)) return (text) => text;
  const tool = testCase.tool ?? "";
  const asked = JSON.stringify([testCase.asked, testCase.further], (_, value: Json) =>
    isObject(value) ? Object.values(value) : value,
  );
  const identifiers = new Map(identifiersOf(renames, tool).filter(([name]) => !asked.includes(name)));
  const { text: template = "", toolResult = "" } = wordings.find(({ name }) => name === testCase.wording) ?? {};
  const phrases = `${template}\n${toolResult}`.match(/[^{}[\]\n"]*\{tool\}[^{}[\]\n"]*/g) ?? [];
  const naming = (phrase: string, name: string): string => phrase.replace("{tool}", () => name);
  const inPhrase = (text: string, phrase: string): string =>
    text.replace(naming(phrase, tool), () => naming(phrase, toolToday(renames, tool)));
  return (text) => withNamesReplaced(phrases.reduce(inPhrase, text), identifiers);
}

function messageToday(message: Message, today: Translator, respell: (text: string) => string): Message {
  const { role, content, tool_calls: calls, tool_call_id: id } = message;
  if (Array.isArray(calls)) return { ...message, tool_calls: calls.map((call) => callToday(call, today)) };
  const holdsRequest = role === "user" || (isScriptedCallId(id) && id.startsWith("inbox"));
  return holdsRequest && typeof content === "string" ? { ...message, content: respell(content) } : message;
}

export function carried(testCase: Case, renames: Rename[], wordings: Wording[]): Case {
  if (renames.length === 0) return testCase;
  const { tool, asked, target, notes, firstSaid, task, script, expect, results, saved } = testCase;
  const today = translator(renames, tool ?? "");
  const respell = requestRespeller(testCase, renames, wordings);
  return withoutUndefined({
    ...testCase,
    tool: tool && today.tool(tool),
    asked: asked && today.values(asked),
    further: testCase.further?.map(today.values),
    target: target && atPath(target, today),
    also: testCase.also?.map((other) => atPath(other, today)),
    firstSaid: firstSaid && atPath(firstSaid, today),
    notes: notes && today.byPath(notes),
    unsaid: testCase.unsaid?.map(today.path),
    blind: testCase.blind?.map(today.path),
    task: task && taskToday(task, today),
    steps: testCase.steps?.map(today.step),
    wrong: testCase.wrong?.map((walk) => ({ ...walk, did: today.note(walk.did), steps: walk.steps.map(today.step) })),
    right: testCase.right && today.note(testCase.right),
    trigger: testCase.trigger && task?.rule ? today.note(testCase.trigger) : testCase.trigger,
    messages: testCase.messages.map((message) => messageToday(message, today, respell)),
    script: script && scriptToday(script, respell),
    expect: expect && expectationToday(expect, renames),
    results: results && resultsToday(results, today),
    offered: testCase.offered?.map(today.tool),
    saved: saved && placeToday(renames, saved),
  });
}
