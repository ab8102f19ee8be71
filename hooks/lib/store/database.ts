// Opens the user's database. It is created, brought up to date or restored on the way.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { backupPath, causeOf, databasePath, log, setMode } from "../files.ts";
import { ignoreBeside } from "../git.ts";
import { editBackup, restoreIfEmpty } from "./backup.ts";
import { migrate } from "./schema.ts";
import {
  compact,
  connect,
  createPrivate,
  type Database,
  exists,
  LOCK_WAIT_MS,
  waitForLocks,
} from "./sql.ts";

/** `waitMs` covers both the opening and the first write. */
export function openDatabase(waitMs: number = LOCK_WAIT_MS): Database {
  const path = databasePath();
  const deadline = Date.now() + waitMs;
  let db: Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    createPrivate(path);
    db = connect(path, waitMs);
    const wasMigrated = migrate(db);
    restoreIfEmpty(db);
    if (wasMigrated) keepPrivate(db);
    waitForLocks(db, deadline - Date.now());
    return db;
  } catch (error) {
    db?.close();
    if (error instanceof Error) error.message = `${path}: ${error.message}`;
    throw error;
  }
}

/** For a new file, or one of an older release, whose secrets were just masked. */
function keepPrivate(db: Database): void {
  setMode(db.filename, 0o600);
  try {
    if (exists(db, "notes")) {
      editBackup(db, () => {});
      compact(db);
    }
    ignoreBeside(db.filename);
  } catch (error) {
    log("error", causeOf(error));
  }
}

export const hasHistory = (): boolean => existsSync(databasePath()) || existsSync(backupPath());

/** With no history yet, an empty database in memory, so that nothing is left behind. */
export function openIfPresent(waitMs?: number): Database {
  if (hasHistory()) return openDatabase(waitMs);
  const db = connect(":memory:");
  migrate(db);
  return db;
}
