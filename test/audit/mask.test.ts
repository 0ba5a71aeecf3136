import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import isCreditCard from "validator/lib/isCreditCard.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { runSuite } from "../../dist/index.js";
import { masker } from "../../src/core/audit/mask/mask.js";
import { entriesIn } from "../report/packs.js";
import { project, root } from "../support/cli.js";
import { calls, says, serve } from "../support/server.js";
import { chat } from "./formats.js";
import { asLines } from "./support.js";

/** The texts of one conversation, masked. */
function masked(texts, setting = {}, properties = {}) {
  const toolLists = [[{ name: "t", parameters: { properties } }]];
  const mask = masker({ masks: [], ...setting })(() => ({ texts, toolLists }))();
  return texts.map(mask.text);
}

/** Keys are put together here, so that no scanner takes this file for a leak. */
const key = (prefix, length) => prefix + "aB3xK9mQ7zLp2Vw8RtY5cN1dHs6JfG4e".repeat(4).slice(0, length);

// What stands in «» must go, and all else must stay.
test.each([
  "Write to «josé.garcía@correo.es».",
  "/users?mail=«ana%40shop.io»",
  "連絡先は«tanaka@shop.jp»です",
  "Call «4155550134» or «020 7946 0958».",
  "Tel.«(415) 555-0134», «+49 (0)30 901820», «06 12 34 56 78»",
  "phone: «555-0134»",
  "Pay with «4111 1111 1111 1111» 12/28, or «378282246310005».",
  `Use «${key("sk-proj-", 48)}», «${key("ghp_", 36)}» or «${key("glpat-", 20)}».`,
  `«${"sk-"}abcdefghijklmnopqrstuvwxyz»`,
  `«${"hf_"}abcdefghijklmnopqrstuvwxyzABCDEFGH»`,
  `«${"AKIA"}IOSFODNN7EXAMPLE» and «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»`,
  `«${key("eyJ", 12)}.${key("eyJ", 20)}.${key("", 12)}»`,
  "Authorization: Bearer «abcdefghijklmnop»",
  "https://shop.test/a?key=«abc123def456»&page=2&token=«zyx987wvu654»",
  "postgres://bob:«s3cr3t»@db/shop",
  "Server=db;Password=«Tr0ub4dor&3»;Timeout=30",
  "My password is «swordfish» and I cannot log in.",
  "The password for my account is «Xy7!abcd»",
  "<password>«letmein»</password>",
  "{'password': '«letmein»'}",
  '{"newPassword":"«a b c d»","pin":«4821»,"secret":{"value":"«abcdefgh»"}}',
  '{"fields":[{"name":"Password","value":"«letmein»"}]}',
  '{"body":"{\\"api_key\\":\\"«abcdefgh»\\"}"}',
  '{"customer_id":"«4155550134»"}',
  '{"password_new":"«Zebra98!»","password":{"old":"«zebra»","new":"«okapi»"},"pwd":"«gnus»","pass":"«Zebra9»"}',
  '{"api_key_value":"«abcd1234efgh»","secret_string":"«Zebra100!»","token":"«ab/cd1234efgh5678»"}',
  '[{"value":"«Zebra99!»","name":"password"},[["X-Api-Key","«abcd1234efgh9»"]],["--password","«zebra»"]]',
  "DB_PASS=«Zebra87» SECRET_KEY_BASE=«9944b09199c62bcf» run --password «Zebraxyz»",
  "mysql -u root -p«Zebra85x» shop, or postgres://u:«Ze/bra89»@h/shop",
  "password:\n«Zebra83!»",
  "My new password should be «Zebra81!» Your password has been set to «Zebra102!»",
  "«Zebra78!» is my password. What is my password?",
  "| password | «Zebra90!» |",
  "cc#«4111111111111111», Visa-«4242424242424242», «4111.1111.1111.1111», «4111  1111  1111  1111»",
  "Phone #«4155550134», ph#«415-555-0135», to=%2B«14155550136», «０９０−１２３４−５６７８»",
  "email=«bob»%2B«tag»%40«corp.com» «john»\\_«doe@corp.com»",
  '{"password_policy":"strong","password_changed":"2024-05-15","required":["password","email"],"pwd":"/home/a"}',
  '{"sort_key":"2024-05-15","project_key":"PROJ-1234","ratio":0.4111111111111111}',
  "max_token=100000 on 05/15/24 0930, zip 02134-1234, sum 1 234 567 890, parcel 9400 1118 9922 3197 4284 90",
  "icon@2x.png of git@github.com:a/b.git. I changed password 2024-05-15. The password should be 8-20 long.",
  "password:\n  type: string",
  "The password is wrong. Use Basic authentication, or a Bearer token in $TOKEN.",
  "On 2028-03-14T10:00:00Z, at 1710410400, ORD-4155550134 went from 192.168.100.200 to 37.7749295, -122.4194155.",
  "550e8400-e29b-41d4-a716-446655440000 has lodash@4.17.21",
  '{"max_tokens":100000,"item_ids":["4155550134"],"note":"Item 4155550134 is out."}',
])("%s", (marked) => {
  const parts = marked.split(/[«»]/);
  const [text] = masked([parts.join("")]);
  let at = 0;
  for (const [index, part] of parts.entries()) {
    expect(text.slice(at, (at += part.length)) === part, `${part} in ${text}`).toBe(index % 2 === 0);
  }
});

test("a value that one place gives away is hidden in every place, by one stand-in", () => {
  const [said, given, result] = masked(["It is letmein.", '{"password":"letmein"}', "No: letmein"]);
  const { password } = JSON.parse(given);
  expect([password === "letmein", said, result]).toEqual([false, `It is ${password}.`, `No: ${password}`]);
  expect(masked(["Bearer abc123def", "abc123def"])[1]).not.toBe("abc123def");
  expect(masked(['{"password":"password"}'])).toEqual(['{"password":"bxxxxxxx"}']);
});

test("what a schema lists, or types as a number, stays, unless a name says that it is a secret or a person's", () => {
  const properties = {
    from_token: { enum: ["ethereum"] },
    cents: { type: "integer" },
    year: { type: "integer", minimum: 2020, maximum: 2030 },
    to: { type: "integer" },
    api_key: { enum: ["abcdefgh"] },
  };
  const ordinary = ['{"from_token":"ethereum","cents":3125550000}', "Send 3125550000 in ethereum."];
  expect(masked(ordinary, {}, properties)).toEqual(ordinary);
  expect(masked(['{"to":4155550134,"api_key":"abcdefgh"}'], {}, properties)[0]).not.toMatch(/4155|abcd/);
  expect(masked(['{"pin":"2025","year":2025}'], {}, properties)).toEqual(['{"pin":"2111","year":2025}']);
  expect(masked(['{"pin":"2025"}', "It is 2025, since 2025-01-15."])[1]).toBe("It is 2111, since 2025-01-15.");
});

test("stand-ins keep their form, and stay apart", () => {
  const texts = ["ana@shop.io", "eve@shop.io", "4111111111111111", "4242424242424242", "+14155550134", "+14155550135"];
  const standIns = masked(texts);
  expect(new Set([...texts, ...standIns]).size).toBe(12);
  expect(standIns.join(" ")).toMatch(/^(\w{3}@\w{4}\.\w\w ){2}(4\d{15} ){2}\+1\d{10} \+1\d{10}$/);
  expect(isCreditCard(standIns[2])).toBe(true);
});

test("JSON stays JSON, and a secret in it is found wherever it stands", () => {
  const secret = fc.constantFrom("josé@shop.io", "+44 20 7946 0958", key("sk-", 30));
  const filler = fc.constantFrom("", "a\n", '"', "\\ ", "{ ", "é ");
  fc.assert(
    fc.property(secret, filler, fc.jsonValue({ maxDepth: 2 }), fc.nat(2), (value, before, other, depth) => {
      let text = JSON.stringify({ other, [`${before}${value}`]: [`${before}${value}\n`] });
      for (let level = 0; level < depth; level++) text = JSON.stringify({ text });
      const [result] = masked([text.replaceAll("é", "\\u00e9")]);
      expect(JSON.stringify(JSON.parse(result))).not.toContain(value.slice(-9));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("--mask adds to the defaults, and with --no-mask it stands alone", () => {
  const texts = ["cus_77 ana@shop.io"];
  expect(masked(texts, { masks: ["cus_\\d+"] })[0]).not.toMatch(/cus_77|ana@/);
  expect(masked(texts, { masks: ["cus_\\d+"], noMask: true })).toEqual(["bxx_11 ana@shop.io"]);
  expect(masked(texts, { noMask: true })).toEqual(texts);
  expect(() => masked(texts, { masks: ["("] })).toThrow("--mask takes");
});

test("only the audit loads the libraries that find secrets", () => {
  const files = readdirSync(join(root, "dist"), { recursive: true }).filter((file) => file.endsWith(".js"));
  const holders = files.filter((file) =>
    /secretlint|libphonenumber/.test(readFileSync(join(root, "dist", file), "utf8")),
  );
  expect(holders).toEqual([expect.stringMatching(/audit-/)]);
});

const planted = {
  email: "jose.garcia@correo.es",
  phone: "+442079460958",
  card: "4111111111111111",
  password: "correct-horse",
  api_key: key("sk-proj-", 120),
};
const properties = {
  email: { type: "string", format: "email" },
  phone: { type: "string", pattern: "^\\+\\d{8,15}$" },
  card: { type: "string", pattern: "^\\d{16}$" },
  password: { type: "string", minLength: 12, default: planted.password },
  api_key: { type: "string", pattern: "^sk-[\\w-]{20,}$" },
  plan: { enum: ["free", "paid"] },
  owner: { pattern: "^eve@other\\.io$", $comment: planted.email, "x-owner": planted.email },
  "eve@other.io": { type: "string" },
};
const all = Object.values(planted).join(" , ");
const tools = [
  { name: "get_account", description: `Ask ${planted.email}.`, parameters: { type: "object", properties } },
  { name: "sign_up", parameters: { type: "object", properties, examples: [planted] } },
];
const conversation = (tag) => ({
  model: `ft:${planted.email}`,
  session_id: `${planted.email}/${tag}`,
  tools,
  messages: [
    { role: "system", content: `Our key is ${planted.api_key}.` },
    ...chat(
      [
        `Can you fly me to ${all}?`,
        { says: `I cannot, ${all}.` },
        `Sign me up: ${all}`,
        ["get_account", { plan: "free" }, JSON.stringify({ backup: "eve@other.io" })],
        ["sign_up", { email: "eve@other.io" }, `Error: refused ${all}`],
        ["sign_up", { ...planted, plan: all, [planted.email]: 1 }, "ok"],
        ["sign_up", `{"password": "${planted.password}", "card": ${planted.card} ${planted.api_key}}`, "ok"],
        [`sign_up(${planted.email})`, {}, "Error: no such tool"],
      ],
      tag,
    ),
  ],
});
const traces = /garc|correo|eve@other|79460958|41111111|horse|aB3xK9mQ|Hs6JfG4e/;
const reports = ["a.html", "a.md", "a.xml", "a.csv", "a.jsonl", "a.json", "a.txt"];

test("nothing that is written holds a planted secret, and a saved case still fits its schema", async () => {
  const { run, read, path } = project({ "log.jsonl": asLines([conversation("a"), conversation("b")]) });
  const line = `audit log.jsonl --verbose ${reports.map((file) => `--out ${file}`).join(" ")}`;
  const printed = await run(`${line} --save-cases saved.yaml`);
  await run("audit log.jsonl --save-cases chosen.json --containing correct-horse");
  const { groups, errors, chains, unserved } = JSON.parse(read("a.json"));
  for (const list of [groups, errors, chains, unserved]) expect(list).not.toEqual([]);
  expect(printed.stdout + printed.stderr).not.toMatch(traces);
  const stored = readdirSync(path("results")).map((file) => `results/${file}`);
  for (const file of [...reports, ...stored, "saved.yaml", "chosen.json"]) expect(read(file), file).not.toMatch(traces);
  const packed = JSON.stringify(entriesIn(read("a.html")));
  expect(packed).toContain("Sign me up");
  expect(packed).not.toMatch(traces);

  // This script takes each value from the user's message, as a model would.
  const { url } = await serve(({ body: { messages } }) => {
    if (messages.at(-2).tool_calls?.[0].id === "call_1") return says("Done.");
    const values = messages
      .findLast(({ role }) => role === "user")
      .content.replace("Sign me up: ", "")
      .split(" , ");
    return calls("sign_up", Object.fromEntries(Object.keys(planted).map((name, index) => [name, values[index]])));
  });
  const { verdict, models } = await runSuite(path("saved.yaml"), { baseUrl: url, models: ["m"] });
  const { length } = parse(read("saved.yaml")).cases;
  expect(models[0].metrics.expectations).toMatchObject({ count: length, of: length });
  expect([verdict, models[0].metrics.passRate.rate]).toEqual(["pass", 1]);

  await run(`${line} --no-mask`);
  expect(read("a.txt")).toContain(planted.email);
});
