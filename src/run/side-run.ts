import type { Case } from "../domain/case.js";
import { slotsPerCase, type Run } from "../domain/run.js";
import type { Suite } from "../domain/suite.js";
import type { FullTrial } from "../domain/trial.js";
import { definitionOf, type Tool } from "../schema/tools.js";
import type { Store } from "../store/store.js";
import { templatesOf, type Connection } from "./connect.js";
import { correctionTurn, firstTurn } from "./trial.js";

/** Trials that are sent one by one as a search goes. They are stored, so that they can be replayed, and enter no rate. */
export interface SideRun {
  id: string;
  /** `mayCorrect` is asked whether an invalid reply is to get its correction turn. */
  send(entry: number, one: Case, mayCorrect?: () => boolean): Promise<FullTrial | undefined>;
}

/** The models are shown the suite's tools, and judged by `judgedBy`. */
export function startSideRun(
  kind: Run["kind"],
  store: Store,
  connection: Connection,
  suite: Suite,
  shown: Tool[],
  judgedBy = shown,
): SideRun {
  const requests = templatesOf(suite, shown);
  const stored = store.create(
    {
      kind,
      suite: { ...suite, tools: judgedBy.map(definitionOf), repeats: 1, guard: undefined },
      requests,
      coverage: [],
    },
    [],
  );
  const subjects = requests.map((template, entry) => connection.subject(entry, template, judgedBy, suite.system));
  return {
    id: stored.run.id,
    send(entry, one, mayCorrect) {
      const subject = subjects[entry];
      const lane = connection.lanes.find(({ entries }) => entries.includes(entry));
      if (!subject || !lane) throw new RangeError(`There is no model ${entry}.`);
      return lane.limit(async () => {
        const first = await firstTurn(subject, one, { slot: 0, entry });
        const trial = (first?.followUp && mayCorrect?.() && (await correctionTurn(subject, one, first))) || first;
        if (!trial) return undefined;
        trial.slot = stored.addCase(one) * slotsPerCase(stored.run.suite) + entry;
        stored.save(trial);
        return trial;
      });
    },
  };
}
