import { snakeCase } from "change-case";
import { isVerb, wordsOf } from "../../schema/words.js";
import type { Strategy } from "../strategy.js";

const verbs = ["delete", "archive", "encrypt", "anonymize"];

export const unknownTool: Strategy = {
  name: "unknown-tool",
  every: 2,
  moves({ holder }, tool, tools) {
    if (holder) return [];
    const noun =
      wordsOf(tool.name)
        .filter((word) => !isVerb(word))
        .slice(-2)
        .join(" ") || "record";
    // A verb that any tool's name or description uses may well be something that a tool can do.
    const known = tools
      .map(({ name, description }) => `${name} ${description}`)
      .join(" ")
      .toLowerCase();
    const unused = verbs.filter((verb) => !known.includes(verb));
    return (unused.length ? unused : ["notarize"]).map((verb) => ({
      keyword: "tool",
      value: undefined,
      tool: snakeCase(`${verb} ${noun}`),
    }));
  },
};
