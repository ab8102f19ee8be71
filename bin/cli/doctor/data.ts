// Checks of what the hook has stored and logged.
import { existsSync } from "node:fs";
import { causeOf, codeOf } from "../../../hooks/lib/errors.ts";
import { readIfPresent } from "../../../hooks/lib/files.ts";
import { databasePath, logPath, tilde } from "../../../hooks/lib/paths.ts";
import { activePauses } from "../../../hooks/lib/pauses.ts";
import { type Database, NEWER_FORMAT, openDatabase, openIfPresent } from "../../../hooks/lib/store/database.ts";
import { turnKey } from "../../../hooks/lib/store/identity.ts";
import { pendingFiles, readPending } from "../../../hooks/lib/store/pending.ts";
import { REBUILD_INDEX } from "../../../hooks/lib/store/schema.ts";
import { DAY_MS, daysAgo, localTime, parseStored } from "../../../hooks/lib/text/time.ts";
import { assertSound, assertWritable, indexMatches, newestTime, onlyScriptPrompts } from "../queries/health.ts";
import { describePause } from "../terminal/pauses.ts";
import { plural } from "../terminal/style.ts";
import { type Finding, failure, ok, warning } from "./finding.ts";

const RECENT_DAYS = 7;
const FEWEST_SCRIPT_PROMPTS = 5;
const isRecent = (ts: string): boolean => Date.now() - parseStored(ts).getTime() < RECENT_DAYS * DAY_MS;

/** The database check reports a file that does not open, so the others only say that they could not look. */
export function withDatabase(check: (db: Database) => Finding): Finding {
  try {
    using db = openIfPresent();
    return check(db);
  } catch (error) {
    return warning(`not checked: ${causeOf(error)}`, "see the database check");
  }
}

export function checkDatabase(): Finding {
  if (!existsSync(databasePath())) return ok("the first turn will create it");
  try {
    using db = openDatabase();
    assertSound(db);
    assertWritable(db);
    return ok(`${tilde(databasePath())} is sound`);
  } catch (error) {
    const [cause, code] = [causeOf(error), codeOf(error)];
    if (/^SQLITE_(BUSY|LOCKED)/.test(code))
      return warning(cause, "close the program that holds it; new mistakes wait on disk");
    if (code === NEWER_FORMAT) return failure(cause, "update english-notes");
    if (!/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return failure(cause, "make the file and its folder writable");
    return failure(cause, "move the file away, then run eng-stats backfill; see docs/data.md");
  }
}

export function checkSearchIndex(): Finding {
  const fix = `run sqlite3 ${tilde(databasePath())} "${REBUILD_INDEX}"`;
  return withDatabase((db) =>
    indexMatches(db) ? ok("matches the mistakes") : failure("does not match the mistakes", fix),
  );
}

export function checkWaiting(): Finding {
  const turns = pendingFiles().flatMap(readPending);
  if (!turns.length) return ok("nothing is waiting to be stored");
  const { size } = new Set(turns.flatMap(({ id, corrections = [] }) => corrections.map((pair) => turnKey(id, pair))));
  return warning(`${plural(size, "mistake")} waiting to be stored`, "run eng-stats count once the database is usable");
}

export function checkPauses(): Finding {
  const pauses = activePauses().map((pause) => describePause(pause).slice(0, -1));
  return pauses.length ? warning(pauses.join(". "), "run eng-stats resume when you want them back") : ok("none");
}

/** An editor that is built on the Agent SDK looks just like a script. */
export function checkPrompts(db: Database): Finding {
  const count = onlyScriptPrompts(db, daysAgo(RECENT_DAYS));
  if (count < FEWEST_SCRIPT_PROMPTS) return ok("no sign of an editor that looks like a script");
  const detail = `all ${count} prompts of the last ${RECENT_DAYS} days looked like a script's, and scripts get no notes`;
  return warning(detail, "if you typed them in an editor, set ENGLISH_NOTES=on there; see docs/setup.md");
}

export function checkLog(): Finding {
  const errors = [...readIfPresent(logPath()).matchAll(/^(\S+) error: (.*)/gm)].filter(([, ts = ""]) => isRecent(ts));
  if (!errors.length) return ok(`no errors in ${RECENT_DAYS} days`);
  const detail = `${plural(errors.length, "error")} in ${RECENT_DAYS} days; the last: ${errors.at(-1)?.[2]}`;
  return warning(detail, `read ${tilde(logPath())}`);
}

export function checkLast(table: "turns" | "notes"): Finding {
  return withDatabase((db) => {
    const ts = newestTime(db, table);
    if (!ts) return ok("none yet");
    if (isRecent(ts)) return ok(localTime(ts));
    return warning(localTime(ts), "if you have used Claude Code since, run eng-stats backfill");
  });
}
