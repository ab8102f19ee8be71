// A connection to one SQLite file, and its statements. `values` has a field for each `:name`.
import { Database } from "bun:sqlite";
import { existsSync, writeFileSync } from "node:fs";
import { codedError } from "../files.ts";

export type { Database };

export const LOCK_WAIT_MS = 1800;

/** SQLite would make a new file readable by everyone. */
export function createPrivate(path: string): void {
  if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
}

export function connect(path: string, waitMs: number = LOCK_WAIT_MS): Database {
  const db = new Database(path, { strict: true });
  // On Bun 1.3 the built-in one throws if any statement missed the query cache.
  db[Symbol.dispose] = db.close;
  waitForLocks(db, waitMs);
  // Each insert fires a trigger, whose undo log would otherwise go through a temporary file.
  db.run("pragma temp_store = memory");
  db.run("pragma secure_delete = on");
  return db;
}

export function waitForLocks(db: Database, ms: number = LOCK_WAIT_MS): void {
  db.run(`pragma busy_timeout = ${Math.max(0, ms)}`);
}

/** `immediate` lets others read meanwhile, and `deferred` is only for reading. */
type Lock = "exclusive" | "immediate" | "deferred";

/** Bun 1.3.0's db.transaction() would keep the file open after close. */
export function transact<T>(db: Database, work: () => T, lock: Lock = "exclusive"): T {
  db.run(`begin ${lock}`);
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
  return db
    .query(sql)
    .values(values as never)
    .flat() as Value[];
}

/** One row at a time. It holds a lock until the last row is read. */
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
type StateName = "reminded" | "restored";

export function readState(db: Database, name: StateName): string | undefined {
  return selectColumn<string>(db, "select value from state where name = :name", { name })[0];
}

/** Returns whether the value changed. */
export function writeState(db: Database, name: StateName, value: string): boolean {
  const sql = `insert into state (name, value) values (:name, :value)
    on conflict (name) do update set value = :value where value <> :value`;
  return execute(db, sql, { name, value });
}

export function assertSound(db: Database): void {
  const faults = selectColumn<string>(db, "pragma integrity_check");
  // Newer SQLites include the search index, which has a check and a fix of its own.
  const fault = faults.find((line) => line !== "ok" && !/fts5/i.test(line));
  if (fault) throw codedError("SQLITE_CORRUPT", `the database is damaged: ${fault}`);
}

/** The index keeps deleted words until this. FTS5's own secure-delete locks out sqlite3 3.40. */
export const REBUILD_INDEX = "insert into notes_fts(notes_fts) values ('rebuild')";

/** Now and then, secure_delete misses a copy of a row that had moved. */
export function compact(db: Database): void {
  // The working copy is as big as the database. Its file has no name, so nothing stays.
  db.run("pragma temp_store = file");
  db.run("vacuum");
  // While an older release has the file open, it still has a WAL.
  const [isBusy] = selectColumn<number>(db, "pragma wal_checkpoint(truncate)");
  if (isBusy) throw new Error("another program is reading the database");
}
