import { Database } from "bun:sqlite";
import { LIMITS } from "./limits.ts";
import { causeOf, codeOf } from "./log.ts";
import { fs, databasePath as path } from "./paths.ts";

/** The `user_version` that this release writes: the number of migrations in schema.ts. */
export const FORMAT = 1;

/** Opens the database, creating or migrating it. The wait for locks is shared with the first write. */
export function openDatabase(waitMs: number = LIMITS.lockWaitMs): Database {
  const deadline = Date.now() + waitMs;
  const waitUntilDeadline = (db: Database): unknown =>
    db.run(`pragma busy_timeout = ${Math.max(0, deadline - Date.now())}`);
  for (;;) {
    let db: Database | undefined;
    try {
      if (!Bun.file(path).size) {
        fs().mkdirSync(path.slice(0, path.lastIndexOf("/") + 1), { recursive: true });
        fs().writeFileSync(path, "", { flag: "a", mode: 0o600 });
      }
      db = new Database(path);
      waitUntilDeadline(db);
      if (formatOf(db) < FORMAT) migrate(db);
      db.run("pragma synchronous = normal");
      waitUntilDeadline(db);
      // On older Buns the built-in one throws if any statement missed the query cache.
      db[Symbol.dispose] = db.close;
      return db;
    } catch (error) {
      db?.close();
      // Switching to WAL ignores busy_timeout, so processes racing on a new file need a jittered retry.
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() >= deadline)
        throw new Error(`${path}: ${causeOf(error)}`);
      Bun.sleepSync(5 + Math.random() * 20);
    }
  }
}

function formatOf(db: Database): number {
  const format = db.query<{ user_version: number }, []>("pragma user_version").get()?.user_version ?? 0;
  if (format <= FORMAT) return format;
  throw new Error(`written by a newer english-notes (format ${format}; this one reads ${FORMAT}), so update it`);
}

function migrate(db: Database): void {
  const { MIGRATIONS }: typeof import("./schema.ts") = require("./schema.ts");
  db.run("pragma journal_mode = wal");
  transact(db, () => {
    // Asked again under the lock: another process may have got there first.
    for (const statement of MIGRATIONS.slice(formatOf(db)).flat()) db.run(statement);
    db.run(`pragma user_version = ${FORMAT}`);
  });
  for (const file of [path, `${path}-wal`, `${path}-shm`].filter(fs().existsSync)) fs().chmodSync(file, 0o600);
}

/** One transaction that takes the lock first; a deferred one fails at once when it meets another writer. */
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
