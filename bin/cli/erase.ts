// Erasing corrections so that neither the file nor a later backfill or import holds their text.
import type { Database } from "bun:sqlite";
import { causeOf } from "../../hooks/lib/home.ts";
import { markForgotten, sessionKey, transact, turnKey } from "../../hooks/lib/store.ts";
import { select } from "./history.ts";
import { assignKeys, type KeyedNote } from "./keys.ts";

export function erase(db: Database, ids: number[]): void {
  transact(db, () => {
    assignKeys(db);
    for (const note of ids.flatMap((id) => select<KeyedNote>(db, "select * from notes where id = ?", id))) {
      // With no turn to name, all that identifies it in a transcript is its conversation.
      if (note.turn_id === null) markForgotten(db, sessionKey(note.session_id, note));
      bury(db, note);
    }
  });
  scrub(db);
}

/** Deletes a correction and leaves only the hashes it goes by. */
export function bury(db: Database, note: Omit<KeyedNote, "id">): void {
  markForgotten(db, note.key);
  if (note.turn_id !== null) markForgotten(db, turnKey(note.turn_id, note));
  db.query("delete from notes where key = ?").run(note.key);
}

/** Deleted text lingers in the index, free pages and the WAL. FTS5's own secure-delete would lock out sqlite3 3.40. */
export function scrub(db: Database): void {
  try {
    db.run("insert into notes_fts(notes_fts) values ('rebuild')");
    db.run("vacuum");
    const [checkpoint] = select<{ busy: number }>(db, "pragma wal_checkpoint(truncate)");
    if (checkpoint?.busy) throw new Error("another program is reading the database");
  } catch (error) {
    throw new Error(`forgotten, but traces of the text remain in the file until the next forget: ${causeOf(error)}`);
  }
}
