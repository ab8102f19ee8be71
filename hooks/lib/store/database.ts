// Opens the database, and brings an older one up to date.
import { Database } from "bun:sqlite";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, codedError, codeOf, databasePath, log, setMode } from "../files.ts";
import { compact, hasTraces } from "./forgotten.ts";
import { maskHistory } from "./old-rows.ts";
import { MIGRATIONS } from "./schema.ts";
import { LOCK_WAIT_MS, selectColumn, transact, waitForLocks } from "./sql.ts";

export const NEWER_FORMAT = "NEWER_FORMAT";
const STRICT = { strict: true };

/** Creates or migrates the file. `waitMs` covers both the opening and the first write. */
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
      // Switching to WAL ignores busy_timeout, so processes that race retry at random times.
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
    // SQLite cannot open a WAL file in a read-only folder.
    if (!/^SQLITE_(CANTOPEN|READONLY)/.test(codeOf(error))) throw error;
    const db = openInMemory(databasePath());
    // A change to it would be lost in silence.
    db.run("pragma query_only = on");
    return db;
  }
}

/** Bytes 18 and 19 of a file are 2 if it uses a WAL, which a database in memory cannot. */
export const withWal = (bytes: Buffer, isOn: boolean): Buffer => bytes.fill(isOn ? 2 : 1, 18, 20);

export function openInMemory(path: string): Database {
  return prepare(Database.deserialize(withWal(readFileSync(path), false), STRICT), 0);
}

function prepare(db: Database, deadline: number): Database {
  // On Bun 1.3 the built-in one throws if any statement missed the query cache.
  db[Symbol.dispose] = db.close;
  try {
    waitForLocks(db, deadline - Date.now());
    // Each insert fires a trigger, whose undo log would otherwise go through a temporary file.
    db.run("pragma temp_store = memory");
    if (formatOf(db) < MIGRATIONS.length) migrate(db);
    db.run("pragma synchronous = normal");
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
  const problem = `written by a newer english-notes (format ${format}), so update it`;
  throw codedError(NEWER_FORMAT, problem);
}

function migrate(db: Database): void {
  db.run("pragma journal_mode = wal");
  const hasMasked = transact(db, () => {
    // Asked again under the lock: another process may have got there first.
    const missing = MIGRATIONS.slice(formatOf(db));
    for (const statement of missing.flat()) db.run(statement);
    db.run(`pragma user_version = ${MIGRATIONS.length}`);
    if (missing.length) maskHistory(db);
    return hasTraces(db);
  });
  for (const file of databaseFiles(db.filename)) setMode(file, 0o600);
  try {
    if (hasMasked) compact(db);
  } catch (error) {
    log("note", `the next eng-stats command will wipe the masked text: ${causeOf(error)}`);
  }
}

export function databaseFiles(path: string): string[] {
  return [path, `${path}-wal`, `${path}-shm`].filter(existsSync);
}
