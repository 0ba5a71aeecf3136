// npm run bench:hunt. The distinct failures that a hunt and a plain run find, for the same number of requests.
// The models are the zoo's, each with a fault that strikes only a few of the cases that could provoke it.
import { createHash } from "node:crypto";
import { allowedBy } from "../src/core/domain/allowed.js";
import { canBeDone, stepsOf } from "../src/core/domain/case.js";
import { signatureKey } from "../src/core/domain/finding.js";
import { defaultMix } from "../src/core/domain/suite.js";
import { caseSourceOf } from "../src/core/generate/case-source.js";
import { generateCases } from "../src/core/generate/generate.js";
import { createJudge } from "../src/core/judge/call.js";
import { allFailuresOf } from "../src/core/metrics/failures.js";
import { readReply } from "../src/io/endpoint/read-reply.js";
import { loadSuite } from "../src/io/suite/load.js";
import { huntModel } from "../src/jobs/hunt/hunt-model.js";
import { resultGiverOf } from "../src/jobs/run/results.js";
import { worldOf } from "../src/core/world/describe.js";
import { playTrial } from "../src/jobs/run/trial.js";
import { plain } from "../test/zoo/careful.js";
import { sightOf, toolSets } from "../test/zoo/sight.js";
import { strong } from "../test/zoo/strong.js";

const [requests, target] = [Number(process.argv[2] ?? 500), 3];
const shares = [0.01, 0.03, 0.05];
const chance = (...parts) => createHash("md5").update(parts.join()).digest().readUInt32LE() / 2 ** 32;

/** Plays cases with a model of the zoo, and counts the requests. Whether its fault strikes depends on the case alone. */
async function player({ suite, tools }, toolSet, fault, strikes) {
  const names = tools.map(({ name }) => name);
  const world = worldOf(tools, suite);
  const common = {
    entry: { id: "zoo" },
    judge: createJudge(tools, suite),
    world,
    giveResults: await resultGiverOf(suite, world),
    accepts: () => false,
    suite,
  };
  const counter = { sent: 0 };
  function play(testCase, mayCorrect) {
    const shown = { ...testCase, steps: stepsOf(testCase), done: canBeDone(testCase), allows: allowedBy(testCase) };
    const model = strikes(testCase.id) ? fault : plain;
    async function ask({ messages }) {
      if (counter.sent++ >= requests) return undefined;
      const { text = null, calls = [] } = model(sightOf(shown, messages, tools, toolSet));
      const made = calls.map(([name, values], index) => ({
        id: `call_${index}`,
        function: { name, arguments: JSON.stringify(values) },
      }));
      const body = JSON.stringify({ choices: [{ message: { content: text, tool_calls: made } }] });
      return { reply: readReply({ status: 200, headers: {}, body }, { names }), raw: body, ms: 0 };
    }
    return playTrial({ ...common, player: ask }, testCase, { slot: 0, entry: 0 }, { mayCorrect: () => mayCorrect });
  }
  return play;
}

async function foundByRun(play, cases) {
  const found = new Set();
  for (const testCase of cases) {
    const trial = await play(testCase, true);
    if (!trial) break;
    for (const failure of allFailuresOf(trial)) found.add(signatureKey(failure));
  }
  return found.size;
}

// A model that makes no call has no failure with a place and a kind, so neither job would count one.
const faults = Object.entries(strong).filter(([, [kind]]) => kind !== "controlCalls");
const totals = new Map(shares.map((share) => [share, { run: 0, hunt: 0, models: 0, foundByRun: 0, foundByHunt: 0 }]));
for (const toolSet of toolSets) {
  const loaded = await loadSuite(toolSet.file, {}, {});
  const { suite, tools } = loaded;
  const source = caseSourceOf(tools, suite);
  for (const [index, share] of shares.entries()) {
    const cases = [...generateCases(source, { ...suite, count: requests, seed: index + 1 })];
    for (const [seed, [name, [, fault]]] of faults.entries()) {
      const strikes = (id) => chance(name, share, id) < share;
      const run = await foundByRun(await player(loaded, toolSet, fault, strikes), cases);
      const play = await player(loaded, toolSet, fault, strikes);
      const setup = {
        source,
        tools,
        wordings: suite.wordings,
        seed: seed + 100 * index,
        mix: defaultMix,
        requests,
        concurrency: 1,
      };
      const hunt = (await huntModel({ ...setup, send: (testCase) => play(testCase, false) })).found.length;
      const total = totals.get(share);
      const counts = { run, hunt, models: 1, foundByRun: Math.sign(run), foundByHunt: Math.sign(hunt) };
      for (const [key, count] of Object.entries(counts)) total[key] += count;
    }
  }
}

console.log(
  `${faults.length} faults on ${toolSets.length} sets of tools, ${requests} requests each, shrinking included:`,
);
for (const [share, { run, hunt, models, foundByRun, foundByHunt }] of totals)
  console.log(
    `  striking ${100 * share}%: run ${run} failures, in ${foundByRun} of ${models} models; hunt ${hunt}, in ${foundByHunt}`,
  );
const [run, hunt] = ["run", "hunt"].map((job) => [...totals.values()].reduce((sum, total) => sum + total[job], 0));
console.log(
  `${hunt >= target * run ? "ok" : "MISSED"}  run ${run}, hunt ${hunt}: ${(hunt / run).toFixed(1)} times as many, against a target of ${target}`,
);
if (hunt < target * run) process.exitCode = 1;
