import { parseJson, type Json } from "../../base/json.js";
import { isMoment } from "../../base/moments.js";
import { writtenResultIn, type Results } from "../../domain/case.js";
import type { DeclaredWorld } from "../../domain/world.js";
import type { Tool } from "../../schema/tools.js";
import { statusOf } from "../result-status.js";
import { demandsToBeFirst } from "./prerequisite.js";
import { phraseFromName, requestPhrasesOf } from "./request-phrase.js";

// The first draft of a world, from names and descriptions. It is the only code on the way to a verdict that reads English.
// It gives a fact only where it is sure of it.

/** What all parts of a draft go by. */
export interface Draft {
  tools: Tool[];
  declared: DeclaredWorld;
  system: string;
  now?: string;
  /** What the suite's `results` gives a tool, where that is JSON and no error. */
  writtenResultOf(tool: Tool): Json | undefined;
  phraseOf(tool: Tool): string;
  /** The tools that say of themselves that they come before any other. */
  openers: string[];
  /** The tools that the suite gives as the source of an ID. */
  sources: Set<string>;
}

/** Words that a model writes where it has no value. */
export const usualPlaceholders = ["none", "n/a", "unknown", "string", "placeholder", "todo", "tbd"];

/** "It is 2026-12-29, 09:00." */
function nowIn(system: string): string | undefined {
  const stated =
    /\b(?:it is|today is|(?:current|today's) (?:date|time)(?: and time)?(?: is|:)) (?:\w+day,? )?(\d{4}-\d\d-\d\d)(?:[T, ]+(\d\d:\d\d))?/i;
  const [, day, clock = "09:00"] = stated.exec(system) ?? [];
  return isMoment(day) ? `${day}T${clock}:00Z` : undefined;
}

export function startDraft(tools: Tool[], declared: DeclaredWorld, system: string, results?: Results): Draft {
  const phrases = requestPhrasesOf(tools);
  return {
    tools,
    declared,
    system,
    now: declared.now ?? nowIn(system),
    writtenResultOf({ name }) {
      const text = writtenResultIn(results, name);
      return text !== undefined && statusOf(text) === "succeeded" ? parseJson(text) : undefined;
    },
    phraseOf: ({ name }) => phrases.get(name) ?? phraseFromName(name),
    sources: new Set(
      Object.values(declared.tools ?? {}).flatMap(({ parameters = {} }) =>
        Object.values(parameters).flatMap(({ from = [] }) => from),
      ),
    ),
    openers: tools.filter(demandsToBeFirst).map(({ name }) => name),
  };
}
