import { randomBytes } from "node:crypto";
import { InputError } from "../../core/base/input-error.js";
import type { Case } from "../../core/domain/case.js";
import type { Digest, Run, RunEntry } from "../../core/domain/run.js";
import { metricNames } from "../../core/domain/suite.js";
import { metricOf } from "../../core/stats/interval.js";
import { ownPackage } from "../suite/shipped-file.js";
import { storedAudits, type StoredAudits } from "./audits.js";
import { openDatabase } from "./database.js";
import { locksBeside } from "./locks.js";
import { storedRun, type StoredRun } from "./stored-run.js";

type Defaulted = "startedAt" | "state" | "release";
export type NewRun = Omit<Run, "id" | Defaulted> & Partial<Pick<Run, Defaulted>>;

export interface Store {
  file: string;
  /** The run and all its cases are written together, or not at all. `fill` joins in that. */
  create(run: NewRun, cases: Iterable<Case>, fill?: (stored: StoredRun) => void): StoredRun;
  /** The newest first. */
  list(): RunEntry[];
  /** By its ID or the start of it; without one, the latest. */
  open(id?: string): StoredRun;
  audits: StoredAudits;
  /** Takes a lock until the store is closed or the process dies. It is false where another process has it. */
  lock(name: string): boolean;
  close(): void;
}

const jsonColumns = ["shard", "suite", "requests", "coverage", "world", "baseline", "state"] as const;
type RunRow = Record<(typeof jsonColumns)[number] | "digest", string | null> &
  Pick<Run, "id" | "kind"> & { number: number; name: string; started_at: string; judged_by: string | null };

function parsed<T>(text: string | null): T | undefined {
  return text === null ? undefined : (JSON.parse(text) as T);
}

/** A metric that came after the run was not measured in it. */
function withEveryMetric(digest: Digest): Digest {
  const unmeasured = Object.fromEntries(metricNames.map((name) => [name, metricOf({ count: 0, of: 0, units: 0 })]));
  return {
    ...digest,
    models: digest.models.map((model) => ({ ...model, metrics: { ...unmeasured, ...model.metrics } })),
  };
}

export function openStore(file: string, options: { create: boolean }): Store {
  const { db, close } = openDatabase(file, options);
  const locks = locksBeside(db);

  function list(): RunEntry[] {
    const rows = db
      .prepare("SELECT id, kind, name, started_at, judged_by, shard, digest FROM runs ORDER BY number DESC")
      .all() as RunRow[];
    return rows.map(({ id, kind, name, started_at, judged_by, shard, digest }) => ({
      id,
      kind,
      name,
      startedAt: started_at,
      release: judged_by,
      shard: parsed<Run["shard"]>(shard),
      digest: digest === null ? undefined : withEveryMetric(JSON.parse(digest) as Digest),
    }));
  }

  return {
    file,
    list,
    create(fresh, cases, fill) {
      // It starts with a letter, so that no spreadsheet takes it for a number.
      const run: Run = {
        id: `r${randomBytes(4).toString("hex").slice(1)}`,
        startedAt: new Date().toISOString(),
        release: ownPackage.version,
        state: { givenUp: {} },
        ...fresh,
      };
      const insert = db.prepare(
        `INSERT INTO runs (id, kind, name, started_at, judged_by, ${jsonColumns.join()}) VALUES (?, ?, ?, ?, ?, ${jsonColumns.map(() => "?").join()})`,
      );
      const values = jsonColumns.map((column) => (run[column] ? JSON.stringify(run[column]) : null));
      return db
        .transaction(() => {
          const stored = storedRun(
            db,
            Number(insert.run(run.id, run.kind, run.suite.name, run.startedAt, run.release, ...values).lastInsertRowid),
            run,
          );
          for (const testCase of cases) stored.addCase(testCase);
          fill?.(stored);
          return stored;
        })
        .immediate();
    },
    open(id) {
      const isLatest = id === undefined || id === "latest";
      const matching = list().filter((run) => (isLatest ? run.kind === "run" : run.id.startsWith(id)));
      if (!matching[0])
        throw new InputError(
          `${file} holds no run${isLatest ? "" : ` ${id}. "miscall runs" lists those that it has`}.`,
        );
      if (!isLatest && matching.length > 1)
        throw new InputError(`More than one run starts with ${id}. Give the whole ID.`);
      const row = db
        .prepare(`SELECT number, id, kind, started_at, judged_by, ${jsonColumns.join()} FROM runs WHERE id = ?`)
        .get(matching[0].id) as RunRow;
      const parts = Object.fromEntries(jsonColumns.map((column) => [column, parsed(row[column])]));
      return storedRun(db, row.number, {
        ...parts,
        id: row.id,
        kind: row.kind,
        startedAt: row.started_at,
        release: row.judged_by,
      } as Run);
    },
    audits: storedAudits(db),
    lock: locks.take,
    close() {
      close();
      locks.releaseAll();
    },
  };
}

/** A run whose rates mean something. A hunt or a fix picks its cases by their failures. */
export function openMeasured(store: Store, id?: string): StoredRun {
  const stored = store.open(id);
  const { kind } = stored.run;
  if (kind === "run") return stored;
  throw new InputError(
    `${stored.run.id} holds the trials of a ${kind}, which has no rates. To list them: miscall report ${stored.run.id} --format jsonl`,
  );
}

export async function withStore<T>(
  file: string,
  options: { create: boolean },
  use: (store: Store) => T | Promise<T>,
): Promise<T> {
  const store = openStore(file, options);
  try {
    return await use(store);
  } finally {
    store.close();
  }
}
