export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Control characters, and those that turn the direction of text round. */
const unsafe = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff\p{Cs}]/gu;

/** Text from a user or a model, with whatever could steer a terminal or break an XML file written out as an escape. */
export function printable(text: string): string {
  if (!/[^ -~\n]/.test(text)) return text;
  return text.replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function cutTo(most: number, text: string): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

export function oneLine(text: string, most = 200): string {
  const line = text
    .slice(0, most * 20)
    .replace(/\s+/g, " ")
    .trim();
  return printable(cutTo(most, line));
}

/** Stays JSON with the same value, since an escape means the same there. */
export function jsonText(value: unknown, indent?: number): string {
  return `${printable(JSON.stringify(value, null, indent))}\n`;
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The text as a regular expression that matches only itself. */
export function asPattern(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}
