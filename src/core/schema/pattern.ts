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
  let pattern = compiled.get(written);
  if (!pattern) compiled.set(written, (pattern = bounded(compile(written))));
  return pattern;
}

const spellings: Record<string, string> = {
  ...{ "\\A": "^", "\\Z": "$", "\\z": "$", "(?P<": "(?<", "{,": "{0," },
  ...{ "[:alpha:]": "A-Za-z", "[:alnum:]": "A-Za-z0-9", "[:digit:]": "0-9", "[:xdigit:]": "0-9A-Fa-f" },
  ...{ "[:lower:]": "a-z", "[:upper:]": "A-Z", "[:word:]": "\\w", "[:space:]": "\\s", "[:blank:]": " \\t" },
  ...{ "[:punct:]": "!-/:-@\\[-`{-~", "[:graph:]": "!-~", "[:print:]": " -~" },
  ...{ "[:ascii:]": "\\x00-\\x7f", "[:cntrl:]": "\\x00-\\x1f\\x7f" },
};

/** ECMAScript would take most of these without complaint, and mean something else by them. */
function inEcmaScript(token: string): string {
  return /^\\p\w$/i.test(token) ? `${token.slice(0, 2)}{${token.slice(2)}}` : (spellings[token] ?? token);
}

function compile(written: string): RegExp {
  const [, flags = "", rest = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(written) ?? [];
  const source = rest.replace(/\\[pP][A-Z]|\\.|\(\?P<|\{,(?=\d+\})|\[:[a-z]+:\]/gs, inEcmaScript);
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    // Without `u`, `\p{L}` would be taken for plain text, so there the needless escapes that `u` refuses must go.
    const spelledOut = (escape: string): string => `\\x${escape.charCodeAt(1).toString(16)}`;
    if (!/\\p\{/i.test(source)) return new RegExp(source, flags);
    return new RegExp(source.replace(/\\[ -/:-@[-`{-~]/g, spelledOut), `${flags}u`);
  }
}

const match = new Script("regExp.test(text)");
let sandbox: Context | undefined;

/**
 * A pattern that cannot hang. A time limit costs a thread per match, so it is spent only where the match could be
 * slow: without a repeated group or a backreference, the work is at most the length to the power of the quantifiers.
 */
export function bounded(regExp: RegExp): Pattern {
  const skeleton = regExp.source.replace(/\\[1-9k]/g, ")*").replace(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?/gs, "x");
  const degree = /\)[*+{]/.test(skeleton) ? Infinity : 1 + (skeleton.match(/[*+]|\{\d*,/g)?.length ?? 0);
  const choices = 2 ** (skeleton.match(/[?|]/g)?.length ?? 0);
  const known = new Map<string, boolean | undefined>();

  function timed(text: string): boolean | undefined {
    try {
      sandbox = Object.assign(sandbox ?? createContext(), { regExp, text });
      return match.runInContext(sandbox, { timeout: limits.patternMs }) as boolean;
    } catch {
      return undefined;
    }
  }

  return {
    regExp,
    toString: () => String(regExp),
    test(text) {
      if (choices * (text.length + 2) ** degree < 1e7) return regExp.test(text);
      if (known.size > 2000) known.clear();
      const matches = known.has(text) ? known.get(text) : timed(text);
      if (text.length < 1000) known.set(text, matches);
      if (matches !== undefined) return matches;
      throw new Undecidable(`the pattern ${regExp.source.slice(0, 80)} ran for more than ${limits.patternMs} ms`);
    },
  };
}
