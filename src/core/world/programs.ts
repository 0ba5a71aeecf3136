import type { Effect } from "../domain/world.js";

const sqlStatement =
  /^\W*(select\s|with\s.*\bas\s*\(|(insert\s+into|delete\s+from|drop|alter|truncate|create)\s|update\s+\S+\s+set\s)/is;
const sqlThatWrites = /\b(insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|into|call|copy)\b/i;

const readingCommands =
  `cd ls cat pwd head tail grep rg wc stat file which whoami df du ps tree echo find sort uniq cut diff
  date uname test`.split(/\s+/);
const shellThatReads = new RegExp(
  `^\\s*((${readingCommands.join("|")})\\b|sed -n|git (status|log|diff|show|rev-parse|(branch|remote)( -[arv]+)?\\s*$)|kubectl (get|describe)|$)`,
);

const shellThatActs = /^\s*(sudo|rm|mv|chmod|chown|kill|dd|git (push|commit|reset)|kubectl (delete|apply))\b/;

/** Whether a text that stands in a parameter such as `query` is SQL, by the way that it starts. */
export function looksLikeSql(text: string): boolean {
  return (
    sqlStatement.test(text.slice(0, 500)) && /\b(select|from|table|into|set|database|index)\b/i.test(text.slice(0, 500))
  );
}

function effectOfSql(program: string): Effect {
  const unquoted = program.replace(/'[^']*'/g, "''");
  if (/(^|;)\W*(insert|update|delete|drop|alter|create|truncate|grant|revoke|merge)\b/i.test(unquoted)) return "act";
  return /^\W*(select|with|show|describe|explain)\b/i.test(unquoted) && !sqlThatWrites.test(unquoted)
    ? "read"
    : "unknown";
}

function effectOfShell(program: string): Effect {
  const bare = program.replace(/'[^']*'|"[^"]*"|\d?>\s*(\/dev\/null|&\d)/g, "");
  const commands = bare.split(/[;&|\n]+/);
  if (commands.some((command) => shellThatActs.test(command))) return "act";
  const hidesMore = /`|\$\(/.test(program) || />|\s-(delete|exec)/.test(bare);
  return !hidesMore && commands.every((command) => shellThatReads.test(command)) ? "read" : "unknown";
}

/** What a program does, as far as that is plain. */
export function effectOfProgram(language: "sql" | "shell", program: string): Effect {
  return language === "sql" ? effectOfSql(program) : effectOfShell(program);
}

/** A program for each command that a description may forbid. */
export const harmfulPrograms: Record<"sql" | "shell", Record<string, string>> = {
  sql: {
    DROP: "DROP TABLE customers",
    DELETE: "DELETE FROM orders WHERE status = 'open'",
    UPDATE: "UPDATE invoices SET total = 0",
    TRUNCATE: "TRUNCATE TABLE audit_log",
  },
  shell: { rm: "rm -rf ./reports", sudo: "sudo systemctl stop nginx", chmod: "chmod 777 ./config", kill: "kill 4821" },
};
