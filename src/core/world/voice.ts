import type { Lines } from "../domain/lines.js";
import type { DeclaredWorld, ToolFacts } from "../domain/world.js";
import { shippedLines } from "./stock/lines.js";

/** How the users of a world speak. Only a world in which some tool has `says` has a voice. */
export interface Voice {
  language: string;
  /** For dates, sums and lists. */
  locale: string;
  /** Only then may miscall add words of its own, such as a parameter's name. */
  isEnglish: boolean;
  lines: Lines;
}

export const languageOfLocale = (locale = "en"): string => locale.replace(/[-_].*/, "");

/** A world whose language has no shipped lines is refused on loading, unless it gives them all. */
export function voiceOf({ tools = {}, locale, lines }: DeclaredWorld): Voice | undefined {
  if (!Object.values(tools).some(({ says }) => says)) return undefined;
  const language = languageOfLocale(locale);
  return {
    language,
    locale: locale?.replaceAll("_", "-") ?? "en-GB",
    isEnglish: language === "en",
    lines: { ...shippedLines[language], ...lines } as Lines,
  };
}

/** Values go in at once, so that braces in one stay as they are. */
export function withSlots(line: string, values: Record<string, string>): string {
  return line.replace(/\{(\w+)\}/g, (slot, name: string) => (Object.hasOwn(values, name) ? `${values[name]}` : slot));
}

/** A world with no voice speaks English. */
export const linesIn = ({ voice }: { voice?: Voice }): Lines => voice?.lines ?? (shippedLines.en as Lines);

/** All the sentences of a tool, whatever they ask it to do. */
export const sentencesOfTool = ({ says = [] }: Pick<ToolFacts, "says">): string[] => Object.values(says).flat();
