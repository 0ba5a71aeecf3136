import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import { slotsPerCase, type Run } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import { definitionOf } from "../../core/domain/tool.js";
import type { FullTrial } from "../../core/domain/trial.js";
import { knownFailures } from "../../core/metrics/known.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Store } from "../../io/store/store.js";
import { templatesOf, type Connection } from "./connect.js";
import { testedModels } from "./tested-models.js";
import { playTrial } from "./trial.js";

/** Trials that are sent one by one as a search goes. They are stored, so that they can be replayed, and enter no rate. */
export interface SideRun {
  id: string;
  /** `mayCorrect` is asked whether an invalid reply is to get its correction turn. Known failures are left out. */
  send(entry: number, testCase: Case, mayCorrect?: () => boolean): Promise<FullTrial | undefined>;
}

/** The models are shown the suite's tools, and judged by `judgedBy`. */
export async function startSideRun(
  kind: Run["kind"],
  store: Store,
  connection: Connection,
  suite: Suite,
  shown: Tool[],
  judgedBy = shown,
): Promise<SideRun> {
  const requests = templatesOf(suite, shown);
  const models = await testedModels(connection, suite, requests, judgedBy);
  const stored = store.create(
    {
      kind,
      suite: { ...suite, tools: judgedBy.map(definitionOf), repeats: 1, guard: undefined },
      requests,
      coverage: [],
    },
    [],
  );
  const known = knownFailures(stored.run);
  return {
    id: stored.run.id,
    send(entry, testCase, mayCorrect = () => false) {
      const lane = connection.lanes.find(({ entries }) => entries.includes(entry));
      if (!lane) throw new RangeError(`There is no model ${entry}.`);
      return lane.limit(async () => {
        const trial = await playTrial(itemAt(models, entry), testCase, { slot: 0, entry }, { mayCorrect });
        if (!trial) return undefined;
        trial.slot = stored.addCase(testCase) * slotsPerCase(stored.run.suite) + entry;
        stored.save(trial);
        return known.without(trial, testCase);
      });
    },
  };
}
