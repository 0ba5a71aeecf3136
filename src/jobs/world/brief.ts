import { groupBy } from "../../core/base/group-by.js";
import { isObject, type JsonObject } from "../../core/base/json.js";
import { member, without } from "../../core/base/pointer.js";
import { definitionOf } from "../../core/domain/tool.js";
import { fenced } from "../../core/generate/appendices.js";
import type { Tool } from "../../core/schema/tools.js";
import { worldText } from "../../core/world/text.js";
import { toolNamed, type World } from "../../core/world/world.js";
import { readText } from "../../io/suite/document.js";
import { shippedFile } from "../../io/suite/shipped-file.js";
import type { WorldSetting } from "./setting.js";
import { faultInWords, type WorldFault } from "./sift.js";

// What an author is told. The instructions are in prompts/world.md.

/** One request holds at most so many tools, and so many characters of them. */
const mostInPart = { tools: 24, characters: 60_000 };

const textOfTool = (tool: Tool): string => JSON.stringify(definitionOf(tool));

/** A large catalog goes in parts. Tools that are about one record stay together, as far as they can. */
export function partsOfCatalog(world: World, tools: Tool[]): Tool[][] {
  const byRecord = groupBy(tools, ({ name }) => JSON.stringify(toolNamed(world, name).binding().record ?? ""));
  const parts: Tool[][] = [];
  let characters = 0;
  for (const tool of tools.length > mostInPart.tools ? byRecord.flat() : tools) {
    const [last, { length }] = [parts.at(-1), textOfTool(tool)];
    const fits = last && last.length < mostInPart.tools && characters + length <= mostInPart.characters;
    if (fits) last.push(tool);
    else parts.push([tool]);
    characters = (fits ? characters : 0) + length;
  }
  return parts;
}

/** Of a world, what bears on some tools. The shapes of results are long, and need no second thought. */
function knownAbout({ tools, ...rest }: JsonObject, part: Tool[]): JsonObject {
  const own = part.flatMap(({ name }) => {
    const facts = member(tools, name);
    return isObject(facts) ? [[name, without(facts, "/result")] as const] : [];
  });
  return own.length > 0 ? { ...rest, tools: Object.fromEntries(own) } : rest;
}

/** `known` is what logs, the user and the earlier parts have said. */
export function briefFor(part: Tool[], { tools, system }: WorldSetting, known: JsonObject): string {
  const others = tools.filter((tool) => !part.includes(tool)).map(({ name }) => name);
  const sofar = knownAbout(known, part);
  const sections: [title: string, text: string | false][] = [
    ["The system prompt", system === undefined ? "There is none, so write no rules." : fenced(system)],
    ["The tools to describe", fenced(part.map(textOfTool).join("\n"))],
    ["Other tools, which are described apart", others.length > 0 && others.join(", ")],
    ["What is known already", Object.keys(sofar).length > 0 && fenced(worldText(sofar).trim())],
  ];
  const material = sections.flatMap(([title, text]) => (text === false ? [] : [`## ${title}\n\n${text}\n`]));
  return [readText(shippedFile("prompts/world.md")), ...material].join("\n");
}

export function feedbackOn(faults: WorldFault[]): string {
  const lines = faults.slice(0, 40).map((fault) => `- ${faultInWords(fault)}`);
  return [
    "miscall has checked your draft, and found this:",
    ...lines,
    "Answer with your whole draft again, mended. Leave out what cannot be mended, but keep each rule that is true.",
  ].join("\n");
}
