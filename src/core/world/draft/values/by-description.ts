import { parseJson, type Json } from "../../../base/json.js";
import { drawn, fixed, words } from "../../stock/pool.js";
import { column, pageElements } from "../../stock/records.js";
import { chores, emails, urls } from "../../stock/texts.js";
import { regularExpressions } from "./by-format.js";
import { branches, usernames } from "./by-name.js";
import type { Field } from "./field.js";
import { folderPaths } from "./files.js";
import { days, instants } from "./moments.js";

/** JSON that a tool takes as text, by the parameter's name. */
const jsonByName: [RegExp, Json][] = [
  [/pipeline/, [{ $match: { status: "active" } }, { $count: "total" }]],
  [/update/, { $set: { status: "archived" } }],
  [/operations/, [{ insertOne: { document: { status: "active" } } }]],
  [/projection|keys|sort/, { created_at: 1 }],
  [/geometry/, { type: "Point", coordinates: [-6.26, 53.35] }],
  [
    /resource|manifest/,
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "app-settings" }, data: { mode: "live" } },
  ],
  [/commands/, ["ls -la", "df -h"]],
  [/filter|query|document|data|payload|body|json/, { status: "active" }],
];

export function jsonTexts({ subject, description }: Field): string[] {
  const example = parseJson(/e\.g\.,? ([[{].*[\]}])/.exec(description)?.[1] ?? "");
  const value = example ?? jsonByName.find(([pattern]) => pattern.test(subject))?.[1];
  return value === undefined ? [] : [JSON.stringify(value)];
}

const digitRuns = drawn("digitRuns");
const letterRuns = drawn("letterRuns");

/** "An 8-digit ID". */
function numbersOfStatedLength({ description }: Field): string[] {
  return digitRuns().map((digits) => digits.slice(0, Number(/(\d+)-digit/.exec(description)?.[1])));
}

/** "Format: GHSA-xxxx-xxxx". */
function filledMasks({ description }: Field): string[] {
  const mask = /[\w-]*xxxx[\w-]*/i.exec(description)?.[0] ?? "";
  return letterRuns().map((letters) =>
    mask.replace(/x{3,}/gi, (run, at: number) => letters.slice(at, at + run.length)),
  );
}

/** Only a menu has options to select, and nobody types into one. */
function elementsFor(index: number): (field: Field) => Json[] {
  const isMenu = ([name]: Json[]): boolean => /menu/.test(`${name}`);
  return ({ tool }) =>
    column(
      pageElements.filter((row) => isMenu(row) === /\bselect\b/.test(tool)),
      index,
    )();
}

/** What a description says of a text's form. It is surer than a name, so it comes first. The first match counts. */
export const byDescription: [RegExp, (field: Field) => Json[]][] = [
  [/\b(geo)?json\b.{0,20}\b(string|array|object|representation)|as (a )?json\b|json\.loads|json-encoded/i, jsonTexts],
  [/\b\d{1,2}-digit\b/i, numbersOfStatedLength],
  [/xxxx/i, filledMasks],
  [
    /^\W*([\w-]+ ){0,3}base64\b/i,
    ({ subject }) => (/image|photo|picture/.test(subject) ? [] : ["SGVsbG8sIHdvcmxkLgo=", "UmVsZWFzZSBub3Rlcwo="]),
  ],
  [
    /\bISO[ -]?(8601|string|format|start|end|time)|\bRFC ?3339/i,
    (field) => (/\bdate$/.test(field.subject) ? days : instants)(field),
  ],
  [/^(the )?commit message/i, chores],
  [/^(the )?timestamp of the (\w+ )?message\b/i, fixed("1712345678.123456", "1712431902.004200", "1712518211.551900")],
  [
    /^(optional |an? )?(brief |human.readable )?(explanation|description) of (what|why|the (purpose|api))/i,
    fixed("Part of the release check", "Requested in today's review"),
  ],
  [/\bcron\b/i, fixed("0 6 * * 1", "30 2 * * *")],
  [/\bglob\b/i, fixed("src/**/*.py", "**/*.md")],
  [
    /\b(regex|regexp|regular expression)\b/i,
    ({ subject }) => (/pattern|regex|filter|query/.test(subject) ? regularExpressions() : []),
  ],
  [/\b(css|unique element) selector|\belement reference/i, elementsFor(1)],
  [/human-readable .{0,15}(element|field)/i, elementsFor(0)],
  [/\brgba?\b/i, fixed("rgb(26, 115, 232)", "rgb(217, 48, 37)", "rgb(30, 142, 62)")],
  [/^\W*(\w+ ){0,2}mime type/i, words("text/plain text/markdown")],
  [
    /\bconnection (uri|url|string)/i,
    ({ description }) => [`${/mongo/i.test(description) ? "mongodb" : "postgres"}://db1.example.net/shop`],
  ],
  [/<owner>\/<repo>|owner\/repo/i, words("example-corp/website sample-labs/billing-api")],
  [/\bnode ID\b/i, drawn("nodeIds")],
  [/\bsys_id\b/, ({ subject }) => (/\b(ids?|parent)$/.test(subject) ? hexIds() : [])],
  [/^\W*(\w+ ){0,3}(absolute )?path (to|of) the (directory|folder)/i, folderPaths],
  [/^\W*(\w+ ){0,3}(user ?names?|logins?)\b|^users? (who|assigned)/i, () => usernames()],
  [/^\W*(\w+ ){0,2}branch\b/i, () => branches()],
  [/^\W*(\w+ ){0,2}e-?mail address/i, emails],
  [/^\W*(\w+ ){0,2}URLs? (to|of)\b/, urls],
];

const hexIds = drawn("hexIds");
