import Database from "better-sqlite3";
import { realpathSync, rmSync } from "node:fs";

export interface Locks {
  take(name: string): boolean;
  releaseAll(): void;
}

/**
 * Named locks among the processes that use one database. Each is an empty SQLite file beside it, held in a transaction,
 * because the system frees such a lock the moment that its process dies, however it dies.
 */
export function locksBeside(db: Database.Database): Locks {
  const held = new Map<string, Database.Database>();
  return {
    take(name) {
      if (db.memory || held.has(name)) return true;
      const lock = new Database(`${realpathSync(db.name)}.${name}.lock`, { timeout: 0 });
      try {
        lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
        held.set(name, lock);
        return true;
      } catch (error) {
        lock.close();
        if ((error as { code?: string }).code === "SQLITE_BUSY") return false;
        throw error;
      }
    },
    releaseAll() {
      for (const lock of held.values()) {
        lock.close();
        rmSync(lock.name, { force: true });
      }
      held.clear();
    },
  };
}
