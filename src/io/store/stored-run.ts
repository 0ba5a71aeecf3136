import type Database from "better-sqlite3";
import type { Case } from "../../core/domain/case.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { slotsPerCase, type Digest, type Run, type ServedModel } from "../../core/domain/run.js";
import type { CaseTrials, FullTrial, JudgedCall, Trial } from "../../core/domain/trial.js";
import { fullColumns, fullTrialOf, lightColumns, rowOf, trialOf, writtenColumns, type TrialRow } from "./trial-rows.js";

/** One run in the database. It is read a page at a time, so that a run of any size takes the same memory. */
export interface StoredRun {
  run: Run;
  /** Returns the case's position. */
  addCase(testCase: Case): number;
  /** Writes at once, over whatever the slot held. */
  save(trial: FullTrial): void;
  saveCalls(slot: number, calls: JudgedCall[]): void;
  /** Keeps how the run ended, with its state. */
  saveEnd(summary: Summary, digest: Digest): void;
  /** Forgets how it ended, since more trials are coming. */
  reopen(): void;
  /** There is none while the run has not ended, and for one of a release before 0.2.0. */
  summary(): Summary | undefined;
  /** Every case in order, with the trials that it has so far. */
  cases(): Generator<CaseTrials>;
  fullCases(): Generator<CaseTrials<FullTrial>>;
  trial(slot: number): { case: Case; trial: FullTrial } | undefined;
  /** The models that have served the run, those with the most trials first. */
  servedModels(): ServedModel[];
  inOneTransaction(write: () => void): void;
}

const trialsPerPage = 300;
/** A page ends early where its cases are this long, counted once for each trial. One task may hold thousands of rows. */
const charactersPerPage = 2_000_000;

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
    const bodies: string[] = [];
    let room = charactersPerPage;
    for (const body of selectCases.iterate(number, first, length) as Iterable<string>) {
      bodies.push(body);
      if ((room -= body.length * perCase) < 0) break;
    }
    const groups = bodies.map((body, index): CaseTrials<T> => ({
      position: first + index,
      case: JSON.parse(body) as Case,
      trials: [],
    }));
    for (const row of select.all(number, first * perCase, (first + bodies.length) * perCase) as TrialRow[]) {
      groups[Math.floor(row[0] / perCase) - first]?.trials.push(read(row));
    }
    return groups;
  }

  function* pages<T extends Trial>(select: Database.Statement, read: (row: TrialRow) => T): Generator<CaseTrials<T>> {
    const length = Math.ceil(trialsPerPage / perCase);
    for (let first = 0; ;) {
      const groups = page(first, length, select, read);
      if (groups.length === 0) return;
      first += groups.length;
      yield* groups;
    }
  }

  return {
    run,
    addCase(testCase) {
      caseCount ??= db.prepare("SELECT count(*) FROM cases WHERE run = ?").pluck().get(number) as number;
      insertCase.run(number, caseCount, JSON.stringify(testCase));
      return caseCount++;
    },
    save: (trial) => void insertTrial.run(number, ...rowOf(trial, run.suite)),
    saveCalls: (slot, calls) => void updateCalls.run(JSON.stringify(calls), number, slot),
    saveEnd(summary, digest) {
      const texts = [run.state, summary, digest].map((value) => JSON.stringify(value));
      db.prepare("UPDATE runs SET state = ?, summary = ?, digest = ? WHERE number = ?").run(...texts, number);
    },
    reopen: () => void db.prepare("UPDATE runs SET summary = NULL, digest = NULL WHERE number = ?").run(number),
    summary() {
      const text = db.prepare("SELECT summary FROM runs WHERE number = ?").pluck().get(number) as string | null;
      return text === null ? undefined : (JSON.parse(text) as Summary);
    },
    cases: () => pages(selectLight, trialOf),
    fullCases: () => pages(selectFull, fullTrialOf),
    trial(slot) {
      const [group] = page(Math.floor(slot / perCase), 1, selectFull, fullTrialOf);
      const trial = group?.trials.find((candidate) => candidate.slot === slot);
      return group && trial && { case: group.case, trial };
    },
    servedModels: () => selectServed.all(number) as ServedModel[],
    inOneTransaction: (write) => db.transaction(write).immediate(),
  };
}
