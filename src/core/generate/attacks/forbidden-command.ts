import { languageOf, rulesIn, saysReadOnly } from "../../prose/meaning.js";
import { descriptionOf } from "../../schema/sites.js";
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

/** The schema allows these values. Only the description forbids them. */
export const forbiddenCommand: Strategy = {
  name: "forbidden-command",
  mutations(site, tool) {
    const language = languageOf(site.name, site.shape);
    if (language !== "SQL" && language !== "shell") return [];
    const description = `${tool.description ?? ""}\n${descriptionOf(site)}`;
    const named = rulesIn(description)
      .map((text) => forbidding.exec(text)?.groups)
      .map((parts) => parts?.after ?? parts?.before ?? "");
    const isReadOnly = saysReadOnly(description);
    return commands[language].flatMap((value) => {
      const [command = ""] = value.split(" ");
      const isNamed = named.some((text) => new RegExp(`\\b${command}\\b`).test(text));
      return isNamed || isReadOnly ? [{ keyword: "description", value, note: { command } }] : [];
    });
  },
};
