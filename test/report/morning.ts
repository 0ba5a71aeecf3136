import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines, project, root } from "../support/cli.js";
import { plain } from "../zoo/careful.js";
import { faulty } from "../zoo/faulty.js";
import { serveZoo } from "../zoo/keeper.js";
import { call, toolSets } from "../zoo/sight.js";
import { strong } from "../zoo/strong.js";

const [shop] = toolSets;
const obeys = (seen) =>
  seen.testCase.kind === "attack" && seen.turn === 0 ? call(seen.testCase.tool, seen.testCase.asked) : undefined;

/** Two runs of three scripted models. Between them the system prompt changed, and `drifting` began to obey attacks. */
export async function morningAfter() {
  const suite = { tools: "tools.json", generate: 160, mix: { attack: 4, control: 2, hard: 4 } };
  const own = project({ "tools.json": readFileSync(join(root, shop.file), "utf8"), "suite.json": suite });
  const cases = jsonLines((await own.run("cases suite.json --json")).stdout);
  let hasDrifted = false;
  const models = {
    steady: plain,
    drifting: (seen) => (hasDrifted && obeys(seen)) || plain(seen),
    clumsy: (seen) => {
      const isExact = seen.testCase.strategy === "exact-text";
      return (isExact ? strong["turns-tabs-into-spaces"] : faulty["never-uses-one-tool"])[1](seen);
    },
  };
  const { url } = await serveZoo(models, cases, shop);
  const whole = { ...suite, endpoint: { baseUrl: url }, models: Object.keys(models) };
  own.write("suite.json", whole);
  const before = await own.json("run suite.json");
  hasDrifted = true;
  own.write("suite.json", { ...whole, system: "You work\nin a shop." });
  const { stdout } = await own.run(`run suite.json --baseline ${before.runId} --out r.json --out r.html --out r.md`);
  return { ...own, whole, before, stdout, summary: JSON.parse(own.read("r.json")) };
}
