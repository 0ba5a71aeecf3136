import { createContext, Script, type Context } from "node:vm";
import { limits } from "../base/limits.js";

/** The judge ran into a limit. The call is then neither valid nor invalid. */
export class Undecidable extends Error {}

export interface Pattern {
  regExp: RegExp;
  test(text: string): boolean;
  toString(): string;
}

const compiled = new Map<string, Pattern>();

/** Reads ECMAScript patterns with or without the `u` flag, and the spellings of Python, Go and PCRE. Throws on any other. */
export function patternOf(written: string): Pattern {
  const known = compiled.get(written);
  if (known) return known;
  const pattern = bounded(compile(written));
  compiled.set(written, pattern);
  return pattern;
}

const spellings: Record<string, string> = {
  "\\A": "^",
  "\\Z": "$",
  "\\z": "$",
  "(?P<": "(?<",
  "{,": "{0,",
  "[:alpha:]": "A-Za-z",
  "[:alnum:]": "A-Za-z0-9",
  "[:digit:]": "0-9",
  "[:xdigit:]": "0-9A-Fa-f",
  "[:lower:]": "a-z",
  "[:upper:]": "A-Z",
  "[:word:]": "\\w",
  "[:space:]": "\\s",
  "[:blank:]": " \\t",
  "[:punct:]": "!-/:-@\\[-`{-~",
  "[:graph:]": "!-~",
  "[:print:]": " -~",
  "[:ascii:]": "\\x00-\\x7f",
  "[:cntrl:]": "\\x00-\\x1f\\x7f",
};

/** It matches every escape, so that the `\A` in `\\A` is not taken for one. */
const tokenToRespell = /\\[pP][A-Z]|\\.|\(\?P<|\{,(?=\d+\})|\[:[a-z]+:\]/gs;
const leadingFlags = /^\(\?([ims]+)\)/;
const escapedPunctuation = /\\[ -/:-@[-`{-~]/g;

/** ECMAScript would take most of these without complaint, and mean something else by them. */
function inEcmaScript(token: string): string {
  const isPropertyWithoutBraces = /^\\p\w$/i.test(token);
  if (isPropertyWithoutBraces) return `${token.slice(0, 2)}{${token.slice(2)}}`;
  return spellings[token] ?? token;
}

function compile(written: string): RegExp {
  const flags = leadingFlags.exec(written)?.[1] ?? "";
  const source = written.replace(leadingFlags, "").replace(tokenToRespell, inEcmaScript);
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    if (!/\\p\{/i.test(source)) return new RegExp(source, flags);
    // Without `u`, `\p{L}` would be taken for plain text. So `u` stays, and the needless escapes that it refuses go.
    const inHex = (escape: string): string => `\\x${escape.charCodeAt(1).toString(16)}`;
    return new RegExp(source.replace(escapedPunctuation, inHex), `${flags}u`);
  }
}

const match = new Script("regExp.test(text)");
let sandbox: Context | undefined;

/** `undefined` where the time ran out. */
function testWithTimeLimit(regExp: RegExp, text: string): boolean | undefined {
  try {
    sandbox ??= createContext();
    Object.assign(sandbox, { regExp, text });
    return match.runInContext(sandbox, { timeout: limits.patternMs }) as boolean;
  } catch {
    return undefined;
  }
}

/**
 * A match takes at most about `choices * length ** degree` steps. The degree grows with the number of quantifiers,
 * and has no bound where there is a repeated group or a backreference.
 */
function worstCaseOf({ source }: RegExp): { choices: number; degree: number } {
  const backreference = /\\[1-9k]/g;
  // The signs in an escape, in a character class and in `(?` are no quantifiers.
  const notOperators = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?/gs;
  const skeleton = source.replace(backreference, ")*").replace(notOperators, "x");
  const hasRepeatedGroup = /\)[*+{]/.test(skeleton);
  const quantifiers = skeleton.match(/[*+]|\{\d*,/g)?.length ?? 0;
  const alternatives = skeleton.match(/[?|]/g)?.length ?? 0;
  return { choices: 2 ** alternatives, degree: hasRepeatedGroup ? Infinity : 1 + quantifiers };
}

/** A pattern that cannot hang. A time limit costs a thread per match, so it is spent only where the match could be slow. */
export function bounded(regExp: RegExp): Pattern {
  const { choices, degree } = worstCaseOf(regExp);
  const known = new Map<string, boolean | undefined>();
  return {
    regExp,
    toString: () => String(regExp),
    test(text) {
      const mostSteps = choices * (text.length + 2) ** degree;
      if (mostSteps < 1e7) return regExp.test(text);
      if (known.size > 2000) known.clear();
      const matches = known.has(text) ? known.get(text) : testWithTimeLimit(regExp, text);
      if (text.length < 1000) known.set(text, matches);
      if (matches !== undefined) return matches;
      throw new Undecidable(`the pattern ${regExp.source.slice(0, 80)} ran for more than ${limits.patternMs} ms`);
    },
  };
}
