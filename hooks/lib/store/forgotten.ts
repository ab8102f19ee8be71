// What the user forgot. Only hashes stay.
import { MASK } from "../frozen-mask.ts";
import { type KeyedRow, sentenceKey, sessionKey, turnKey } from "./identity.ts";
import { type Database, execute, exists } from "./sql.ts";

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
  return [row.key, textKey(row), bySession, sentenceKey(row)].some(
    (key) => key && isForgotten(db, key),
  );
}
