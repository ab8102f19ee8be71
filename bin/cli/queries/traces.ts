// Wipes forgotten text from every place where it can still be read.
import { rmSync } from "node:fs";
import { backupPath, causeOf } from "#lib/files.ts";
import { backupTime, eraseBackupDrafts, openBackup, saveBackup } from "#lib/store/backup.ts";
import { compact, forgottenCount, hasTraces, markForgotten } from "#lib/store/forgotten.ts";
import { eraseLeftovers } from "#lib/store/pending.ts";
import { type Database, selectColumn, transact, writeState } from "#lib/store/sql.ts";
import { eraseCursors, eraseForgotten } from "./erase.ts";

export function wipeTraces(db: Database): void {
  if (!hasTraces(db)) return;
  const count = forgottenCount(db);
  try {
    eraseLeftovers();
    transact(db, () => wipeBackup(db));
    compact(db);
    writeState(db, "wiped", count);
  } catch (error) {
    const problem = "forgotten text is still in the file, so the next command will try again";
    throw new Error(`${problem}: ${causeOf(error)}`);
  }
}

/** The copy is edited and not replaced, since it may hold corrections that the database lost. */
function wipeBackup(db: Database): void {
  eraseBackupDrafts();
  using copy = openBackup();
  // A damaged copy cannot be edited, but its text can still be read.
  if (!copy) {
    rmSync(backupPath(), { force: true });
    return;
  }
  const keys = selectColumn<string>(db, "select key from forgotten");
  transact(copy, () => {
    for (const key of keys) markForgotten(copy, key);
    eraseForgotten(copy);
    eraseCursors(copy);
  });
  compact(copy);
  writeState(copy, "wiped", forgottenCount(copy));
  saveBackup(copy, backupTime());
}
