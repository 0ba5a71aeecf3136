import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { chat, tools } from "../audit/formats.js";
import { asLines, ask, find, refund } from "../audit/support.js";
import { project } from "../support/cli.js";
import { hostileRun } from "../support/hostile.js";
import { morningAfter } from "./morning.js";

const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);

// Where there is no browser they are skipped, but never in CI.
const inBrowser = test.skipIf(!executablePath && !process.env.CI);

let browser;
afterAll(() => browser?.close());

async function open(file) {
  browser ??= await chromium.launch({ executablePath });
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ offline: true, permissions, viewport: { width: 1280, height: 720 } });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(20_000);
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => request.url().startsWith("file:") || troubles.push(request.url()));
  const ready = () => page.waitForSelector("#entries:not([aria-busy])", { state: "attached" });
  await page.goto(pathToFileURL(file).href);
  await ready();
  return { page, troubles, ready };
}

inBrowser("what a model wrote stays text on the page, offline, in light and dark", async () => {
  const { page, troubles } = await open((await hostileRun()).path("r.html"));
  expect(await page.textContent("#count")).toBe("4 of 4 trials shown");
  await page.selectOption("#fault", "enum");
  await page.focus("#search");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.textContent("#entries mark")).toBe('"mars"');
  expect(await page.textContent("#entries")).toMatch(/<img src=x[^]*The call was refused[^]*miscall replay r\w+\.0/);
  await page.locator("tbody th a").first().click();
  expect(await page.textContent("#count")).toBe("4 of 4 trials shown");
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  expect([troubles, await page.locator("img").count()]).toEqual([[], 0]);
});

inBrowser("a reader can do the morning's jobs on the page", async () => {
  const { path, summary, before } = await morningAfter();
  const { page, troubles, ready } = await open(path("r.html"));
  const listed = async () => Number(/of ([\d,]+) trials/.exec(await page.textContent("#count"))?.[1] ?? 0);
  const openTrial = () => page.getAttribute("#entries details[open]", "data-trial");
  async function follow(link) {
    await link.focus();
    await page.keyboard.press("Enter");
  }

  // The first screen has the regression, and what changed.
  for (const text of [
    /drifting got worse: invalid replies 0% → /,
    /of trials in both runs, where passRate is of calls/,
    /The settings changed: system/,
    /Unchanged: the schema/,
  ])
    expect((await page.getByText(text).boundingBox()).y).toBeLessThan(400);

  // A regression, a finding, a flip, a cell of the heat map and a point of a trend lead to their trials.
  await follow(page.getByRole("link", { name: "drifting got worse" }));
  expect(await listed()).toBe(summary.baseline.models[1].worse);
  await page.selectOption("#since", "better");
  expect(await listed()).toBe(0);
  for (const [index, { count }] of summary.findings.entries()) {
    await page.locator(`a[href="#finding=${index + 1}"]`).dispatchEvent("click");
    expect(await listed()).toBe(count);
  }
  await follow(page.getByText(/^worse, drifting/).first());
  expect(await openTrial()).toBe(summary.baseline.flips[0].trial);
  for (const cell of await page.locator(".heat tbody tr:first-child a").all()) {
    await follow(cell);
    expect(await cell.textContent()).toMatch(new RegExp(` of ${await listed()}$`));
  }
  await follow(page.locator(`.trends a[href="#run=${before.runId}"]`).first());
  expect(await page.textContent("#scope code")).toBe(`miscall report ${before.runId} --out ${before.runId}.html`);
  expect(await page.textContent(".trends")).toMatch(/baseline[^]*threshold/);

  // The address holds the filters and the open trial.
  await page.click("#clear");
  await page.selectOption("#fault", "altered");
  await follow(page.locator("#entries summary").first());
  const trial = await openTrial();
  expect(await page.textContent("#entries del")).toMatch(/^⇥+$/);
  await page.click("nav a[href='#metrics']");
  await page.reload();
  await ready();
  expect([await page.inputValue("#fault"), await openTrial()]).toEqual(["altered", trial]);
  await follow(page.locator("#entries button.copy").first());
  await page.getByText("Copied").waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(`miscall show ${trial}`);
  const [prompt, fault] = [
    await page.locator("#entries pre").nth(1).textContent(),
    await page.textContent("#entries p.bad"),
  ];
  await page.goBack();
  expect(await openTrial()).toBe(trial);
  await page.goBack();
  expect(await page.locator("#entries details[open]").count()).toBe(0);
  await page.goBack();
  expect(await page.inputValue("#fault")).toBe("");

  // A row stays where it is when it is opened, and so does the one above.
  const [upper, lower] = [0, 1].map((index) => page.locator("#entries > details > summary").nth(index));
  await upper.click();
  await lower.scrollIntoViewIfNeeded();
  const { y } = await lower.boundingBox();
  await lower.click();
  expect([(await lower.boundingBox()).y, await page.locator("#entries > [open]").count()]).toEqual([y, 2]);

  // The navigation has the ranking and the flips, and Back returns from a section.
  await page.evaluate("scrollTo(0, 0)");
  for (const name of ["ranking", "flipped cases"]) await page.locator("nav").getByText(name).dispatchEvent("click");
  await page.evaluate("history.go(-2)");
  await page.waitForFunction("scrollY === 0 && !location.hash.includes('section')");

  // The worst finding is a link, and a flipped case has the baseline's reply beside it.
  await follow(page.getByRole("link", { name: "Read the worst new finding" }));
  expect(await openTrial()).toBe(summary.findings[1].example.trial);
  expect(await page.textContent(".flip")).toMatch(
    new RegExp(`^The baseline: ${before.runId}.*do not allow.*This run.*calls`),
  );

  // Parameters are ranked, kinds of case lead to their trials, and a made-up name is no tool.
  const counts = (await page.locator("#parameters .bar").allTextContents()).map(Number);
  expect([counts.length > 9, counts]).toEqual([true, counts.toSorted((a, b) => b - a)]);
  await follow(page.locator("#parameters a").first());
  expect(await listed()).toBe(counts[0]);
  await follow(page.locator("#kinds").getByRole("link", { name: "hard: exact-text" }));
  expect([await page.inputValue("#kind"), await listed()]).toEqual([
    "hard: exact-text",
    expect.toSatisfy((count) => count > 0),
  ]);
  const madeUp = summary.failures.find(({ kind }) => kind === "unknown-tool").tool;
  expect((await page.textContent("#tool")) + (await page.textContent("#constraints"))).not.toContain(madeUp);
  expect(await page.locator("#findings code:visible").count()).toBe(0);
  await follow(page.locator("#suspects").getByText("list them"));
  expect(await listed()).toBe(summary.suspects[0].count);

  // A search only narrows the list.
  await page.click("#clear");
  const faulty = await listed();
  await page.fill("#search", "order");
  expect(await listed()).toBeLessThanOrEqual(faulty);
  await follow(page.locator("#unlisted a"));
  expect(await listed()).toBeGreaterThan(faulty);
  await page.click("#clear");

  // Search finds what the page shows.
  expect(prompt).toContain("\n");
  for (const text of [trial, prompt, fault]) {
    await page.fill("#search", text);
    expect(await page.locator(`[data-trial="${trial}"]`).count(), text).toBe(1);
  }
  await page.fill("#search", "CLUMSY");
  expect(await listed()).toBeGreaterThan(1);
  await page.fill("#search", "You work in a shop");
  expect(await listed()).toBeGreaterThan(1);
  await page.fill("#search", "nowhere (");
  expect(await page.textContent("#count")).toBe("No trial on this page matches.");

  // On a phone, the page does not scroll sideways, and the names of rows stay in view where a table does.
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  for (const table of [page.locator(".heat"), page.locator(".scroll:has(.name)")]) {
    await table.evaluate((element) => (element.scrollLeft = 2000));
    const { x, width } = await table.locator("tbody th").first().boundingBox();
    expect([x >= 0, width < 200]).toEqual([true, true]);
  }
  await page.waitForSelector("#constraints .frame.scrolls");
  const dots = await page
    .locator(".tracks [role=img]")
    .evaluateAll((all) => all.map((dot) => dot.getBoundingClientRect().right));
  expect(Math.max(...dots)).toSatisfy((right) => right > 350 && right <= 390);
  expect(troubles).toEqual([]);
});

inBrowser("a finding of an audit opens its conversation at the turn, with the earlier call and its error", async () => {
  const wrongSum = refund("A-1042", "Error: <img src=x> does not add up", 300);
  const chatter = Array.from({ length: 20 }, () => ["Hello.", { says: "Hello." }]).flat();
  const conversations = [
    [...chatter, ask, find, wrongSum, wrongSum, refund("A-1042")],
    [ask, refund("Z-9999")],
    ["Can you ship it by air?", { says: "No." }],
  ];
  const own = project({
    "log.jsonl": asLines(conversations.map((steps, index) => ({ messages: chat(steps, index), tools }))),
  });
  const { auditId } = await own.json("audit log.jsonl");
  await own.run(`report ${auditId} --out a.html`);
  const { page, troubles } = await open(own.path("a.html"));
  expect(await page.textContent(".verdict")).toMatch(
    /The worst toolrefund_order[^]*The commonest errors.*does not add up/,
  );
  expect(await page.locator("#unserved li:visible").count()).toBe(0);

  await page.getByRole("link", { name: "record 1, reply 23" }).click();
  expect(await page.textContent(".opens-here")).toMatch(/^reply 23 calls refund_order.*loop: /);
  for (const text of ["Reply 23 makes this call again.", "The tool returned an error.", "loop: refund_order"]) {
    const { y } = await page.locator("#entries").getByText(text).first().boundingBox();
    expect([y > 0, y < 720], text).toEqual([true, true]);
  }
  await page.click("#clear");
  await page.fill("#search", "Z-9999");
  expect(await page.textContent("#entries")).toMatch(/^invented.*record 2/);
  expect([troubles, await page.locator("img").count()]).toEqual([[], 0]);
});
