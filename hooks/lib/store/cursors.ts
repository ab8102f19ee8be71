// The hook's place in each transcript, so that its next run reads only what is new.
import type { Cursor } from "../claude/transcript.ts";
import { type Database, execute, selectColumn } from "./database.ts";

export function loadCursor(db: Database, path: string): Cursor | undefined {
  const [state] = selectColumn<string>(db, "select state from cursors where path = :path", {
    path,
  });
  return state ? JSON.parse(state) : undefined;
}

export function saveCursor(db: Database, path: string, cursor: Cursor): void {
  execute(db, "replace into cursors (path, state) values (:path, :state)", {
    path,
    state: JSON.stringify(cursor),
  });
}
