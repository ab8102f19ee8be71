// Runs statements. `values` has a field for each `:name` in a statement.
import type { Database } from "bun:sqlite";

export type { Database };

export const LOCK_WAIT_MS = 1800;

export function waitForLocks(db: Database, ms: number = LOCK_WAIT_MS): void {
  db.run(`pragma busy_timeout = ${Math.max(0, ms)}`);
}

/** Takes the lock first. Bun 1.3.0's db.transaction() would leave new rows in the WAL on close. */
export function transact<T>(db: Database, work: () => T): T {
  db.run("begin immediate");
  try {
    const result = work();
    db.run("commit");
    return result;
  } finally {
    if (db.inTransaction) db.run("rollback");
  }
}

export function select<Row>(db: Database, sql: string, values: object = {}): Row[] {
  return db.query(sql).all(values as never) as Row[];
}

export function selectColumn<Value>(db: Database, sql: string, values: object = {}): Value[] {
  return select<object>(db, sql, values).map((row) => Object.values(row)[0]);
}

/** One row at a time, for results that may not fit in memory. */
export function selectEach<Row>(db: Database, sql: string, values = {}): IteratorObject<Row> {
  return Iterator.from(db.query(sql).iterate(values as never) as Iterable<Row>);
}

export function exists(db: Database, from: string, values: object = {}): boolean {
  return select(db, `select 1 from ${from} limit 1`, values).length > 0;
}

export function count(db: Database, from: string, values: object = {}): number {
  return selectColumn<number>(db, `select count(*) from ${from}`, values)[0] ?? 0;
}

/** Returns whether any row changed. */
export function execute(db: Database, sql: string, values: object): boolean {
  return db.query(sql).run(values as never).changes > 0;
}

/** The single values that the tool remembers. */
type StateName = "wiped" | "reminded";

export function readState(db: Database, name: StateName): string | undefined {
  return selectColumn<string>(db, "select value from state where name = :name", { name })[0];
}

/** Returns whether the value changed. */
export function writeState(db: Database, name: StateName, value: string): boolean {
  const sql = `insert into state (name, value) values (:name, :value)
    on conflict (name) do update set value = :value where value <> :value`;
  return execute(db, sql, { name, value });
}
