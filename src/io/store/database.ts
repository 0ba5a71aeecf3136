import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { InputError, messageOf } from "../../core/base/input-error.js";
import { migrations } from "./migrations.js";

/** The letters "mscl", by which a database is known as miscall's. */
const applicationId = 0x6d73636c;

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

const withoutBindings = `SQLite is not there, because the install script of better-sqlite3 did not run, or ran for another Node. To get it:
  npm install-scripts approve better-sqlite3   # only with npm 12
  npm rebuild better-sqlite3
On Node 20 that may need Python, make and a C++ compiler. From Node 22 on, "npm install better-sqlite3@13" needs neither a script nor a compiler.`;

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
    if (/bindings file|NODE_MODULE_VERSION/.test(messageOf(error))) throw new InputError(withoutBindings);
    throw error instanceof InputError
      ? error
      : new InputError(`The database ${file} cannot be opened: ${messageOf(error)}.`);
  }
}
