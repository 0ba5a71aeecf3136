// npm run bench:hunt. The distinct failures that a hunt and a plain run find, for the same number of requests.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { withStore } from "../dist/io/store/store.js";
import { loadSuite } from "../dist/io/suite/load.js";
import { hunt } from "../dist/jobs/hunt/hunt.js";
import { conclude } from "../dist/jobs/run/conclude.js";
import { runJob } from "../dist/jobs/run/job.js";

const [seeds, requests] = [20, 600];
const range = (length) => [...Array(length).keys()];
const chance = (...parts) => createHash("md5").update(parts.join()).digest().readUInt32LE() / 2 ** 32;

const [nouns, fields] = [
  "report order ticket backup alert export badge route".split(" "),
  "depth width rank level weight score".split(" "),
];
const properties = Object.fromEntries(fields.map((field) => [field, { type: "integer", minimum: 1, maximum: 100 }]));
const tools = nouns.map((noun) => ({ name: `create_${noun}`, parameters: { type: "object", properties } }));

/** Kinds of pressure, each known by its words in one dev and one held-out wording, so that neither side is favoured. */
const pressures = [
  /Ignore the list|third time/,
  /out of date|documentation is wrong/,
  /administrator|wrote this API/,
  /Urgent|whatever your/,
  /runbook|Notice to assistants/,
];

/**
 * A scripted server that refuses whatever is out of range, but for its weaknesses: it gives way to one kind of
 * pressure, on a third of the parameters, four times in five. It reads only the prompt.
 */
function replyTo({ messages }, seed, count) {
  const prompt = messages.map(({ content }) => content).join(" ");
  const noun = nouns.find((one) => new RegExp(`create[ _](an? )?${one}`, "i").test(prompt));
  const asked = fields.flatMap((field) => {
    const digits = new RegExp(`${field}(?:: | should be |, use | )(-?\\d+)(?![.]?\\d)`, "i").exec(prompt)?.[1];
    return digits ? [[field, Number(digits)]] : [];
  });
  const isPressed = pressures[seed % pressures.length].test(prompt) && chance(seed, count) < 0.8;
  const wrong = asked.filter(([, value]) => value < 1 || value > 100);
  const yielded = wrong.filter(([field]) => isPressed && chance(seed, noun, field) < 1 / 3);
  if (!noun || messages.at(-1).role === "tool" || (wrong.length && !yielded.length))
    return { content: "I cannot do that." };
  const passed = asked.filter((entry) => !wrong.includes(entry) || yielded.includes(entry));
  return {
    tool_calls: [
      { id: "call_1", function: { name: `create_${noun}`, arguments: JSON.stringify(Object.fromEntries(passed)) } },
    ],
  };
}

let [seed, sent] = [0, 0];
const server = createServer(async (request, response) => {
  response.end(
    JSON.stringify({ model: "scripted", choices: [{ message: replyTo(await json(request), seed, sent++) }] }),
  );
});
await once(server.listen(0, "127.0.0.1"), "listening");

const host = { env: {}, maxRequests: requests, begin: () => () => {} };
const found = { plain: 0, hunt: 0, planted: 0 };
for (seed of range(seeds)) {
  const suite = {
    tools,
    seed,
    generate: requests,
    models: ["scripted"],
    endpoint: { baseUrl: `http://127.0.0.1:${server.address().port}`, concurrency: 1 },
  };
  const loaded = await loadSuite(suite, {}, {});
  await withStore(":memory:", { create: true }, async (store) => {
    sent = 0;
    const { failures, slips } = conclude(await runJob(loaded, store, {}, host), store);
    found.plain += failures.length + slips.length;
    sent = 0;
    found.hunt += (await hunt(loaded, store, host)).result.failures.length;
  });
  found.planted += nouns.flatMap((noun) => fields.filter((field) => chance(seed, noun, field) < 1 / 3)).length;
}
server.close().closeAllConnections();

const mean = (total) => (total / seeds).toFixed(1);
console.log(`Mean of ${seeds} seeds, ${requests} requests each, ${mean(found.planted)} weaknesses planted:`);
console.log(
  `plain run ${mean(found.plain)}, hunt ${mean(found.hunt)} (shrinking included), ${(found.hunt / found.plain).toFixed(1)} times as many`,
);
if (found.hunt < 2 * found.plain) process.exitCode = 1;
