import { randomBytes } from "node:crypto";
import { InputError } from "../../core/base/input-error.js";
import type { Case } from "../../core/domain/case.js";
import type { Digest, Run, RunEntry } from "../../core/domain/run.js";
import { openDatabase } from "./database.js";
import { storedRun, type StoredRun } from "./stored-run.js";

export type NewRun = Omit<Run, "id" | "startedAt" | "state"> & Partial<Pick<Run, "startedAt" | "state">>;

export interface Store {
  file: string;
  /** The run and all its cases are written together, or not at all. `fill` joins in that. */
  create(run: NewRun, cases: Iterable<Case>, fill?: (stored: StoredRun) => void): StoredRun;
  /** The newest first. */
  list(): RunEntry[];
  /** By its ID or the start of it; without one, the latest. */
  open(id?: string): StoredRun;
  close(): void;
}

const jsonColumns = ["shard", "suite", "requests", "coverage", "baseline", "state"] as const;
type RunRow = Record<(typeof jsonColumns)[number] | "digest", string | null> &
  Pick<Run, "id" | "kind"> & { number: number; name: string; started_at: string };

function parsed<T>(text: string | null): T | undefined {
  return text === null ? undefined : (JSON.parse(text) as T);
}

export function openStore(file: string, options: { create: boolean }): Store {
  const db = openDatabase(file, options);

  function list(): RunEntry[] {
    const rows = db
      .prepare("SELECT id, kind, name, started_at, shard, digest FROM runs ORDER BY number DESC")
      .all() as RunRow[];
    return rows.map(({ id, kind, name, started_at, shard, digest }) => ({
      id,
      kind,
      name,
      startedAt: started_at,
      shard: parsed<Run["shard"]>(shard),
      digest: parsed<Digest>(digest),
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
        state: { givenUp: {} },
        ...fresh,
      };
      const insert = db.prepare(
        `INSERT INTO runs (id, kind, name, started_at, ${jsonColumns.join()}) VALUES (?, ?, ?, ?, ${jsonColumns.map(() => "?").join()})`,
      );
      const values = jsonColumns.map((column) => (run[column] ? JSON.stringify(run[column]) : null));
      return db
        .transaction(() => {
          const stored = storedRun(
            db,
            Number(insert.run(run.id, run.kind, run.suite.name, run.startedAt, ...values).lastInsertRowid),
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
      const row = db.prepare("SELECT * FROM runs WHERE id = ?").get(matching[0].id) as RunRow;
      const parts = Object.fromEntries(jsonColumns.map((column) => [column, parsed(row[column])]));
      return storedRun(db, row.number, { ...parts, id: row.id, kind: row.kind, startedAt: row.started_at } as Run);
    },
    close: () => void db.close(),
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
