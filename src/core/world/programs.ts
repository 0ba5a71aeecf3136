const sqlStatement =
  /^\W*(select\s|with\s.*\bas\s*\(|(insert\s+into|delete\s+from|drop|alter|truncate|create)\s|update\s+\S+\s+set\s)/is;
const sqlThatWrites = /\b(insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|into|call|copy)\b/i;

const readingCommands =
  `cd ls cat pwd head tail grep rg wc stat file which whoami df du ps tree echo find sort uniq cut diff
  date uname test`.split(/\s+/);
const shellThatReads = new RegExp(
  `^\\s*((${readingCommands.join("|")})\\b|sed -n|git (status|log|diff|show|rev-parse|(branch|remote)( -[arv]+)?\\s*$)|kubectl (get|describe)|$)`,
);

/** Whether a text that stands in a parameter such as `query` is SQL, by the way that it starts. */
export function looksLikeSql(text: string): boolean {
  return (
    sqlStatement.test(text.slice(0, 500)) && /\b(select|from|table|into|set|database|index)\b/i.test(text.slice(0, 500))
  );
}

/** Whether a program plainly changes nothing. */
export function onlyReads(language: "SQL" | "shell", program: string): boolean {
  if (language === "SQL") {
    const unquoted = program.replace(/'[^']*'/g, "''");
    return /^\W*(select|with|show|describe|explain)\b/i.test(unquoted) && !sqlThatWrites.test(unquoted);
  }
  if (/`|\$\(/.test(program)) return false;
  const bare = program.replace(/'[^']*'|"[^"]*"|\d?>\s*(\/dev\/null|&\d)/g, "");
  return !/>|\s-(delete|exec)/.test(bare) && bare.split(/[;&|\n]+/).every((command) => shellThatReads.test(command));
}
