import { createScanner } from "jsonc-parser";
import { InputError, messageOf } from "../base/input-error.js";
import { parseJson } from "../base/json.js";

/** Hides what the user's patterns match. */
export type Mask = (text: string) => string;

const presets = new Map([
  ["email", String.raw`[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+`],
  ["phone", String.raw`\+\d[\d ().-]{6,18}\d|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b`],
]);

function patternOfMask(written: string): RegExp {
  try {
    return new RegExp(presets.get(written) ?? written, "g");
  } catch (error) {
    throw new InputError(`--mask takes "email", "phone" or a regular expression. ${messageOf(error)}.`);
  }
}

/**
 * Text of the same form that says only which value this is: `dana@shop.io` becomes `bxxx@xxxx.xx`. A saved case then
 * still keeps its schema's formats, and an ID in a result is still the one in the call.
 */
function standInFor(value: string, number: number): string {
  let left = number;
  return value.replace(/[\p{L}\p{N}]/gu, (character) => {
    const alphabet = /\p{N}/u.test(character) ? "123456789" : "xbcdfghjklmnpqrstvwz";
    const replacement = alphabet.charAt(left % alphabet.length);
    left = Math.floor(left / alphabet.length);
    return character === character.toLowerCase() ? replacement : replacement.toUpperCase();
  });
}

export function maskOf(written: string[]): Mask {
  if (written.length === 0) return (text) => text;
  const patterns = written.map(patternOfMask);
  const numbers = new Map<string, number>();
  function replaced(value: string): string {
    if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
    return standInFor(value, numbers.get(value) ?? 0);
  }
  // One pass, so that no pattern meets the stand-in of another.
  function plain(text: string): string {
    const spans = patterns
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .sort((a, b) => a.index - b.index || b[0].length - a[0].length);
    let [masked, done] = ["", 0];
    for (const { index, 0: match } of spans) {
      const start = Math.max(index, done);
      if (index + match.length <= start) continue;
      masked += text.slice(done, start) + replaced(text.slice(start, index + match.length));
      done = index + match.length;
    }
    return masked + text.slice(done);
  }
  /** In JSON, an escape may hide a match, or be spoilt by one. So each string is masked as the text that it stands for. */
  function mask(text: string): string {
    if (!text.includes("\\") || parseJson(text) === undefined) return plain(text);
    const pieces: string[] = [];
    const scanner = createScanner(text);
    while (scanner.getPosition() < text.length) {
      scanner.scan();
      const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
      pieces.push(token.startsWith('"') ? JSON.stringify(mask(scanner.getTokenValue())) : plain(token));
    }
    return pieces.join("");
  }
  return mask;
}

/** A text that was cut short may end a value midway, where no pattern knows it. */
export function withoutCutWords(text: string): string {
  return text.replace(/[^\s"]{0,80}…/g, "…");
}
