// Single values that the tool remembers.
import { type Database, execute, selectColumn } from "./database.ts";

type Name = "wiped" | "counting_changed" | "reminded";

export const readState = (db: Database, name: Name): string | undefined =>
  selectColumn<string>(db, "select value from state where name = :name", { name })[0];

/** Returns whether the value changed. */
export function writeState(db: Database, name: Name, value: string): boolean {
  const sql = `insert into state (name, value) values (:name, :value)
    on conflict (name) do update set value = :value where value <> :value`;
  return execute(db, sql, { name, value });
}
