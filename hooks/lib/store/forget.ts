// Erases corrections, so that neither the file nor a later backfill or import holds their text.
import { causeOf } from "../errors.ts";
import { type Database, execute, select, selectColumn, transact } from "./database.ts";
import { IN_IDS } from "./filter.ts";
import { assignKeys, type KeyedNote, markForgotten, sessionKey, turnKey } from "./identity.ts";

export function forget(db: Database, ids: number[]): void {
  transact(db, () => {
    assignKeys(db);
    for (const note of select<KeyedNote>(db, `select * from notes where ${IN_IDS}`, { ids: JSON.stringify(ids) })) {
      // With no turn to name, only its conversation identifies it in a transcript.
      if (note.turn_id === null) markForgotten(db, sessionKey(note.session_id, note));
      deleteForGood(db, note);
    }
  });
  wipeTraces(db);
}

/** The other corrections with the same wrong text. */
export function repeatsOf(db: Database, ids: number[]): number[] {
  const sql = `select id from notes
    where wrong <> '' and not ${IN_IDS} and wrong in (select wrong from notes where ${IN_IDS}) order by id`;
  return selectColumn(db, sql, { ids: JSON.stringify(ids) });
}

/** Leaves only the hashes that the correction goes by. */
export function deleteForGood(db: Database, note: Omit<KeyedNote, "id">): void {
  markForgotten(db, note.key);
  if (note.turn_id !== null) markForgotten(db, turnKey(note.turn_id, note));
  execute(db, "delete from notes where key = :key", note);
}

/** Deleted text stays in the index, free pages and the WAL. FTS5's own secure-delete would lock out sqlite3 3.40. */
export function wipeTraces(db: Database): void {
  try {
    db.run("insert into notes_fts(notes_fts) values ('rebuild')");
    db.run("vacuum");
    const [isBusy] = selectColumn<number>(db, "pragma wal_checkpoint(truncate)");
    if (isBusy) throw new Error("another program is reading the database");
  } catch (error) {
    throw new Error(`forgotten, but traces of the text remain in the file until the next forget: ${causeOf(error)}`);
  }
}
