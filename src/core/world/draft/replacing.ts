import { isIdName, wordsOf } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { isTextToReplace } from "./meaning.js";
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

/** The new text of an edit "replaces" something too, and is no whole. */
const replacesWhatWasThere =
  /\b(replac|overwrit)\w+ (the |any |all )?(existing|current|previous|stored|whole|entire)\b|\b(is|are|be|gets?) (\w+ly )?(replaced|overwritten)\b/i;

/** The whole content of a file or a page. */
export function replacesContent(site: Named, tool: Tool): boolean {
  const isContent = site.required && mainType(site.shape) === "string" && /^(file_?)?contents?$/i.test(site.name);
  return (
    isContent &&
    /^(write|update|put|replace|save)$/.test(verbOf(tool.name) ?? "") &&
    !/append/i.test(tool.description ?? "")
  );
}

/** Such a content, or any text of which a description says so. */
export function replacesText(site: Named, tool: Tool): boolean {
  if (mainType(site.shape) !== "string" || allowedValues(site.shape) || isIdName(site.name)) return false;
  if (replacesContent(site, tool)) return true;
  const namesIt = (text: string): boolean => nounsIn(text).includes(nounsIn(site.name).at(-1) ?? "");
  const stated = [
    ...says(site.shape.description, replacesWhatWasThere),
    ...says(tool.description, replacesWhatWasThere).filter(namesIt),
  ];
  return stated.length > 0 && updates(tool) && !isTextToReplace(site.name) && !replacesRecord(tool);
}

/** `add_label` adds to the `labels` that `update_issue` replaces, and `append_to_page` to the text of a page. */
export function toolsThatAddTo(name: string, tool: Tool, tools: Tool[]): string[] {
  const addsTo = (other: Tool): boolean => {
    const [words, nouns] = [wordsOf(other.name), nounsIn(other.name)];
    const isNamed = (noun = ""): boolean => nouns.includes(noun);
    if (words.includes("append") && isNamed(nounsIn(tool.name).at(-1))) return true;
    return (words.includes("add") || words.includes("append")) && isNamed(nounsIn(name).at(-1));
  };
  return tools.filter((other) => other.name !== tool.name && addsTo(other)).map((other) => other.name);
}
