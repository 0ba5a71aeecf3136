import Database from "better-sqlite3";
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, messageOf } from "../../core/base/input-error.js";

/** The letters "mscl", by which a database is known as miscall's. */
const applicationId = 0x6d73636c;

/** Each takes the format up one version. One that was released is never edited. docs/database.md has the columns. */
const migrations = [
  `CREATE TABLE runs (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     kind TEXT NOT NULL,
     name TEXT NOT NULL,
     started_at TEXT NOT NULL,
     shard TEXT,
     suite TEXT NOT NULL,
     requests TEXT NOT NULL,
     coverage TEXT NOT NULL,
     baseline TEXT,
     state TEXT NOT NULL,
     digest TEXT
   );
   CREATE TABLE cases (
     run INTEGER NOT NULL REFERENCES runs,
     position INTEGER NOT NULL,
     body TEXT NOT NULL,
     UNIQUE (run, position)
   );
   CREATE TABLE trials (
     run INTEGER NOT NULL REFERENCES runs,
     slot INTEGER NOT NULL,
     position INTEGER NOT NULL,
     entry INTEGER NOT NULL,
     requested TEXT NOT NULL,
     served TEXT,
     provider TEXT,
     model TEXT NOT NULL,
     outcome TEXT NOT NULL,
     correction TEXT,
     input_tokens INTEGER NOT NULL,
     output_tokens INTEGER NOT NULL,
     cached_tokens INTEGER NOT NULL,
     cost REAL,
     ms INTEGER NOT NULL,
     calls TEXT NOT NULL,
     text TEXT NOT NULL,
     reply TEXT NOT NULL,
     follow_up TEXT,
     UNIQUE (run, slot)
   );`,
];

export const formatVersion = migrations.length;

export function isStoreFailure(error: unknown): error is Error {
  return error instanceof Database.SqliteError;
}

function versionOf(db: Database.Database, file: string): number {
  // One statement, because another run may be creating the tables at this moment.
  const { version, id, tables } = db
    .prepare(
      "SELECT user_version AS version, application_id AS id, (SELECT count(*) FROM sqlite_master) AS tables FROM pragma_user_version, pragma_application_id",
    )
    .get() as { version: number; id: number; tables: number };
  if (tables > 0 && id !== applicationId)
    throw new InputError(`${file} is another program's database. Name another file with --db.`);
  if (version > formatVersion) {
    throw new InputError(
      `${file} has format ${version}, from a newer miscall. This one reads up to format ${formatVersion}: upgrade it.`,
    );
  }
  return version;
}

function useWriteAheadLog(db: Database.Database): void {
  // SQLite does not wait for its turn here, as it does everywhere else.
  for (let tries = 100; ; tries--) {
    try {
      db.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (tries === 0 || (error as { code?: string }).code !== "SQLITE_BUSY") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    }
  }
}

export function openDatabase(file: string, { create }: { create: boolean }): Database.Database {
  if (!create && !existsSync(file))
    throw new InputError(`There is no database at ${file}. Start a run first, or name the file with --db.`);
  try {
    mkdirSync(dirname(file), { recursive: true });
    const db = new Database(file, { timeout: 120_000 });
    if (versionOf(db, file) < formatVersion) {
      useWriteAheadLog(db);
      db.transaction(() => {
        for (const migration of migrations.slice(versionOf(db, file))) db.exec(migration);
        db.pragma(`application_id = ${applicationId}`);
        db.pragma(`user_version = ${formatVersion}`);
      }).immediate();
    }
    // With a write-ahead log, this survives the death of the process. A power cut may cost the last few trials.
    db.pragma("synchronous = NORMAL");
    db.pragma("cache_size = -2000");
    return db;
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`The database ${file} cannot be opened: ${messageOf(error)}.`);
  }
}
