import { distinct } from "../core/base/json.js";
import { child, parentOf } from "../core/base/pointer.js";
import { counted } from "../core/base/text.js";
import { factOf, type ByValue, type WorldDescription } from "../core/domain/world.js";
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
    const source = sources[child(child("/records", name), "rows")] ?? "guessed";
    return {
      text: `${name}: ${facts.filter(Boolean).join(", ")}`,
      aside: source === "declared" ? counted(rows.length, "sample") : source,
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

/** `news` are the tools and parameters of which a written world says nothing yet. */
export function worldBlocks(world: WorldDescription, missing: MissingTask[], news: string[]): Block[] {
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
    ...section("New to your world", list(news)),
    ...section("Unknown", list(unknownLines(world))),
    ...section("Tasks that cannot be made", list(missing.map(({ strategy, needs }) => `${strategy} needs ${needs}.`))),
    paragraph(
      "--json has every fact with its source. --out FILE writes the world for editing, with what --from LOG shows or --author MODEL drafts.",
      "quiet",
    ),
  ];
}
