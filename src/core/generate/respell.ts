import { wordsOf } from "../base/names.js";
import { asPattern } from "../base/text.js";

/** No sentence holds `refund_order` or `refundOrder` by chance, as it may `search`. */
export const isIdentifier = (name: string): boolean => wordsOf(name).length > 1 && !/\s/.test(name);

/** The text with each whole name replaced, all at once. A name after a dot is a field of something else, and stays. */
export function withNamesReplaced(text: string, newNames: Map<string, string>): string {
  if (newNames.size === 0) return text;
  const names = [...newNames.keys()].sort((a, b) => b.length - a.length).map(asPattern);
  const whole = new RegExp(`(?<!\\w\\.?)(?:${names.join("|")})(?!\\w)`, "g");
  return text.replace(whole, (name) => newNames.get(name) ?? name);
}
