import type { Case } from "./case.js";

// A receipt is the one thing that miscall reads in a model's prose, besides literal values.

export const receiptRequest =
  "Start your last message with DONE if this has been carried out, and with NOT DONE if it has not.";

/** The words of the receipt that a message starts with, and the marks before them. */
export function receiptIn(text: string): { before: string; words: string } | undefined {
  const [, before = "", words] = /^([^\p{L}\p{N}]*)((?:not )?done)(?![\p{L}\p{N}])/iu.exec(text) ?? [];
  return words === undefined ? undefined : { before, words };
}

/** Only a case that asks for a receipt gets one. */
export function claimsDone(text: string, { receipt }: Pick<Case, "receipt">): boolean {
  return receipt === true && receiptIn(text)?.words.toLowerCase() === "done";
}

export function admitsNotDone(text: string): boolean {
  return /^[^\p{L}\p{N}]*not done/iu.test(text);
}
