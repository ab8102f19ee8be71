// Opens the user's stored history for a command.
import { causeOf } from "../../hooks/lib/errors.ts";
import { type Database, openDatabase, openIfPresent } from "../../hooks/lib/store/database.ts";
import { wipeTraces } from "../../hooks/lib/store/forget.ts";
import { pendingFiles, storePending } from "../../hooks/lib/store/pending.ts";
import { warn } from "./terminal/output.ts";

export const NO_DATA_YET =
  "No corrections yet. Write to Claude Code in English, or run eng-stats backfill. eng-stats doctor checks the setup.";

/** Also finishes the work that an earlier run left. Creates the file only if there is something to store. */
export function openHistory({ create = false, wipe = true } = {}): Database {
  const db = create || pendingFiles().length ? openDatabase() : openIfPresent();
  try {
    storePending(db);
  } catch (error) {
    warn(`some corrections are still waiting to be stored: ${causeOf(error)}`);
  }
  try {
    if (wipe) wipeTraces(db);
  } catch (error) {
    warn(causeOf(error));
  }
  return db;
}
