import { Database as LockFile } from "bun:sqlite";
import { waitForLocks } from "../../../hooks/lib/store/database.ts";

/** Lets one process in at a time. Unlike a lock folder, SQLite's lock cannot outlive a killed process. */
export function holdLock(path: string): Disposable {
  const lock = new LockFile(path);
  waitForLocks(lock, 60_000);
  lock.run("begin immediate");
  return lock;
}
