// Forgotten text stays in the index, free pages and the WAL until it is wiped.
import { causeOf } from "#lib/files.ts";
import {
  type Database,
  readState,
  selectColumn,
  waitForLocks,
  writeState,
} from "#lib/store/database.ts";
import { eraseLeftovers } from "#lib/store/pending.ts";
import { REBUILD_INDEX } from "#lib/store/schema.ts";

const READER_WAIT_MS = 1000;

const forgottenCount = (db: Database): string =>
  String(selectColumn(db, "select count(*) from forgotten")[0]);

/** Whether something was forgotten since the last complete wipe. */
export const hasTraces = (db: Database): boolean =>
  forgottenCount(db) !== (readState(db, "wiped") ?? "0");

export const markTraces = (db: Database): boolean => writeState(db, "wiped", "");

/** FTS5's own secure-delete would lock out sqlite3 3.40. */
export function wipeTraces(db: Database): void {
  if (!hasTraces(db)) return;
  const count = forgottenCount(db);
  const [patience] = selectColumn<number>(db, "pragma busy_timeout");
  try {
    eraseLeftovers();
    db.run(REBUILD_INDEX);
    db.run("vacuum");
    // A reader, such as `export | less`, may stay for hours, and the hooks cannot write while we wait.
    waitForLocks(db, READER_WAIT_MS);
    const [isBusy] = selectColumn<number>(db, "pragma wal_checkpoint(truncate)");
    if (isBusy) throw new Error("another program is reading the database");
    writeState(db, "wiped", count);
  } catch (error) {
    throw new Error(
      `forgotten text is still in the file, so the next command will try again: ${causeOf(error)}`,
    );
  } finally {
    waitForLocks(db, patience);
  }
}
