// What doctor and status ask of the database.

import { codeOf } from "#lib/files.ts";
import { assertSound, type Database, select, selectColumn } from "#lib/store/sql.ts";
import type { TurnRow } from "#lib/turn.ts";

export function assertWritable(db: Database): void {
  db.run("begin immediate");
  db.run("delete from forgotten where key = ''");
  db.run("rollback");
}

export function indexMatches(db: Database): boolean {
  try {
    db.run("insert into notes_fts(notes_fts, rank) values ('integrity-check', 1)");
    return true;
  } catch (error) {
    if (!codeOf(error).startsWith("SQLITE_CORRUPT")) throw error;
    // Nobody should rebuild the index of a damaged file.
    assertSound(db);
    return false;
  }
}

export const newestTime = (db: Database, table: "turns" | "notes" | "answers"): string | null =>
  selectColumn<string | null>(db, `select max(ts) from ${table}`)[0] ?? null;

export const latestTurns = (db: Database, count: number): Pick<TurnRow, "ts" | "coached">[] =>
  select(
    db,
    "select ts, coached from turns where attended is not 0 order by ts desc limit :count",
    { count },
  );

/** How many prompts came since then, if all were taken for a script's. Otherwise 0. */
export function onlyScriptPrompts(db: Database, since: string): number {
  const sql = "select iif(max(attended is not 0), 0, count(*)) from turns where ts >= :since";
  return selectColumn<number>(db, sql, { since })[0] ?? 0;
}
