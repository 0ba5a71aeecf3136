import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { hostileRun } from "../support/hostile.js";

const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);

// Where there is no browser it is skipped, but never in CI.
test.skipIf(!executablePath && !process.env.CI)(
  "the HTML report works offline and by keyboard, in light and dark",
  async () => {
    const { path } = await hostileRun();
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true });
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => request.url().startsWith("file:") || troubles.push(request.url()));
    await page.goto(pathToFileURL(path("r.html")).href);
    await page.waitForSelector("#entries:not([aria-busy])");
    expect(await page.textContent("#count")).toBe("3 of 3 trials shown");

    await page.selectOption("#kind", "enum");
    await page.focus("#search");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#entries mark");
    expect(await page.textContent("#entries mark")).toBe('"mars"');
    expect(await page.textContent("#entries")).toMatch(/<img src=x[^]*The call was refused[^]*miscall replay r\w+\.0/);
    expect(await page.locator("td.never").count()).toBeGreaterThan(0);

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    expect([troubles, await page.locator("img").count()]).toEqual([[], 0]);
  },
);
