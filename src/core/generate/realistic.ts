import { wordsOf } from "../prose/words.js";
import type { Schema } from "../schema/schema.js";

// Values that people would really type. Addresses are in the ranges that are kept for documentation.

const emails = [
  "billing@example.com",
  "ops@example.org",
  "design-team@example.com",
  "support@example.net",
  "it@example.org",
];
const urls = ["https://example.com/pricing", "https://docs.example.org/setup", "https://example.net/blog/launch"];
const slugs = ["team-photos", "q3-reports", "web-assets", "audit-logs-2028", "staging-backups", "media-uploads"];
const titles = [
  "Quarterly planning",
  "Budget review",
  "Website relaunch",
  "Onboarding checklist",
  "Release retrospective",
];
export const sentences = [
  "Please have a look before Friday.",
  "The export fails for large files.",
  "Agreed with the finance team last week.",
  "Follow-up to the March workshop.",
];

const isLate = (words: string[]): boolean =>
  words.some((word) => /^(end|ends|until|to|due|expires?|before|max)$/.test(word));

function byFormat(format: string | undefined, late: boolean): string[] | undefined {
  const times = late ? ["13:00:00Z", "14:30:00Z", "15:00:00Z"] : ["09:00:00Z", "10:30:00Z", "11:15:00Z"];
  return new Map([
    ["date", late ? ["2028-06-30", "2028-09-15", "2028-12-31"] : ["2028-01-17", "2028-02-21", "2028-03-14"]],
    ["date-time", times.map((time) => `2028-03-14T${time}`)],
    ["time", times],
    ["duration", ["PT30M", "PT2H", "P7D"]],
    ["email", emails],
    ["uri", urls],
    ["url", urls],
    ["uri-reference", urls],
    ["uuid", ["3f2b8c1e-7d4a-4e9b-a6c3-52d1f08e9b47", "a81c5e02-9b36-4f7d-8c14-6e0d27b3f9a5"]],
    ["hostname", ["api.example.com", "db1.example.net"]],
    ["ipv4", ["192.0.2.14", "198.51.100.7"]],
    ["ipv6", ["2001:db8::1", "2001:db8:85a3::7334"]],
    ["byte", ["SGVsbG8gdGVhbQ=="]],
    ["json", ['{"status": "active"}']],
    ["json-pointer", ["/items/0/name"]],
    ["regex", ["^error", "TODO|FIXME"]],
  ]).get(format ?? "");
}

/** Matched against the words of a name, joined by spaces. A string in place of a list names a format. */
const byName: [RegExp, string | string[]][] = [
  [/e ?mails?( address(es)?)?$|recipients?$|^b?cc$|sender$/, "email"],
  [/(urls?|uris?|link|website|endpoint)$/, "uri"],
  [/(uuid|guid)$/, "uuid"],
  [/(time ?zone|^tz)$/, ["Europe/Berlin", "America/New_York", "UTC"]],
  [/(timestamp|time| at|^since|^until|^start|^end)$|^time (min|max)/, "date-time"],
  [/\bdate\b|(birthday|deadline|due| on)$/, "date"],
  [/(host|hostname|domain)$/, "hostname"],
  [/\bip( address)?$/, "ipv4"],
  [/sha$/, ["9fceb02", "4e1243b"]],
  [/\b(ids?|number|sku|cursor|token)$/, ["48213", "70592", "10377", "A-2291"]],
  [/phone/, ["+1 202 555 0143", "+44 20 7946 0321"]],
  [/(dir|directory|folder|cwd)( paths?)?$/, ["/srv/app/reports", "/srv/app/src"]],
  [/(paths?|files?|file ?names?)$/, ["/srv/app/README.md", "/srv/app/notes/todo.txt", "/srv/app/src/index.ts"]],
  [/(branch|^ref|^head|^base)$/, ["main", "release-2.4", "fix-login"]],
  [/(owner|org|organization|company|customer|client)( name)?$/, ["example-corp", "sample-labs"]],
  [/(user ?name|user|login|author|assignees?|reviewers?|assigned to)$/, ["ops-bot", "release-manager"]],
  [/(city|location|destination|origin|place)$/, ["Lisbon", "Toronto", "Osaka", "Nairobi"]],
  [/address$/, ["12 Harbour Street, Dublin", "400 Main Street, Denver"]],
  [/country( code)?$/, ["Portugal", "Canada", "PT", "CA"]],
  [/currency( code)?$/, ["USD", "EUR", "GBP"]],
  [/(language|lang|locale)$/, ["en", "de", "en-GB"]],
  [/colou?rs?$/, ["#1a73e8", "#ffffff"]],
  [/version$/, ["2.4.1", "1.0.0"]],
  [/(sql|statement)$/, ["SELECT id, status FROM orders LIMIT 10", "SELECT count(*) FROM customers"]],
  [/(command|cmd)$/, ["ls -la", "git status", "df -h"]],
  [/^python$/, ["print(2 + 2)", "print(sorted([3, 1, 2]))"]],
  [/^(code|script|expression|function)$/, ["console.log(2 + 2)", "new Date().getFullYear()"]],
  [/(query|search|keywords?|terms?|^q|filter|pattern)$/, ["login timeout", "quarterly report", "refund policy"]],
  [/(title|subject|summary|topic|heading)$/, titles],
  [/(description|body|message|text|contents?|comments?|notes?|reason|details|prompt|memo|explanation)$/, sentences],
  [/^key$/, ["team", "env", "project", "cost-center", "owner", "tier"]],
  [/^value$/, ["finance", "prod", "atlas", "marketing", "internal", "research"]],
  [
    /(tags?|labels?|category|categories|group|team|department)$/,
    ["finance", "backend", "marketing", "research", "legal"],
  ],
  [/(status|state)$/, ["open", "active"]],
  [/(amount|price|total|cost)$/, ["120.50", "49.99"]],
  [/(collection|table|database|fields?|columns?)( name)?$/, ["orders", "customers", "inventory"]],
];

/** Some names take their meaning from the tool: the destination of `move_file` is no city. */
export function nameWithin(tool: string, name: string): string {
  const subject = wordsOf(tool).find((word) => /^(files?|directory|dir|folder)$/.test(word));
  return subject && /^(source|destination|target|src|dest|path)$/i.test(name) ? `${name} ${subject}` : name;
}

/** Lists of candidates, the most fitting first. */
export function realisticStrings(name: string, shape: Schema): string[][] {
  const words = wordsOf(name);
  const named = byName.find(([pattern]) => pattern.test(words.join(" ")))?.[1];
  const ofName = typeof named === "string" ? byFormat(named, isLate(words)) : named;
  const ofFormat = ["date-time", "date", "email", "uri", "uuid", "time"].map((format) =>
    byFormat(format, isLate(words)),
  );
  const fitting = byFormat(shape.format, isLate(words));
  return [fitting, ofName, slugs, titles, sentences, ...ofFormat].filter((list) => list !== undefined);
}

export function realisticMoments(name: string): string[] {
  const [days = [], times = []] = ["date", "time"].map((format) => byFormat(format, isLate(wordsOf(name))));
  return days.map((day, index) => `${day}T${times[index]}`);
}

const numbersByName: [RegExp, number[]][] = [
  [/year$/, [2026, 2027, 2028]],
  [/\bport$/, [443, 8080, 5432]],
  [/^lat(itude)?$/, [38.72, 43.65]],
  [/^(lon|lng|longitude)$/, [-9.14, -79.38]],
  [/cents$/, [4900, 12050, 250000, 799]],
  [/(amount|price|total|cost)$/, [49, 120.5, 19.99, 250]],
  [/\b(ms|millis|milliseconds)$/, [500, 2000, 30000]],
  [/(seconds|minutes|timeout|duration)$/, [15, 30, 45, 60]],
  [/days$/, [7, 14, 45, 90, 180]],
  [/(width|height)$/, [400, 600, 800]],
  [/(limit|size|per page|results)$/, [10, 25, 50]],
  [/\b(ids?|number)$/, [42, 318, 1207]],
];

export function realisticNumbers(name: string): number[][] {
  const named = numbersByName.find(([pattern]) => pattern.test(wordsOf(name).join(" ")))?.[1];
  return [...(named ? [named] : []), [2, 3, 5, 10, 12]];
}

/** Readable text of an exact length: a slug, or running words. */
export function textsOfLength(length: number): string[] {
  const texts = [`${slugs.join("-")}-`, `${sentences.join(" ")} `, "abcdefghij", "ABCDEFGHIJ", "1234567890"];
  return texts.map((text) =>
    text
      .repeat(Math.ceil(length / text.length))
      .slice(0, length)
      .replace(/[ -]$/, "s"),
  );
}
