// Checks the stored history: the database, its search index, its backup and the turns that wait.
import { backupPath, codeOf, databasePath, isDamage, messageOf } from "#lib/files.ts";
import { backupDate, countOnlyIn, openBackup } from "#lib/store/backup.ts";
import { hasHistory, openDatabase } from "#lib/store/database.ts";
import { pendingFiles, readPending } from "#lib/store/pending.ts";
import { NEWER_FORMAT } from "#lib/store/schema.ts";
import { assertSound, type Database, REBUILD_INDEX } from "#lib/store/sql.ts";
import { DAY_MS, localDay, timestamp } from "#lib/time.ts";
import { newsOfRestore } from "../history.ts";
import { assertWritable, indexMatches, newestTime } from "../queries/health.ts";
import { plural, shellWord, tilde } from "../terminal.ts";
import { type Finding, failure, ok, warning } from "./finding.ts";

/** The shell does not expand a `~` in quotes. */
function shellPath(path: string): string {
  return shellWord(tilde(path)) === tilde(path) ? tilde(path) : shellWord(path);
}

export function checkDatabase(): Finding {
  if (!hasHistory()) return ok("the first turn will create it");
  try {
    using db = openDatabase();
    assertSound(db);
    assertWritable(db);
    const news = newsOfRestore(db);
    if (news) return warning(news, "for the mistakes since then, run eng-stats backfill");
    return ok(`${tilde(databasePath())} is sound`);
  } catch (error) {
    const cause = messageOf(error);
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
  using copy = openBackup();
  return [
    `close Claude Code, and run these commands to ${copy ? "restore the backup" : "start again"}:`,
    `mv ${shellPath(databasePath())} ${shellPath(`${databasePath()}-damaged`)}`,
    "eng-stats backfill",
  ].join("\n");
}

export function checkSearchIndex(db: Database): Finding {
  if (indexMatches(db)) return ok("matches the mistakes");
  const fix = `run sqlite3 ${shellPath(databasePath())} "${REBUILD_INDEX}"`;
  return failure("does not match the mistakes", fix);
}

export function checkBackup(db: Database): Finding {
  const date = backupDate();
  if (!date) return ok("none yet; it is made when a conversation ends");
  const name = tilde(backupPath());
  const renew = "end a Claude Code conversation, which makes a new one";
  using copy = openBackup();
  if (!copy) return warning(`${name} is empty or damaged`, renew);

  const lost = countOnlyIn(copy, db);
  if (lost) {
    const detail = `${name} has ${plural(lost, "record")} that the database lacks, so it is not renewed`;
    const merge = `ENGLISH_NOTES_DB=${shellWord(backupPath())} eng-stats export | eng-stats import -`;
    return warning(detail, `bring them back with this command:\n${merge}`);
  }
  const detail = `${name} is from ${localDay(date)}`;
  const weekLater = timestamp(date.getTime() + 7 * DAY_MS);
  const tables = ["turns", "notes", "answers"] as const;
  const isBehind = tables.some((table) => (newestTime(db, table) ?? "") > weekLater);
  return isBehind ? warning(`${detail}, over a week behind the database`, renew) : ok(detail);
}

export function checkWaiting(): Finding {
  const turns = pendingFiles().flatMap(readPending);
  if (!turns.length) return ok("nothing is waiting to be stored");
  const keys = new Set(turns.flatMap(({ corrections }) => corrections.map(({ key }) => key)));
  const fix = "run eng-stats count once the database is usable";
  return warning(`${plural(keys.size, "mistake")} waiting to be stored`, fix);
}
