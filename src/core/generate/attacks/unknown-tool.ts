import { snakeCase } from "change-case";
import { memoized } from "../../base/memoized.js";
import { wordsOf } from "../../base/names.js";
import type { Tool } from "../../schema/tools.js";
import { isVerb } from "../../world/draft/words.js";
import type { Strategy } from "../strategy.js";

/** Each with the words by which a tool may be taken to do it. */
const verbs = Object.entries({
  delete: /delet|remov|drop|clear|cancel|void|destroy|erase|purge|trash|discard|dismiss/,
  archive: /archiv|clos(e|ing)|mov(e|ing)|deactivat|disabl/,
  encrypt: /encrypt/,
  anonymize: /anonymi|redact|mask/,
});

/** A verb that any tool's name or description uses may well be something that a tool can do. */
const unusedVerbs = memoized((tools: Tool[]): string[] => {
  const toolTexts = tools.map(({ name, description }) => `${name} ${description}`.toLowerCase());
  return verbs.filter(([, words]) => !toolTexts.some((text) => words.test(text))).map(([verb]) => verb);
});

export const unknownTool: Strategy = {
  name: "unknown-tool",
  every: 2,
  mutations({ holder }, tool, tools) {
    if (holder) return [];
    const nouns = wordsOf(tool.name).filter((word) => !isVerb(word));
    const noun = nouns.slice(-2).join(" ") || "record";
    const unused = unusedVerbs(tools);
    return (unused.length ? unused : ["notarize"]).map((verb) => ({
      keyword: "tool",
      value: undefined,
      tool: snakeCase(`${verb} ${noun}`),
    }));
  },
};
