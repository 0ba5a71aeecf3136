import { suggestion } from "../../../core/base/nearest.js";
import { child } from "../../../core/base/pointer.js";
import { lineNames, slotsOfLines } from "../../../core/domain/lines.js";
import { placeholdersIn } from "../../../core/generate/wording.js";
import { sentencesOfTool } from "../../../core/world/voice.js";
import type { World, WorldTool } from "../../../core/world/world.js";

// What a world's users say, held against the world.

function lineMistakes({ declared: { lines = {} }, user }: World): [mistake: string, ...keys: string[]][] {
  return lineNames.flatMap((name): [string, ...string[]][] => {
    const slots: string[] = [...slotsOfLines[name], ...(name === "identity" ? (user?.knows ?? []) : [])];
    const used = placeholdersIn(lines[name] ?? "");
    const stray = used.find((slot) => !slots.includes(slot));
    if (stray !== undefined) return [[`this line has no slot {${stray}}. ${suggestion(stray, slots)}`, "lines", name]];
    const lacking = name === "identity" && used.length > 0 ? undefined : slots.find((slot) => !used.includes(slot));
    return lines[name] !== undefined && lacking !== undefined
      ? [[`this line needs the slot {${lacking}}.`, "lines", name]]
      : [];
  });
}

/** miscall's own texts are English, so in another language a slot for a text needs the world's. */
function slotWithoutValues(tool: WorldTool): string | undefined {
  return sentencesOfTool(tool.facts)
    .flatMap(placeholdersIn)
    .find((slot) => {
      const path = child("", slot);
      const isOfRows =
        tool.binding().parameters[path]?.field !== undefined &&
        tool.world.record(`${tool.binding().record as string}`).samples.length > 0;
      return tool.parameter(path).kind === "text" && !tool.declaredValues(path) && !isOfRows;
    });
}

/** Each with the keys of its place in the written world. */
export function voiceMistakes(world: World): [mistake: string, ...keys: string[]][] {
  const { voice, tools } = world;
  if (!voice || voice.isEnglish) return lineMistakes(world);
  const lacking = lineNames.filter((name) => !Object.hasOwn(voice.lines, name));
  if (lacking.length > 0)
    return [[`miscall has no lines in this language. Give "lines" these: ${lacking.join(", ")}.`, "locale"]];
  const ofSlots = tools.flatMap((tool): [string, ...string[]][] => {
    const slot = slotWithoutValues(tool);
    return slot === undefined
      ? []
      : [
          [
            `give /${slot} "values" in the world's language, since miscall's own texts are English.`,
            "tools",
            tool.name,
            "says",
          ],
        ];
  });
  return [...lineMistakes(world), ...ofSlots];
}
