// Opens the user's stored history for a command.
import { causeOf } from "#lib/files.ts";
import { openDatabase, openIfPresent } from "#lib/store/database.ts";
import { pendingFiles, storePending } from "#lib/store/pending.ts";
import { type Database, readState, waitForLocks, writeState } from "#lib/store/sql.ts";
import { onTerminal, warn } from "./terminal.ts";

export const NO_DATA_YET =
  "No mistakes stored yet. Write to Claude Code in English, or run eng-stats backfill. eng-stats doctor checks the setup.";

/** An import can hold the lock for long, and a person would rather wait than lose an answer. */
const PATIENCE_MS = 60_000;

/** Creates the file only if there is something to store. A screen is one that a person reads. */
export function openHistory({ create = false, isScreen = onTerminal() } = {}): Database {
  const open = create || pendingFiles().length ? openDatabase : openIfPresent;
  const db = open(PATIENCE_MS);
  // Wait only briefly for this. A later command can do it.
  waitForLocks(db);
  try {
    storePending(db);
  } catch (error) {
    warn(`some mistakes are still waiting to be stored: ${causeOf(error)}`);
  }
  waitForLocks(db, PATIENCE_MS);
  const news = isScreen && newsOfRestore(db);
  if (news) warn(`${news}. For the mistakes since then, run eng-stats backfill`);
  return db;
}

/** It is given only once. */
export function newsOfRestore(db: Database): string | undefined {
  const day = readState(db, "restored");
  if (!day || !writeState(db, "restored", "")) return undefined;
  return `the database was lost, so it was restored from the backup of ${day}`;
}
