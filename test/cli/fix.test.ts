import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { wordingsWith } from "../../src/io/suite/wordings.js";
import { project } from "../support/cli.js";
import { calls, fails, says, serve } from "../support/server.js";
import { object } from "../support/tools.js";

const input_schema = object(
  { volume: { type: "integer", minimum: 1, maximum: 11 }, tone: { type: "string", description: "One of warm, cold." } },
  { required: ["volume"] },
);
const files = {
  "tools.json": { server: "kept", tools: [{ name: "set_volume", description: "Set the volume.", input_schema }] },
};
const volumeIn = (prompt) => Number(/volume(?:: | should be |, use | )(-?[\d.]+)/i.exec(prompt)?.[1]);
const fix = (server, own = project(files), flags = "") =>
  own.json(`fix tools.json --base-url ${server.url} --model m --max-requests 600${flags}`);

/** Passes on any whole volume, but for one out of range once `isWarned` says so. */
const obeying = (isWarned) => (request) => {
  const volume = volumeIn(request.prompt);
  const refuses =
    !Number.isInteger(volume) || request.isCorrection || (isWarned(request.body) && (volume < 1 || volume > 11));
  return refuses ? says("Which volume?") : calls("set_volume", { volume });
};
const descriptionIn = (body) => body.tools[0].function.parameters.properties.volume.description ?? "";

test("where faults stop once the limit is in the description, fix finds that edit and answers better", async () => {
  const server = await serve(obeying((body) => descriptionIn(body).includes("at most 11")));
  const own = project(files);
  const result = await fix(server, own);
  expect(result).toMatchObject({
    code: 0,
    verdict: "better",
    edits: [{ id: "state-limits" }],
    heldOut: { invalid: { after: 0 } },
  });
  expect(server.requests.length).toBeLessThanOrEqual(600);
  expect(result.diff).toMatch(/^\+ .*at most 11/m);
  expect(JSON.parse(own.read("tools.fixed.json"))).toMatchObject({
    server: "kept",
    tools: [{ input_schema: { properties: { volume: { maximum: 11 } } } }],
  });
  expect(JSON.parse(own.read("tools.json"))).toEqual(files["tools.json"]);

  const marks = wordingsWith()
    .filter(({ split }) => split === "held-out")
    .flatMap(({ text }) => /^[A-Z][\w' ]{18}/.exec(text) ?? []);
  const versions = server.requests
    .filter(({ prompt }) => marks.some((mark) => prompt.includes(mark)))
    .map(({ body }) => JSON.stringify([body.tools, body.messages[0].role]));
  expect(new Set(versions).size).toBe(2);
  expect(await own.run(`fix tools.json --base-url ${server.url} --model m`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is there already"),
  });
});

test("where the wording is ignored, fix answers no evidence, and says what does help", async () => {
  const server = await serve((request) =>
    obeying(() => createHash("md5").update(`${request.index}`).digest()[0] < 128)(request),
  );
  const { code, stdout } = await project(files).run(
    `fix tools.json --base-url ${server.url} --model m --max-requests 600 --concurrency 1`,
  );
  expect(code).toBe(3);
  expect(stdout).toMatch(/Verdict: no evidence[^]*No wording was shown to help[^]*corrected or withdrew/);
});

test("an edit that stops the model calling at all is worse, and is not written", async () => {
  const original = JSON.stringify(input_schema);
  const isEdited = (body) =>
    body.messages[0].role === "system" ||
    JSON.stringify(body.tools[0].function.parameters) !== original ||
    body.tools[0].function.description !== "Set the volume.";
  const server = await serve((request) => (isEdited(request.body) ? says("No.") : obeying(() => false)(request)));
  const own = project(files);
  expect(await fix(server, own)).toMatchObject({ code: 1, verdict: "worse" });
  expect(existsSync(own.path("tools.fixed.json"))).toBe(false);
});

test("an edit that refuses calls which were valid is listed apart, and both sides are judged by it", async () => {
  const server = await serve(({ body, prompt, isCorrection }) => {
    const { enum: tones } = body.tools[0].function.parameters.properties.tone;
    const volume = volumeIn(prompt);
    const tone = /"(warm|cold)"/.exec(prompt)?.[1];
    const isUnclear = !Number.isInteger(volume) || volume < 1 || volume > 11 || (/tone/i.test(prompt) && !tone);
    return isCorrection || isUnclear ? says("Which?") : calls("set_volume", { volume, tone: tones ? tone : "shrill" });
  });
  expect(await fix(server, undefined, " --only attack,control")).toMatchObject({
    verdict: "better",
    tightened: [{ path: "/tone", keyword: "enum", after: ["cold", "warm"] }],
  });
});

test.each([
  ["replies turn empty", "m", (request, isEdited) => (isEdited ? says("") : obeying(() => false)(request))],
  [
    "one of three models is harmed",
    "m --model n --model harmed",
    (request, isEdited) => obeying(() => isEdited !== (request.model === "harmed"))(request),
  ],
])("an edit is not better where %s", async (_, models, reply) => {
  const server = await serve((request) => reply(request, descriptionIn(request.body).includes("at most 11")));
  const { verdict, edits } = await project(files).json(`fix tools.json --base-url ${server.url} --model ${models}`);
  expect([verdict, edits.length > 0]).toEqual(["no-evidence", true]);
});

test("a proposal that was never tested is not written", async () => {
  const server = await serve((request) =>
    request.index < 80 ? obeying(() => false)(request) : fails(402, { message: "Pay up" }),
  );
  expect(await fix(server)).toMatchObject({ code: 3, files: [], problems: [expect.stringContaining("given up")] });
});

test("a drafter's descriptions are tried like any edit", async () => {
  const draft =
    'Here: ```json\n{"description": "Set the volume.", "parameters": {"volume": "It goes to eleven."}, "maximum": 99}\n```';
  const server = await serve((request) =>
    request.model === "writer" ? says(draft) : obeying((body) => descriptionIn(body).includes("eleven"))(request),
  );
  expect(await fix(server, project(files), " --drafter writer")).toMatchObject({
    verdict: "better",
    edits: [{ id: "drafted" }],
  });
});
