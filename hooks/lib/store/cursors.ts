// Where the hook stopped reading each transcript.
import type { Cursor } from "../claude/cursor.ts";
import { type Database, execute, selectColumn } from "./database.ts";

export function loadCursor(db: Database, path: string): Cursor | undefined {
  const [state] = selectColumn<string>(db, "select state from cursors where path = :path", { path });
  return state ? JSON.parse(state) : undefined;
}

export function saveCursor(db: Database, path: string, cursor: Cursor): void {
  execute(db, "replace into cursors (path, state) values (:path, :state)", { path, state: JSON.stringify(cursor) });
}
