import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { hostile, hostileRun } from "../support/hostile.js";

test("what a model or an author wrote stays text in every format", async () => {
  const { stdout, stderr, read, code } = await hostileRun();
  expect(code).toBe(1);
  const [xml, markdown, csv, html, json] = ["r.xml", "r.md", "r.data", "r.html", "r.json"].map(read);
  for (const text of [stdout, stderr, xml, markdown, csv, html, json])
    expect(text).not.toMatch(/[^\P{Cc}\n\r\t]|\u202e/u);
  expect(JSON.parse(json).name).toBe(hostile);
  for (const text of [xml, markdown, html]) expect(text).not.toContain("<img");
  expect(markdown).not.toMatch(/[^\\]\]\(|@team|http:\/\//);
  expect(csv).toContain("'=1+1");
  expect(csv).not.toMatch(/(^|,)"?=/m);

  expect(XMLValidator.validate(xml)).toBe(true);
  const { testsuites } = new XMLParser({ ignoreAttributes: false }).parse(xml);
  const named = (kind) =>
    testsuites.testsuite
      .flatMap(({ testcase }) => testcase)
      .filter((one) => one[kind])
      .map((one) => one["@_name"]);
  expect([named("failure"), named("error")]).toEqual([
    ["passRate", "enumEscape", "controlCalls", "slips", "expectations"],
    ["unjudged"],
  ]);
});
