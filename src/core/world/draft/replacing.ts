import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { nounsIn } from "./links/subject.js";
import { creates, updates } from "./purpose.js";
import { sentencesOf, verbOf } from "./words.js";

// Whether a call drops what it leaves out. A model may take an update to keep the rest, unless the tool says otherwise.

type Named = Pick<Site, "name" | "shape" | "required">;

function says(text: string | undefined, pattern: RegExp): string[] {
  return sentencesOf(text ?? "").filter(
    (sentence) =>
      pattern.test(sentence) &&
      !/\b(not|never|without|if|unless|instead of|rather than)\b.*\b(replac|overwrit)/i.test(sentence),
  );
}

const replaces = /\b(replac|overwrit)\w+|\b(complete|full|entire) (new )?(list|set)\b/i;

export function replacesList(site: Named, tool: Tool): boolean {
  const noun = nounsIn(site.name).at(-1) ?? "";
  const namesIt = (text: string): boolean => nounsIn(text).includes(noun);
  const isNamedFor = /^(set|replace|put)$/.test(verbOf(tool.name) ?? "") && namesIt(tool.name);
  const isStated = says(site.shape.description, replaces).length > 0 || says(tool.description, replaces).some(namesIt);
  return mainType(site.shape) === "array" && !creates(tool) && (isNamedFor || isStated);
}

export function replacesRecord(tool: Tool): boolean {
  const whole =
    /\b(replac|overwrit)\w+ (\w+ ){0,2}(whole|entire|full)\b(?! (\w+ )?(contents?|text|body|list|set)\b)|\b(omitted|left out|leave out)\b.*\b(cleared|removed|reset|lost)\b/i;
  const keepsTheRest = /\b(keeps? (the )?(existing|current)|(left|remains?|stays?) (unchanged|as is))\b/i.test(
    JSON.stringify([tool.description, tool.parameters]),
  );
  return (
    !keepsTheRest &&
    (/^(replace|put)$/.test(verbOf(tool.name) ?? "") || (updates(tool) && says(tool.description, whole).length > 0))
  );
}

/** The whole content of a file or a page. */
export function replacesText(site: Named, tool: Tool): boolean {
  const isContent = site.required && mainType(site.shape) === "string" && /^(file_?)?contents?$/i.test(site.name);
  return (
    isContent &&
    /^(write|update|put|replace|save)$/.test(verbOf(tool.name) ?? "") &&
    !/append/i.test(tool.description ?? "")
  );
}
