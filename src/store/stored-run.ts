import type Database from "better-sqlite3";
import type { Case } from "../domain/case.js";
import { slotsPerCase, type Digest, type Run } from "../domain/run.js";
import { isJudged, type CaseTrials, type FullTrial, type JudgedCall, type Trial } from "../domain/trial.js";
import { fullColumns, fullTrialOf, lightColumns, rowOf, trialOf, writtenColumns, type TrialRow } from "./trial-rows.js";

/** One run in the database. It is read a page at a time, so that a run of any size takes the same memory. */
export interface StoredRun {
  run: Run;
  /** Returns the case's position. */
  addCase(one: Case): number;
  /** Writes at once, over whatever the slot held. */
  save(trial: FullTrial): void;
  saveCalls(slot: number, calls: JudgedCall[]): void;
  saveState(digest?: Digest): void;
  /** Every case in order, with the trials that it has so far. */
  cases(): Generator<CaseTrials>;
  fullCases(): Generator<CaseTrials<FullTrial>>;
  trial(slot: number): { case: Case; trial: FullTrial } | undefined;
  inOneTransaction(write: () => void): void;
}

const trialsPerPage = 300;

export function storedRun(db: Database.Database, number: number, run: Run): StoredRun {
  const marks = writtenColumns.replace(/\w+/g, "?");
  const insertTrial = db.prepare(`INSERT OR REPLACE INTO trials (run, ${writtenColumns}) VALUES (?, ${marks})`);
  const insertCase = db.prepare("INSERT INTO cases VALUES (?, ?, ?)");
  const updateCalls = db.prepare("UPDATE trials SET calls = ? WHERE run = ? AND slot = ?");
  const selectCases = db
    .prepare("SELECT body FROM cases WHERE run = ? AND position >= ? ORDER BY position LIMIT ?")
    .pluck();
  const [selectLight, selectFull] = [lightColumns, fullColumns].map((columns) =>
    db.prepare(`SELECT ${columns} FROM trials WHERE run = ? AND slot >= ? AND slot < ? ORDER BY slot`).raw(),
  ) as [Database.Statement, Database.Statement];
  const selectServed = db.prepare(
    "SELECT entry, provider, model FROM trials WHERE run = ? AND served IS NOT NULL GROUP BY entry, model ORDER BY count(*) DESC, model",
  );
  const perCase = slotsPerCase(run.suite);
  let caseCount: number | undefined;

  function page<T extends Trial>(
    first: number,
    length: number,
    select: Database.Statement,
    read: (row: TrialRow) => T,
  ): CaseTrials<T>[] {
    const bodies = selectCases.all(number, first, length) as string[];
    const groups = bodies.map((body, index): CaseTrials<T> => ({
      position: first + index,
      case: JSON.parse(body) as Case,
      trials: [],
    }));
    for (const row of select.all(number, first * perCase, (first + length) * perCase) as TrialRow[]) {
      groups[Math.floor(row[0] / perCase) - first]?.trials.push(read(row));
    }
    return groups;
  }

  /**
   * A provider's refusal of a call is judged, but names no model. In a row of their own, such trials would fail any
   * threshold and flatter the rest, so they join the row that most often served their entry from that provider.
   */
  function placer(): <T extends Trial>(trial: T) => T {
    let rows: { entry: number; provider: string | null; model: string }[] | undefined;
    return (trial) => {
      if (trial.served !== undefined || !isJudged(trial.outcome)) return trial;
      rows ??= selectServed.all(number) as NonNullable<typeof rows>;
      const own = rows.find(
        ({ entry, provider }) => entry === trial.entry && (trial.provider ?? provider) === provider,
      );
      return own ? { ...trial, model: own.model } : trial;
    };
  }

  function* pages<T extends Trial>(select: Database.Statement, read: (row: TrialRow) => T): Generator<CaseTrials<T>> {
    const length = Math.ceil(trialsPerPage / perCase);
    const place = placer();
    for (let first = 0; ; first += length) {
      const groups = page(first, length, select, (row) => place(read(row)));
      yield* groups;
      if (groups.length < length) return;
    }
  }

  return {
    run,
    addCase(one) {
      caseCount ??= db.prepare("SELECT count(*) FROM cases WHERE run = ?").pluck().get(number) as number;
      insertCase.run(number, caseCount, JSON.stringify(one));
      return caseCount++;
    },
    save: (trial) => void insertTrial.run(number, ...rowOf(trial, run.suite)),
    saveCalls: (slot, calls) => void updateCalls.run(JSON.stringify(calls), number, slot),
    saveState(digest) {
      db.prepare("UPDATE runs SET state = ?, digest = ? WHERE number = ?").run(
        JSON.stringify(run.state),
        digest ? JSON.stringify(digest) : null,
        number,
      );
    },
    cases: () => pages(selectLight, trialOf),
    fullCases: () => pages(selectFull, fullTrialOf),
    trial(slot) {
      const [group] = page(Math.floor(slot / perCase), 1, selectFull, fullTrialOf);
      const trial = group?.trials.find((one) => one.slot === slot);
      return group && trial && { case: group.case, trial };
    },
    inOneTransaction: (write) => db.transaction(write).immediate(),
  };
}
