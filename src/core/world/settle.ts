import { keysOf } from "../base/pointer.js";

/** How a user settles a fact that is unknown. */
export interface Settlement {
  text: string;
  /** The line for the suite, with one of the possible answers. */
  paste: string;
}

/** For each fact: the question, and a likely answer. */
const questions: Record<string, [question: string, answer: string]> = {
  effect: ["Say what it does: read if it changes nothing, and else create, update, delete or act.", "read"],
  general: ["Say whether it may be used for jobs that no tool is named for.", "true"],
  kind: ["Say what it holds: text if a model may write its own, and value or id if it must not.", "text"],
  values: ["Give some values that a user would ask for.", "[VALUE]"],
  exact: ["Say so, if a model may put this text in its own words.", "false"],
  defaults: ["Say which value means the same as none, or give an empty list.", "[VALUE]"],
  fallbacks: ["Say which values a model may take where the user gives none.", "[VALUE]"],
};

const asKey = (key: string): string => (/^[\w/.-]+$/.test(key) ? key : JSON.stringify(key));

/** `pointer` is that of the fact, in the world. */
export function settlementOf(pointer: string): Settlement {
  if (pointer === "/rules")
    return {
      text: "The system prompt may be why. Give the world its user and its rules, or say that it has no policy.",
      paste: "rules: []",
    };
  const keys = keysOf(pointer);
  const [, tool, , path] = keys;
  const [question, answer] = questions[keys.at(-1) ?? ""] ?? ["Declare it.", "VALUE"];
  const nested = keys.reduceRight((inner, key) => `{ ${asKey(key)}: ${inner} }`, answer);
  return { text: `${tool}${path === undefined ? "" : ` ${path}`}: ${question}`, paste: `world: ${nested}` };
}
