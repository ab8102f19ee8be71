// Doctor's checks of what the hook has stored and logged.
import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { causeOf, codeOf, databasePath, logPath } from "../../hooks/lib/home.ts";
import { pendingFiles, readPending } from "../../hooks/lib/pending.ts";
import { openDatabase, turnKey } from "../../hooks/lib/store.ts";
import { readIfPresent, tilde } from "./change.ts";
import { type Finding, failure, ok, warning } from "./finding.ts";
import { select } from "./history.ts";
import { plural } from "./output.ts";
import { DAY_MS, localTime, parseStored } from "./time.ts";

const RECENT_DAYS = 7;
const isRecent = (ts: string): boolean => Date.now() - parseStored(ts).getTime() < RECENT_DAYS * DAY_MS;

/** The database check reports a file that does not open, so the others only say that they could not look. */
function withDatabase(check: (db: Database) => Finding): Finding {
  if (!existsSync(databasePath)) return ok("nothing stored yet");
  try {
    using db = openDatabase();
    return check(db);
  } catch (error) {
    return warning(`not checked: ${causeOf(error)}`, "see the database check");
  }
}

function throwIfDamaged(db: Database): void {
  // Newer SQLites include the search index, which has a check and a fix of its own.
  const faults = db
    .query("pragma integrity_check")
    .values()
    .flat()
    .filter((line) => line !== "ok" && !/fts5/i.test(String(line)));
  if (faults.length) throw new Error(`${tilde(databasePath)} is damaged: ${faults[0]}`);
}

export function checkDatabase(): Finding {
  if (!existsSync(databasePath)) return ok("the first turn will create it");
  try {
    using db = openDatabase();
    throwIfDamaged(db);
    db.run("begin immediate");
    db.run("delete from forgotten where key = ''");
    db.run("rollback");
    return ok(`${tilde(databasePath)} is sound`);
  } catch (error) {
    const cause = causeOf(error);
    if (cause.includes("locked"))
      return warning(cause, "close the program that holds it; corrections wait on disk meanwhile");
    if (cause.includes("newer")) return failure(cause, "update english-notes");
    const isDamage = /damaged|malformed|not a database/.test(cause);
    return failure(
      cause,
      isDamage
        ? "move the file away, then run eng-stats backfill; see docs/data.md"
        : "make the file and its folder writable",
    );
  }
}

export const checkSearchIndex = (): Finding =>
  withDatabase((db) => {
    try {
      db.run("insert into notes_fts(notes_fts, rank) values ('integrity-check', 1)");
      return ok("matches the corrections");
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_CORRUPT")) throw error;
      // Rebuilding the index would write to a damaged file.
      throwIfDamaged(db);
      return failure(
        "does not match the corrections",
        `run sqlite3 ${tilde(databasePath)} "insert into notes_fts(notes_fts) values ('rebuild')"`,
      );
    }
  });

export function checkWaiting(): Finding {
  const turns = pendingFiles().flatMap(readPending);
  if (!turns.length) return ok("nothing is waiting to be stored");
  const keys = new Set(
    turns.flatMap(({ id, corrections = [] }) => corrections.map((correction) => turnKey(id, correction))),
  );
  return warning(
    `${plural(keys.size, "correction")} waiting to be stored`,
    "run eng-stats count once the database is usable",
  );
}

export function checkLog(): Finding {
  const errors = [...readIfPresent(logPath).matchAll(/^(\S+) error: (.*)/gm)].filter(([, ts = ""]) => isRecent(ts));
  if (!errors.length) return ok(`no errors in ${RECENT_DAYS} days`);
  return warning(
    `${plural(errors.length, "error")} in ${RECENT_DAYS} days; the last: ${errors.at(-1)?.[2]}`,
    `read ${tilde(logPath)}`,
  );
}

export const checkLast = (table: "turns" | "notes"): Finding =>
  withDatabase((db) => {
    const ts = select<{ ts: string | null }>(db, `select max(ts) as ts from ${table}`)[0]?.ts;
    if (!ts) return ok("none yet");
    return isRecent(ts)
      ? ok(localTime(ts))
      : warning(localTime(ts), "if you have used Claude Code since, run eng-stats backfill");
  });
