// What the user forgot. Only hashes stay. The text is in the index, free pages and the WAL until
// the file is compacted.
import { MASK } from "../frozen-mask.ts";
import { type KeyedRow, sessionKey, turnKey } from "./identity.ts";
import { REBUILD_INDEX } from "./schema.ts";
import {
  count,
  type Database,
  execute,
  exists,
  readState,
  selectColumn,
  waitForLocks,
  writeState,
} from "./sql.ts";

export function isForgotten(db: Database, key: string): boolean {
  return exists(db, "forgotten where key = :key", { key });
}

export function markForgotten(db: Database, key: string): void {
  execute(db, "insert or ignore into forgotten (key) values (:key)", { key });
}

type Row = Omit<KeyedRow, "id">;

/** Equal for two rows of one correction, whatever keys they were stored under. */
export function textKey(row: Row): string | undefined {
  return row.turn_id === null ? undefined : turnKey(row.turn_id, row);
}

/** Whether its key is the one that its turn and its text give today. */
export const hasOwnKey = (row: Row): boolean => textKey(row) === row.key;

/** False for a row of the shell version. Once a secret is masked, the text can no longer tell. */
export function mayBeFromHook(row: Row): boolean {
  const isMasked = `${row.wrong} ${row.correct}`.includes(MASK);
  return row.turn_id !== null && (isMasked || hasOwnKey(row));
}

/** For a row of another database, which may know the correction by another key. */
export function wasForgotten(db: Database, row: Row): boolean {
  // The shell version's identical rows share a sessionKey, and are forgotten one by one.
  const bySession = mayBeFromHook(row) ? sessionKey(row.session_id, row) : undefined;
  return [row.key, textKey(row), bySession].some((key) => key && isForgotten(db, key));
}

export const forgottenCount = (db: Database): string => String(count(db, "forgotten"));

/** Whether something was forgotten or masked since the last complete wipe. */
export function hasTraces(db: Database): boolean {
  return forgottenCount(db) !== (readState(db, "wiped") ?? "0");
}

export const markTraces = (db: Database): boolean => writeState(db, "wiped", "");

/** A reader, such as `export | less`, may stay for hours, and no hook can write while we wait. */
const READER_WAIT_MS = 1000;

/** FTS5's own secure-delete would lock out sqlite3 3.40. */
export function compact(db: Database): void {
  const [patience] = selectColumn<number>(db, "pragma busy_timeout");
  db.run(REBUILD_INDEX);
  db.run("vacuum");
  waitForLocks(db, READER_WAIT_MS);
  const [isBusy] = selectColumn<number>(db, "pragma wal_checkpoint(truncate)");
  waitForLocks(db, patience);
  if (isBusy) throw new Error("another program is reading the database");
}
