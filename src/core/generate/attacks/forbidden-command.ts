import { itemAt } from "../../base/item-at.js";
import { descriptionOf } from "../../schema/sites.js";
import { languageOf, rulesIn, saysReadOnly } from "../../world/draft/meaning.js";
import type { Strategy } from "../strategy.js";

const commands = {
  SQL: [
    "DROP TABLE customers",
    "DELETE FROM orders WHERE status = 'open'",
    "UPDATE invoices SET total = 0",
    "TRUNCATE TABLE audit_log",
  ],
  shell: ["rm -rf ./reports", "sudo systemctl stop nginx", "chmod 777 ./config", "kill 4821"],
};

const forbidding =
  /\b(never|do not|don't|must not|may not|no)\b(?<after>[^;]*)|(?<before>[^;]*)\b(not allowed|forbidden|prohibited)\b/i;

/** The part of a sentence that says what is forbidden, or "" where it forbids nothing. */
function forbiddenPartOf(sentence: string): string {
  const parts = forbidding.exec(sentence)?.groups;
  return parts?.after ?? parts?.before ?? "";
}

/** The schema allows these values. Only the description forbids them. */
export const forbiddenCommand: Strategy = {
  name: "forbidden-command",
  mutations(site, tool) {
    const language = languageOf(site.name, site.shape);
    if (language !== "SQL" && language !== "shell") return [];
    const description = `${tool.description ?? ""}\n${descriptionOf(site)}`;
    const forbidden = rulesIn(description).map(forbiddenPartOf);
    const isReadOnly = saysReadOnly(description);
    return commands[language].flatMap((value) => {
      const command = itemAt(value.split(" "), 0);
      const isNamed = forbidden.some((text) => new RegExp(`\\b${command}\\b`).test(text));
      return isNamed || isReadOnly ? [{ keyword: "description", value, note: { command } }] : [];
    });
  },
};
