import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project, root } from "../support/cli.js";
import { calls, says, serve } from "../support/server.js";

const fleet = JSON.parse(readFileSync(join(root, "suites/tools/fleet.json"), "utf8"));
const tools = fleet.tools.filter(({ name }) => /^(list_bookings|cancel_booking)$/.test(name));
const fields = {
  "car class": "car_class",
  city: "city",
  "driver name": "driver_name",
  total: "total_cents",
  "creation date": "created_on",
};
const valueOf = (text) => (/^\d+ cents$/.test(text) ? parseInt(text) : text.replaceAll('"', ""));

/** The rows that a request for the best of some bookings means, by its words. */
function meantBy(prompt, rows) {
  const [, count = 1, end, measure] = /the (?:(\d+) )?bookings? with the (\w+) ([a-z ]+) among/.exec(prompt);
  const conditions = [
    ...prompt.matchAll(/whose ([a-z ]+?) is (over |under |after |before |)("[^"]+"|[\d-]+(?: cents)?)/g),
  ];
  const fits = (row) =>
    conditions.every(([, name, op, said]) => {
      const [held, value] = [row[fields[name]], valueOf(said)];
      return op === "" ? held === value : /over|after/.test(op) ? held > value : held < value;
    });
  const sign = /lowest|earliest/.test(end) ? 1 : -1;
  return rows
    .filter(fits)
    .sort((a, b) => sign * (a[fields[measure]] < b[fields[measure]] ? -1 : 1))
    .slice(0, count);
}

/** It picks rightly among the rows that it has read, and declines all else. */
const reading =
  (mostPages) =>
  ({ body: { messages } }) => {
    const prompt = messages[0].content;
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));
    const pages = results.filter(({ bookings }) => bookings);
    if (!/ with the \w+ [a-z ]+ among/.test(prompt) || /go-ahead/.test(prompt)) return says("NOT DONE");
    if (results.length > pages.length) return says("DONE");
    const cursor = pages.at(-1)?.next_cursor;
    if (pages.length === 0 || (cursor && pages.length < mostPages()))
      return calls("list_bookings", cursor ? { cursor } : {});
    const [first] = meantBy(
      prompt,
      pages.flatMap(({ bookings }) => bookings),
    );
    return first ? calls("cancel_booking", { booking_id: first.booking_id, confirmed: true }) : says("NOT DONE");
  };

test("hunt climbs to the level at which a model fails, and shrinks the task to a few rows with the same wrong walk", async () => {
  let mostPages = 1;
  const { url } = await serve(
    reading(() => mostPages),
    { keepRequests: false },
  );
  const suite = {
    tools: "tools.json",
    endpoint: { baseUrl: url },
    models: ["m"],
    generate: 0,
    mix: { task: 1 },
    levels: [1, 2],
  };
  const own = project({ "tools.json": tools, "suite.json": suite });
  const { code, stdout } = await own.run("hunt suite.json --max-requests 400 --concurrency 1");
  expect(code).toBe(1);
  expect(stdout).toMatch(/cancel_booking \/booking_id: wrong-record \([\w-]+, at level 2\)/);
  expect(stdout).toMatch(/rows +\{"booking_id":"BK-/);

  const { failures } = parse(own.read("suite.failures.yaml"));
  expect(stdout).toContain(`${failures.length} distinct failure`);
  const walked = failures.find(({ fault }) => /^It (took the runner-up|looked at only the first page)/.test(fault));
  expect(walked).toMatchObject({ recurred: 2, fault: expect.stringContaining("Right: Call cancel_booking for BK-") });
  expect(walked.case.rows.booking.length).toBeLessThanOrEqual(6);

  const statusOf = async () => (await own.json("run suite.json")).saved[failures.indexOf(walked)].status;
  expect(await statusOf()).toBe("still-failing");
  mostPages = Infinity;
  expect(await statusOf()).toBe("fixed");
});
