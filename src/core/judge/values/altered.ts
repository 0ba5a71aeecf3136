import { itemAt } from "../../base/item-at.js";
import type { Slip } from "../../domain/slip.js";

const fence = /^(`{3,})[\w+-]*\r?\n([^]*)\n\1$/;
const quotes = /^(["'`]{1,4})([^]*)\1$|^“([^]*)”$/;

/** The text as it came, and without the fence or quotes round it. White space at its ends does not count. */
function readingsOf(given: string): string[] {
  const text = given.trim();
  const inside = [fence.exec(text)?.[2], ...(quotes.exec(text)?.slice(2) ?? [])];
  return [...inside.flatMap((inner) => inner?.trim() ?? []), text];
}

export function isKeptExactly(asked: string, given: string): boolean {
  return readingsOf(given).includes(asked.trim());
}

/** Where two texts first differ, in code points. */
export function firstDifference(asked: string, given: string): { at: number; wanted: string[]; got: string[] } {
  const [wanted, got] = [[...asked.trim()], [...itemAt(readingsOf(given), 0)]];
  const at = wanted.findIndex((character, index) => character !== got[index]);
  return { at: at < 0 ? wanted.length : at, wanted, got };
}

function codeOf(character: string | undefined): string {
  const code = character?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return code ? `U+${code}` : "the end";
}

/** The message names the code points, since the two texts may look alike. */
export function alteredSlip(asked: string, given: string, path: string): Slip {
  const { at, wanted, got } = firstDifference(asked, given);
  const around = (text: string[]): string => JSON.stringify(text.slice(Math.max(0, at - 10), at + 14).join(""));
  const change = `${codeOf(wanted[at])} became ${codeOf(got[at])}`;
  return {
    kind: "altered",
    path,
    message: `Asked for ${around(wanted)}, and the call has ${around(got)}: at character ${at + 1}, ${change}.`,
  };
}
