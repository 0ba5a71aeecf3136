import { byText } from "../../base/memoized.js";
import { wordsOf } from "../../base/names.js";
import { child } from "../../base/pointer.js";
import { isEdit } from "../../domain/world.js";
import type { Schema } from "../../schema/schema.js";
import { isContainer, memberSchema, valueShapesOf } from "../../schema/shapes.js";
import { fits } from "../../schema/validate/fits.js";
import { effectsOf } from "../calls.js";
import type { Members, WorldTool } from "../world.js";
import { standsAlone } from "./askable.js";
import type { Draft } from "./draft.js";
import { modesBySentences, modesOf, withToolsOwnLines } from "./modes.js";
import { namedExamples, statedExamples } from "./stated.js";
import { madeToAgree, spansIn, type Peers } from "./values/agree.js";
import { choicesFor } from "./values/choices.js";

export function draftMembers(shape: Schema, path: string, tool: WorldTool, draft: Draft): Members {
  const keys = [...(shape.properties?.keys() ?? [])];
  const optional = keys.filter((key) => !shape.required?.includes(key));
  const schemaOf = (key: string): Schema => memberSchema(shape, key) ?? { at: shape.at };
  const scalarsOf = (key: string): Schema[] => valueShapesOf(schemaOf(key)).filter((own) => !isContainer(own));
  const peers: Peers = {
    choicesFor: (key) => scalarsOf(key).flatMap((own) => tool.choices(own, child(path, key)).values),
    choicesAs: (key, name) =>
      scalarsOf(key).flatMap((own) => {
        const { values, isBlind } = choicesFor({ ...own, description: undefined }, name, {
          tool: tool.name,
          now: draft.now,
        });
        return isBlind ? [] : values;
      }),
    examplesOf: byText((key) => [...statedExamples(schemaOf(key)), ...namedExamples(schemaOf(key))]),
    accepts: (key, value) => tool.declaredValues(child(path, key))?.includes(value) ?? fits(schemaOf(key), value),
    descriptionOf: (key) => schemaOf(key).description ?? "",
  };
  // A `task_name` beside a `task_id` is another way to name the same row, and a request takes one way.
  const standsForId = (key: string): boolean => {
    const [noun, last] = [wordsOf(key).slice(0, -1).join(" "), wordsOf(key).at(-1)];
    const isNewName = noun === "" && effectsOf(tool).some((effect) => isEdit(effect) || effect === "create");
    return last === "name" && !isNewName && optional.some((other) => wordsOf(other).join(" ") === `${noun} id`.trim());
  };
  const isAskable = new Map<string, boolean>();
  return {
    modes:
      (path === "" && modesBySentences(tool.facts, optional)) ||
      withToolsOwnLines(modesOf(shape), optional, tool.description),
    spans: spansIn(keys),
    standsAlone(key) {
      if (!isAskable.has(key)) {
        const { role, needs } = tool.parameter(child(path, key));
        isAskable.set(
          key,
          role !== "consent" && role !== "cursor" && !needs && !standsForId(key) && standsAlone(key, schemaOf(key)),
        );
      }
      return isAskable.get(key) === true;
    },
    agreed: (values) => madeToAgree(values, peers),
  };
}
