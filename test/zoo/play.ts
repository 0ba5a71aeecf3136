import { runSuite } from "../../dist/index.js";
import { loadSuite } from "../../src/io/suite/load.js";
import { planJob } from "../../src/jobs/run/job.js";
import { caseLine } from "../../src/report/cases.js";
import { serveZoo } from "./keeper.js";

/** The cases of a suite, as `miscall cases --json` gives them. */
export async function casesOfZoo(suite, options = {}) {
  const { cases } = await planJob(await loadSuite(suite, {}, {}), options, options.db);
  return [...cases].map((testCase) => JSON.parse(caseLine(testCase, [], suite.confirm)));
}

/** Runs a suite on these models, in this process. `options` are those of `runSuite`. */
export async function playZoo(suite, models, toolSet, options = {}) {
  const { url } = await serveZoo(models, await casesOfZoo(suite, options), toolSet);
  return runSuite({ ...suite, endpoint: { baseUrl: url, concurrency: 32 }, models: Object.keys(models) }, options);
}
