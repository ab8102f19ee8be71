// Checks the stored history: the database, its search index, its backup and the turns that wait.
import { existsSync } from "node:fs";
import { backupPath, causeOf, codeOf, databasePath } from "#lib/files.ts";
import { assertSound, backupTime, countOnlyIn, isDamage, openBackup } from "#lib/store/backup.ts";
import { NEWER_FORMAT, openDatabase } from "#lib/store/database.ts";
import { pendingFiles, readPending } from "#lib/store/pending.ts";
import { REBUILD_INDEX } from "#lib/store/schema.ts";
import type { Database } from "#lib/store/sql.ts";
import { localDay } from "#lib/time.ts";
import { assertWritable, indexMatches } from "../queries/health.ts";
import { plural, shellWord, tilde } from "../terminal.ts";
import { type Finding, failure, ok, warning } from "./checks.ts";

/** The shell does not expand a `~` in quotes. */
function shellPath(path: string): string {
  return shellWord(tilde(path)) === tilde(path) ? tilde(path) : shellWord(path);
}

export function checkDatabase(): Finding {
  if (!existsSync(databasePath())) return ok("the first turn will create it");
  try {
    using db = openDatabase();
    assertSound(db);
    assertWritable(db);
    return ok(`${tilde(databasePath())} is sound`);
  } catch (error) {
    const cause = causeOf(error);
    if (/^SQLITE_(BUSY|LOCKED)/.test(codeOf(error))) {
      return warning(cause, "close the program that holds it; new mistakes wait on disk");
    }
    if (codeOf(error) === NEWER_FORMAT) return failure(cause, "update english-notes");
    return failure(
      cause,
      isDamage(error) ? howToRestore() : "make the file and its folder writable",
    );
  }
}

/** Each command is on a line of its own. */
function howToRestore(): string {
  const file = (ending: string): string => shellPath(databasePath() + ending);
  using copy = openBackup();
  const restore = copy ? [`cp ${shellPath(backupPath())} ${file("")}`] : [];
  return [
    `close Claude Code, and run these commands to ${copy ? "restore the backup" : "start again"}:`,
    `mv ${file("")} ${file("-damaged")}`,
    `rm -f ${file("-wal")} ${file("-shm")}`,
    ...restore,
    "eng-stats backfill",
  ].join("\n");
}

export function checkSearchIndex(db: Database): Finding {
  if (indexMatches(db)) return ok("matches the mistakes");
  const fix = `run sqlite3 ${shellPath(databasePath())} "${REBUILD_INDEX}"`;
  return failure("does not match the mistakes", fix);
}

export function checkBackup(db: Database): Finding {
  const time = backupTime();
  if (time === undefined) return ok("none yet; it is made when a conversation ends");
  const name = tilde(backupPath());
  using copy = openBackup();
  if (!copy) {
    return warning(`${name} is damaged`, "delete it; the next conversation makes a new one");
  }
  const lost = countOnlyIn(copy, db);
  if (!lost) return ok(`${name} is from ${localDay(new Date(time))}`);
  const detail = `${name} has ${plural(lost, "mistake")} that the database lacks, so it is not renewed`;
  const merge = `ENGLISH_NOTES_DB=${shellWord(backupPath())} eng-stats export | eng-stats import -`;
  return warning(detail, `bring them back with this command:\n${merge}`);
}

export function checkWaiting(): Finding {
  const turns = pendingFiles().flatMap(readPending);
  if (!turns.length) return ok("nothing is waiting to be stored");
  const keys = new Set(turns.flatMap(({ corrections }) => corrections.map(({ key }) => key)));
  const fix = "run eng-stats count once the database is usable";
  return warning(`${plural(keys.size, "mistake")} waiting to be stored`, fix);
}
