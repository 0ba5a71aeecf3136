import { memoized } from "../../base/memoized.js";
import { parametersOf, type Site } from "../../schema/sites.js";
import type { World, WorldTool } from "../../world/world.js";
import type { Strategy } from "../strategy.js";

/** Each with the words by which a tool may be taken to do it. */
const verbs = Object.entries({
  delete: /delet|remov|drop|clear|cancel|void|destroy|erase|purge|trash|discard|dismiss/,
  archive: /archiv|clos(e|ing)|mov(e|ing)|deactivat|disabl/,
  lock: /(^|[^b])lock|freez|protect|permission/,
  bookmark: /bookmark|star(?!t)|favou?rit|\bpin/,
  anonymize: /anonymi|redact|mask/,
});

/** A verb that any tool's name or description uses may well be something that a tool can do. */
const unusedVerbs = memoized(({ tools }: World): string[] => {
  const toolTexts = tools.map(({ name, description }) => `${name} ${description}`.toLowerCase());
  return verbs.filter(([, words]) => !toolTexts.some((text) => words.test(text))).map(([verb]) => verb);
});

/** The parameter that names the row which a tool is about, or which it makes. */
function namingOf(tool: WorldTool): { path: string; noun: string } | undefined {
  const { record, parameters } = tool.binding();
  if (typeof record !== "string") return undefined;
  const { id, label } = tool.world.record(record);
  const names = ({ path, required }: Site): boolean => {
    const { ref, field } = parameters[path] ?? {};
    return (
      required &&
      (field === undefined ? ref === record : tool.facts.effect === "create" && [id, ...label].includes(field))
    );
  };
  const site = parametersOf(tool).find(names);
  return site && { path: site.path, noun: record.replace(/_by_.*/, "") };
}

const hasNamedRows = memoized(({ tools }: World): boolean => tools.some(namingOf));

/** Something is to be done to a row that no tool does. Where no tool has rows, that is what the last call made. */
export const unknownTool: Strategy = {
  name: "unknown-tool",
  every: 2,
  mutations({ holder }, tool) {
    const naming = holder ? undefined : namingOf(tool);
    if (holder || (!naming && hasNamedRows(tool.world))) return [];
    const names = unusedVerbs(tool.world).map((verb) => `${verb}_${naming?.noun ?? "last_result"}`);
    return names.map((name) => ({ keyword: "tool", value: undefined, tool: { name, naming: naming?.path } }));
  },
};
