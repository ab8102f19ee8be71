// Keys for rows that the shell version wrote, which has none.
import type { Database } from "bun:sqlite";
import { digest, isForgotten, type Pair } from "../../hooks/lib/store.ts";
import { select } from "./history.ts";

export interface KeyedNote extends Pair {
  id: number;
  key: string;
  turn_id: string | null;
  session_id: string | null;
}

/** Visits rows in id order, a page at a time, so that `visit` may write. */
export function forEachNote<Row extends { id: number }>(db: Database, where: string, visit: (row: Row) => void): void {
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const page = select<Row>(
      db,
      `select * from notes not indexed where id > ? and ${where} order by id limit 1000`,
      after,
    );
    for (const row of page) visit(row);
    const last = page.at(-1);
    if (!last) return;
    after = last.id;
  }
}

/** Two copies of one database get the same keys, and identical rows are numbered. Call it inside a transaction. */
export function assignKeys(db: Database): void {
  const isTaken = (key: string): boolean =>
    isForgotten(db, key) || select(db, "select 1 from notes where key = ?", key).length > 0;
  const twins = new Map<string, number>();
  forEachNote<KeyedNote & { ts: string }>(db, "key is null", ({ id, ts, session_id, wrong, correct }) => {
    const content = digest("shell", ts, session_id, wrong, correct);
    let twin = twins.get(content) ?? 0;
    while (isTaken(digest(content, twin))) twin++;
    if (twin) twins.set(content, twin);
    db.query("update notes set key = ? where id = ?").run(digest(content, twin), id);
  });
}
