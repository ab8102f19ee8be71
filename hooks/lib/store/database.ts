// Opens the database, and runs statements on it.
import { Database } from "bun:sqlite";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, codedError, codeOf, databasePath } from "../files.ts";
import { MIGRATIONS } from "./schema.ts";

export type { Database };

export const NEWER_FORMAT = "NEWER_FORMAT";
const LOCK_WAIT_MS = 1800;
const STRICT = { strict: true };

/** Opens the database, creating or migrating it. `waitMs` covers both the opening and the first write. */
export function openDatabase({ path = databasePath(), waitMs = LOCK_WAIT_MS } = {}): Database {
  const deadline = Date.now() + waitMs;
  for (;;) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      // SQLite would make the file readable by everyone.
      if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
      return prepare(new Database(path, STRICT), deadline);
    } catch (error) {
      const mayRetry = codeOf(error).startsWith("SQLITE_BUSY") && Date.now() < deadline;
      if (!mayRetry) throw codedError(codeOf(error), `${path}: ${causeOf(error)}`);
      // Switching to WAL ignores busy_timeout, so processes that race on a new file retry at random times.
      Bun.sleepSync(5 + Math.random() * 20);
    }
  }
}

/** For reading. With no file yet, an empty database in memory, so that nothing is left behind. */
export function openIfPresent({ waitMs = LOCK_WAIT_MS } = {}): Database {
  if (!existsSync(databasePath())) return prepare(new Database(":memory:", STRICT), 0);
  try {
    return openDatabase({ waitMs });
  } catch (error) {
    if (!/^SQLITE_(CANTOPEN|READONLY)/.test(codeOf(error))) throw error;
    return openCopy();
  }
}

/** SQLite cannot open a WAL file in a read-only folder. Bytes 18 and 19 say that a file is one. */
function openCopy(): Database {
  const db = prepare(Database.deserialize(readFileSync(databasePath()).fill(1, 18, 20), STRICT), 0);
  // A change to the copy would be lost in silence.
  db.run("pragma query_only = on");
  return db;
}

export const waitForLocks = (db: Database, ms: number = LOCK_WAIT_MS): unknown =>
  db.run(`pragma busy_timeout = ${Math.max(0, ms)}`);

function prepare(db: Database, deadline: number): Database {
  // On Bun 1.3 the built-in one throws if any statement missed the query cache.
  db[Symbol.dispose] = db.close;
  try {
    waitForLocks(db, deadline - Date.now());
    if (formatOf(db) < MIGRATIONS.length) migrate(db);
    db.run("pragma synchronous = normal");
    // Each insert fires a trigger, whose undo log would otherwise go through a temporary file.
    db.run("pragma temp_store = memory");
    waitForLocks(db, deadline - Date.now());
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function formatOf(db: Database): number {
  const [format = 0] = selectColumn<number>(db, "pragma user_version");
  if (format <= MIGRATIONS.length) return format;
  throw codedError(
    NEWER_FORMAT,
    `written by a newer english-notes (format ${format}), so update it`,
  );
}

function migrate(db: Database): void {
  db.run("pragma journal_mode = wal");
  transact(db, () => {
    // Asked again under the lock: another process may have got there first.
    for (const statement of MIGRATIONS.slice(formatOf(db)).flat()) db.run(statement);
    db.run(`pragma user_version = ${MIGRATIONS.length}`);
  });
  for (const file of databaseFiles(db.filename)) chmodSync(file, 0o600);
}

export const databaseFiles = (path: string): string[] =>
  [path, `${path}-wal`, `${path}-shm`].filter(existsSync);

/** Takes the lock first. With db.transaction(), Bun 1.3.0 would leave the newest rows in the WAL file on close. */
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

/** `values` has a field for each `:name` in the statement. */
export const select = <Row>(db: Database, sql: string, values: object = {}): Row[] =>
  db.query(sql).all(values as never) as Row[];

export const selectColumn = <Value>(db: Database, sql: string, values: object = {}): Value[] =>
  select<object>(db, sql, values).map((row) => Object.values(row)[0]);

export const exists = (db: Database, sql: string, values: object = {}): boolean =>
  select(db, `select 1 from ${sql} limit 1`, values).length > 0;

export const count = (db: Database, sql: string, values: object = {}): number =>
  selectColumn<number>(db, `select count(*) from ${sql}`, values)[0] ?? 0;

/** Returns whether any row changed. */
export const execute = (db: Database, sql: string, values: object): boolean =>
  db.query(sql).run(values as never).changes > 0;

/** One row at a time, for results that may not fit in memory. */
export const selectEach = <Row>(
  db: Database,
  sql: string,
  values: object = {},
): IteratorObject<Row> => Iterator.from(db.query(sql).iterate(values as never) as Iterable<Row>);

/** The single values that the tool remembers. */
type StateName = "wiped" | "reminded";

export const readState = (db: Database, name: StateName): string | undefined =>
  selectColumn<string>(db, "select value from state where name = :name", { name })[0];

/** Returns whether the value changed. */
export function writeState(db: Database, name: StateName, value: string): boolean {
  const sql = `insert into state (name, value) values (:name, :value)
    on conflict (name) do update set value = :value where value <> :value`;
  return execute(db, sql, { name, value });
}
