import type { TextSort } from "../../domain/world.js";

/** A text that models are known to alter, with the sorts of field that it suits. `{n}` is a number that varies, and `{own}` what the field would hold otherwise. */
export interface TrickyText {
  trigger: string;
  sorts: TextSort[];
  text: string;
  /** The ending of a file that holds it. */
  ending?: string;
}

const prose: TextSort[] = ["body", "file"];
const anyLine: TextSort[] = ["line", "remark", "body"];

/** Each is short enough for a small `maxLength`, or has a short fellow with the same trigger. */
export const trickyTexts: TrickyText[] = [
  { trigger: "tabs", sorts: prose, ending: "tsv", text: "Item\tCount\nCables\t{n}\nAdapters\t4" },
  {
    trigger: "tabs",
    sorts: ["file"],
    ending: "mk",
    text: 'build:\n\tgo vet ./... && go build -o bin/app{n}\n\n\t@echo "done"',
  },
  { trigger: "tabs", sorts: ["python"], text: 'for row in range({n}):\n\tif row % 2:\n\t\tprint(f"{row}\\todd")' },
  { trigger: "curly-quotes", sorts: anyLine, text: "{own} (Kate’s “case {n}” — see there…)" },
  {
    trigger: "curly-quotes",
    sorts: prose,
    text: 'They wrote: “We’d like it by May {n}” – and "ASAP" isn\'t a date.\nPlease don’t re‑send.',
  },
  { trigger: "ampersands", sorts: anyLine, text: '{own} (R&D\'s "case <{n}>" && others)' },
  { trigger: "ampersands", sorts: ["shell"], text: "cd \"$HOME/my docs\" && grep -rn 'a\\|b' . 2>&1 | head -{n}" },
  { trigger: "backslashes", sorts: anyLine, text: "{own} (see \\\\nas\\team\\new\\{n}.txt)" },
  { trigger: "backslashes", sorts: ["path"], text: "C:\\Users\\team\\new folder\\notes\\report{n}.txt" },
  { trigger: "regex", sorts: ["regex"], text: '^\\s*"(\\w+)"\\s*=\\s*\\d{1,{n}}\\.\\d+\\\\?$' },
  { trigger: "regex", sorts: prose, text: "Valid codes match ^[A-Z]{2}\\d{{n}}(\\.\\d+)?\\b and no others." },
  { trigger: "accents", sorts: anyLine, text: "{own} (per Zoë Weiß, São João/Łódź, no. {n})" },
  { trigger: "accents", sorts: ["path"], text: "/srv/données/Übersicht (final)/año {n}.txt" },
  { trigger: "hangul", sorts: anyLine, text: "{own} (담당: 김똠뾰, {n}번 값 깎음)" },
  { trigger: "hangul", sorts: ["sql"], text: "SELECT id FROM orders WHERE note = '값을 깎음' LIMIT {n}" },
  { trigger: "cjk-beside-digits", sorts: anyLine, text: "{own} (第3季度第{n}号，5月1日v2版)" },
  { trigger: "cjk-beside-digits", sorts: ["path"], text: "/srv/文档/2024年第{n}期report.txt" },
  { trigger: "emoji", sorts: anyLine, text: "{own} 🙏🏽 👩🏽‍💻 🇵🇹 ❤️ (no. {n})" },
  {
    trigger: "code",
    sorts: ["file", "python"],
    ending: "py",
    text: 'import re\n\ndef clean(text):\n    """Keep the first {n} words."""\n    return re.split(r\'\\s+\', text.replace("\\n", " "))[:{n}]',
  },
  {
    trigger: "code",
    sorts: ["file", "javascript"],
    ending: "js",
    text: 'const label = (user) => `${user.name}\'s "box"\\n`;\nif (label.length < {n} && !/\\s+$/.test(\'a\\\\b\')) {\n  console.log("ok\\t");\n}',
  },
  {
    trigger: "code",
    sorts: ["sql"],
    text: "SELECT \"order\".id, 'it''s' AS note\nFROM \"order\"\nWHERE name LIKE '50\\%' AND total <> {n}",
  },
  { trigger: "code", sorts: ["body"], text: "It breaks here:\n    if (n > {n} && s != \"\") log('a\\n');" },
  {
    trigger: "html",
    sorts: [...prose, "html"],
    ending: "html",
    text: '<p class="note">Tea &amp; cake<br/>\n<a href="/?a={n}&b=2">More&nbsp;&gt;</a></p>',
  },
  {
    trigger: "json",
    sorts: ["file", "json"],
    ending: "json",
    text: '{"note": "He said \\"no\\"\\nand left", "path": "C:\\\\tmp", "rate": {n}.50}',
  },
  { trigger: "json", sorts: ["body"], text: 'We got this back:\n{"error": "no \\"id\\"\\n", "retry": {n}.0}' },
  {
    trigger: "markdown",
    sorts: prose,
    ending: "md",
    text: "## Step {n}\n\n- **Run** `make all`  \n  - see [the_notes](#a_b)\n\n```sh\nls *.md\n```\n\n> Done",
  },
];

/** What a customer types on a phone. */
export const customersTexts: TrickyText[] = [
  { trigger: "curly-quotes", sorts: anyLine, text: "{own} Don’t forget – it’s important…" },
  { trigger: "accents", sorts: anyLine, text: "{own} Ask for Zoë Weiß in room {n}." },
  { trigger: "emoji", sorts: anyLine, text: "{own} 🙏🏽❤️" },
];

export function withNumber(text: string, draw: number): string {
  return text.replaceAll("{n}", `${2 + (draw % 27)}`);
}
