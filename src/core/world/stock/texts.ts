import { itemAt } from "../../base/item-at.js";
import { drawn, fixed, type Pool } from "./pool.js";

// Prose is written out here, since a library's made-up sentences mean nothing. Addresses and phone numbers are in the
// ranges that are kept for documentation, so that none reaches a person.

export const titles = fixed(
  "Quarterly planning",
  "Budget review",
  "Website relaunch",
  "Onboarding checklist",
  "Release retrospective",
  "Security audit follow-up",
  "Customer survey results",
  "Office move",
);

export const sentences = fixed(
  "Please have a look before Friday.",
  "Agreed with the finance team last week.",
  "Follow-up to the March workshop.",
  "Needed for the next release.",
  "The details are in the shared folder.",
  "Requested by the support team.",
);

export const problems = fixed(
  "The export fails for large files",
  "Login times out after a minute",
  "The search page shows old results",
  "Invoices are sent twice",
);

export const chores = fixed(
  "Update the changelog",
  "Review the open pull requests",
  "Renew the TLS certificate",
  "Write the release notes",
  "Check the nightly backups",
  "Fix the failing login test",
);

export const reasons = fixed(
  "The customer asked for it.",
  "It was entered twice by mistake.",
  "Agreed with the team lead.",
);

export const slugs: Pool = drawn("slugs");

const desks = "billing ops design-team support it sales legal finance press security jobs".split(" ");
export const emails = fixed(...["com", "org", "net"].flatMap((end) => desks.map((desk) => `${desk}@example.${end}`)));

export const phones = drawn("phones");

export const urls = drawn("urls");

/** An ending for each number of characters, so that a text can stop on a whole word. */
const endings = [
  "",
  "A",
  "OK",
  "Yes",
  "Done",
  "Done.",
  "Thanks",
  "Thanks.",
  "Approved",
  "Approved.",
  "Thank you.",
  "Many thanks",
  "Many thanks.",
];

function runningWords(length: number): string {
  const supply = sentences().join(" ").split(" ");
  let text = "";
  for (let index = 0; length - text.length >= endings.length; index++) {
    const word = `${itemAt(supply, index % supply.length)} `;
    text += text.length + word.length < length ? word : "";
  }
  return text + itemAt(endings, length - text.length);
}

/** Readable text of an exact length: a slug, running words, or else whatever a pattern might take. */
export function textsOfLength(length: number): string[] {
  const cut = (text: string): string =>
    text
      .repeat(Math.ceil(length / text.length))
      .slice(0, length)
      .replace(/-$/, "s");
  return [cut(`${slugs().join("-")}-`), runningWords(length), ...["abcdefghij", "ABCDEFGHIJ", "1234567890"].map(cut)];
}
