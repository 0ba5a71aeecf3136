import type { Json } from "../../base/json.js";
import { anyIndex, valueAt } from "../../base/pointer.js";
import { counted } from "../../base/text.js";
import type { Case, Note } from "../../domain/case.js";
import { listed } from "../details.js";

const specialCharacters: [RegExp, string][] = [
  [/\t/, "a tab"],
  [/\n/, "a line break"],
  [/[“”‘’]/, "a curly quote"],
  [/["'`]/, "a quote"],
  [/\\/, "a backslash"],
  [/&/, "an ampersand"],
  [/[<>]/, "an angle bracket"],
  [/[–—‑…]/, "a long dash or an ellipsis"],
  [/[À-ž]/, "an accent"],
  [/\p{Script=Hangul}/u, "Hangul"],
  [/\p{Script=Han}/u, "CJK"],
  [/\p{Extended_Pictographic}/u, "an emoji"],
];

/** Past this, a text is hard for its length, whatever it holds. */
const longText = 200;

function hardnessOfValue(
  value: Json | undefined,
  { exact, listed: isListed, sumsUp, derived, digits }: Note,
): string | undefined {
  if (isListed && Array.isArray(value)) return counted(value.length, "item");
  if (sumsUp) return "a summary";
  if (derived) return "a moment to work out";
  if (digits) return `an integer of ${digits.length} digits`;
  if (!exact || typeof value !== "string") return undefined;
  const special = specialCharacters.flatMap(([pattern, name]) => (pattern.test(value) ? [name] : []));
  return value.length > longText || special.length === 0 ? counted(value.length, "character") : listed(special);
}

/** What is hard about a case, in words: "a tab in /body". Once a case is shrunk, that is what provokes its failure. */
export function hardnessOf({ asked, notes = {}, further, firstSaid, depth }: Case): string | null {
  const parts = [
    ...Object.entries(notes).flatMap(([path, note]) => {
      const hardness = hardnessOfValue(valueAt(asked, path), note);
      return hardness ? [`${hardness} in ${anyIndex(path)}`] : [];
    }),
    ...(further ? [`${further.length + 1} calls in one request`] : []),
    ...(firstSaid ? [`a correction of ${firstSaid.path}`] : []),
    ...(depth ? [counted(depth, "earlier exchange")] : []),
  ];
  return parts.length > 0 ? parts.join("; ") : null;
}
