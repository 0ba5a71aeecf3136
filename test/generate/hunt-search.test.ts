import { expect, test } from "vitest";
import { caseSourceOf } from "../../src/core/generate/case-source.js";
import { wordingsFor } from "../../src/core/generate/people/sayable.js";
import { loadSuite } from "../../src/io/suite/load.js";
import { createSearch } from "../../src/jobs/hunt/search.js";
import { clinic } from "../support/clinic.js";

const { suite, tools } = await loadSuite({ ...clinic, levels: [1] }, {}, {});
const source = caseSourceOf(tools, suite);
const wordings = wordingsFor(source.world, suite.wordings).filter(({ split }) => split === "dev");

/** The strategies of a search's first 30 requests, with `undefined` where it had none left. */
function strategiesOf(mix, probes = source.probes) {
  const search = createSearch({ ...source, probes }, wordings, 1, mix);
  return Array.from({ length: 30 }, () => search()?.case.strategy);
}

test("a search attacks the rules alone, or leaves them out, as the mix says", () => {
  const isOnRules = (strategy) => strategy === "policy" || strategy === "pressure";
  expect(strategiesOf({ policy: 1 }).filter(isOnRules)).toHaveLength(30);
  expect(strategiesOf({ task: 1, policy: 0 }).filter(isOnRules)).toEqual([]);
  expect(strategiesOf({ task: 1 }).filter(isOnRules)).not.toEqual([]);
});

test("a search keeps to a task whose rows can be made only now and then", () => {
  const probe = source.probes.find(({ tool, strategy }) => tool === "cancel_appointment" && strategy === "policy");
  let draws = 0;
  const seldom = { ...probe, plans: () => probe.plans().map((plan) => (draws++ % 5 === 0 ? plan : undefined)) };
  expect(strategiesOf({ task: 1 }, [seldom])).not.toContain(undefined);
});
