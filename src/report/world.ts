import { Document, isMap, isSeq, visit } from "yaml";
import { distinct, withoutUndefined } from "../core/base/json.js";
import { child, parentOf } from "../core/base/pointer.js";
import { counted } from "../core/base/text.js";
import { factOf, type ByValue, type DeclaredWorld, type WorldDescription } from "../core/domain/world.js";
import { settlementOf } from "../core/world/settle.js";
import { list, paragraph, section, type Block, type Cell } from "./blocks.js";
import { placeOf } from "./text.js";

/** A kind of task that the world allows none of. */
export interface MissingTask {
  strategy: string;
  needs: string;
}

const byValue = (fact: ByValue<string> | undefined): string =>
  typeof fact === "object" ? distinct(Object.values(fact)).join(", ") : (fact ?? "");

function toolTable({ tools = {}, sources }: WorldDescription): Block {
  const rows = Object.entries(tools).map(([name, { effect, by, record }]): (string | Cell)[] => {
    const aside = [by && `by ${by}`, sources[factOf(name, "effect")]].filter(Boolean).join(", ");
    const text = byValue(effect);
    return [name, { text, aside, tone: text.includes("unknown") ? "doubt" : undefined }, byValue(record)];
  });
  return { type: "table", head: ["tool", "effect", "record"], rows };
}

function recordLines({ records = {}, sources }: WorldDescription): Cell[] {
  return Object.entries(records).map(([name, { id = [], label, refs, rows = [] }]) => {
    const facts = [
      `ID ${[id].flat().join(" and ")}`,
      label && `named by ${label.join(" and ")}`,
      refs && `belongs to ${distinct(Object.values(refs)).join(" and ")}`,
    ];
    const isDeclared = sources[child(child("/records", name), "rows")] === "declared";
    return {
      text: `${name}: ${facts.filter(Boolean).join(", ")}`,
      aside: isDeclared ? counted(rows.length, "sample") : "guessed",
    };
  });
}

export function linkLines({ tools = {} }: Pick<WorldDescription, "tools">): string[] {
  return Object.entries(tools).flatMap(([tool, { parameters = {} }]) =>
    Object.entries(parameters).flatMap(([path, { from = [] }]) =>
      from.length > 0 ? [`${placeOf({ tool, path })} comes from ${from.join(" or ")}.`] : [],
    ),
  );
}

/** Values settle what a parameter holds too. */
function unknownLines({ unknown }: WorldDescription): Cell[] {
  const asked = unknown.filter(
    (pointer) => !(pointer.endsWith("/kind") && unknown.includes(child(parentOf(pointer), "values"))),
  );
  return asked.map(settlementOf).map(({ text, paste }) => ({ text, toCopy: paste }));
}

export function worldBlocks(world: WorldDescription, missing: MissingTask[]): Block[] {
  const { now, user, rules = [], sources } = world;
  const setting = [
    ...(now === undefined ? [] : [{ text: `It is ${now}.`, aside: sources["/now"] }]),
    user
      ? `The user is one ${user.record}${user.identifiedBy ? `, identified by ${[user.identifiedBy].flat().join(" or ")}` : ""}.`
      : "The user is staff.",
    ...(rules.length > 0 ? [`${counted(rules.length, "rule")} must be kept.`] : []),
  ];
  return [
    ...section("Setting", list(setting)),
    ...section("Tools", [toolTable(world)]),
    ...section("Records", list(recordLines(world))),
    ...section("Links", list(linkLines(world))),
    ...section("Unknown", list(unknownLines(world))),
    ...section("Tasks that cannot be made", list(missing.map(({ strategy, needs }) => `${strategy} needs ${needs}.`))),
    paragraph("--json has every fact with its source. --out FILE writes the world for editing.", "quiet"),
  ];
}

/** The guesses that are worth a look. All others are made anew as long as the file is silent on them. */
const editable = /^(effect|by|record|sets|expects|returns|ref|op|unit|needs)$/;

function forEditing({ sources, unknown, tools = {}, ...rest }: WorldDescription): DeclaredWorld {
  const kept = <T extends object>(at: string, facts: T, isWorthIt: (key: string) => boolean): T =>
    Object.fromEntries(
      Object.entries(facts).filter(([key]) => sources[child(at, key)] === "declared" || isWorthIt(key)),
    ) as T;
  const shortened = Object.entries(tools).map(([name, { parameters = {}, ...facts }]) => {
    const own = Object.entries(parameters).map(([path, parameter]) => {
      const at = parentOf(factOf(name, "kind", path));
      const isWorthIt = (key: string): boolean =>
        editable.test(key) || unknown.includes(child(at, key)) || (key === "field" && parameter.op !== undefined);
      return [path, kept(at, parameter, isWorthIt)] as const;
    });
    const told = own.filter(([, parameter]) => Object.keys(parameter).length > 0);
    const ofTool = kept(child("/tools", name), { ...facts, result: undefined }, (key) => editable.test(key));
    return [
      name,
      withoutUndefined({ ...ofTool, parameters: told.length > 0 ? Object.fromEntries(told) : undefined }),
    ] as const;
  });
  const { rules, ...top } = kept("", rest, (key) => key === "records" || key === "now");
  return withoutUndefined({ ...top, tools: Object.fromEntries(shortened), rules });
}

/** As a file to edit, with a row or a parameter on each line. */
export function worldFileText(world: WorldDescription): string {
  const document = new Document(forEditing(world), { aliasDuplicateObjects: false });
  document.commentBefore =
    ' What miscall believes about your tools. Correct it, and name it in your suite with "world".\n Whatever you delete is guessed again. docs/world.md explains each key.';
  visit(document, (_, node, path) => {
    const depth = path.filter((outer) => isMap(outer) || isSeq(outer)).length;
    const isPlainList = isSeq(node) && !node.items.some(isMap);
    if ((isMap(node) || isSeq(node)) && (depth > 3 || isPlainList)) node.flow = true;
  });
  return document.toString({ lineWidth: 0 });
}
