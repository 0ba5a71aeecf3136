import { diffChars } from "diff";
import type { Piece } from "./shown.js";

/** Characters that cannot be seen, or that pass for a space. */
const invisible = /(?![ \n\t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

const blanks: Record<string, string> = { " ": "·", "\t": "⇥", "\n": "⏎" };

function codePoint(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** In what changed, white space and accents that stand apart matter too. */
function changedText(text: string): string {
  return text
    .replace(invisible, codePoint)
    .replace(/\p{M}/gu, codePoint)
    .replace(/[ \t\n]/g, (blank) => `${blanks[blank]}`);
}

/** Of a long stretch that stayed, only the ends are kept. */
function keptText(text: string): string {
  const characters = [...text];
  const short = characters.length > 100 ? [...characters.slice(0, 40), " … ", ...characters.slice(-40)] : characters;
  return short.join("").replace(invisible, codePoint);
}

/** Past this many changed characters, two texts have too little in common for a difference to help. */
const maxEditLength = 200;

export function differenceOf(asked: string, given: string): Piece[] {
  const changes = diffChars(asked, given, { maxEditLength }) ?? [
    { value: asked.slice(0, 300), removed: true, added: false },
    { value: given.slice(0, 300), removed: false, added: true },
  ];
  return changes.map(({ value, removed, added }) =>
    removed || added ? [changedText(value), removed ? "del" : "ins"] : [keptText(value)],
  );
}
