// Opens the user's stored history for a command.
import { existsSync } from "node:fs";
import { causeOf, databasePath } from "#lib/files.ts";
import { openDatabase, openIfPresent } from "#lib/store/database.ts";
import { pendingFiles, storePending } from "#lib/store/pending.ts";
import { type Database, waitForLocks } from "#lib/store/sql.ts";
import { wipeTraces } from "./queries/traces.ts";
import { warn } from "./terminal.ts";

export const NO_DATA_YET =
  "No mistakes stored yet. Write to Claude Code in English, or run eng-stats backfill. eng-stats doctor checks the setup.";

/** An import can hold the lock for long, and a person would rather wait than lose an answer. */
const PATIENCE_MS = 60_000;

/**
 * Also finishes the work that an earlier run left. Creates the file only if there is something to
 * store.
 */
export function openHistory({ create = false, wipe = true } = {}): Database {
  const mustCreate = !existsSync(databasePath()) && (create || pendingFiles().length > 0);
  const db = (mustCreate ? openDatabase : openIfPresent)({ waitMs: PATIENCE_MS });
  // Wait only briefly for the next two steps. A later command can do them.
  waitForLocks(db);
  try {
    storePending(db);
  } catch (error) {
    warn(`some mistakes are still waiting to be stored: ${causeOf(error)}`);
  }
  try {
    if (wipe) wipeTraces(db);
  } catch (error) {
    warn(causeOf(error));
  }
  waitForLocks(db, PATIENCE_MS);
  return db;
}
