// The one private copy of the history. It is read and written whole, so it needs no file beside it.
import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { backupPath, codedError, codeOf, log, replaceFile } from "../files.ts";
import { DAY_MS } from "../time.ts";
import { openIfPresent, openInMemory, withWal } from "./database.ts";
import { textKey, wasForgotten } from "./forgotten.ts";
import type { KeyedRow } from "./identity.ts";
import { adoptShellRows } from "./old-rows.ts";
import { type Database, exists, select, selectColumn, transact } from "./sql.ts";

const RENEW_AFTER_DAYS = 7;

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));

export function assertSound(db: Database): void {
  const faults = selectColumn<string>(db, "pragma integrity_check");
  // Newer SQLites include the search index, which has a check and a fix of its own.
  const fault = faults.find((line) => line !== "ok" && !/fts5/i.test(line));
  if (fault) throw codedError("SQLITE_CORRUPT", `the database is damaged: ${fault}`);
}

export const backupTime = (): number | undefined =>
  statSync(backupPath(), { throwIfNoEntry: false })?.mtimeMs;

/** Nothing if there is no copy, or only a damaged one. */
export function openBackup(): Database | undefined {
  if (!existsSync(backupPath())) return undefined;
  try {
    const copy = openInMemory(backupPath());
    assertSound(copy);
    return copy;
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** Throws if the database is damaged. It never replaces a copy that holds more than it does. */
export function renewBackup(): void {
  const age = Math.abs(Date.now() - (backupTime() ?? 0));
  if (age < RENEW_AFTER_DAYS * DAY_MS) return;
  using db = openIfPresent();
  if (!exists(db, "notes")) return;
  assertSound(db);
  // Under the lock, or a forget at this moment could miss the new copy.
  transact(db, () => {
    using copy = openBackup();
    const lost = copy ? countOnlyIn(copy, db) : 0;
    if (lost) log("note", `the backup was kept: it has ${lost} mistake(s) that the database lacks`);
    else saveBackup(db);
  });
}

/** How many corrections of the copy the database neither has nor forgot. */
export function countOnlyIn(copy: Database, db: Database): number {
  const keys = new Set(
    selectColumn(
      db,
      "select key from notes union all select bullet_key from notes where bullet_key not null",
    ),
  );
  const absent = selectColumn(copy, "select key from notes").filter((key) => !keys.has(key));
  const rows = absent.flatMap((key) =>
    select<KeyedRow>(copy, "select * from notes where key = :key", { key }),
  );
  return rows.filter((row) => !wasForgotten(db, row) && !hasSameText(db, row)).length;
}

/** A backfill or an import can store the same correction under another key. */
function hasSameText(db: Database, row: KeyedRow): boolean {
  const ofTurn = select<KeyedRow>(db, "select * from notes where turn_id = :turn_id", row);
  return ofTurn.some((other) => textKey(other) === textKey(row));
}

/** Call it under the lock of the main database. `time` is the day that the copy is from. */
export function saveBackup(db: Database, time: number = Date.now()): void {
  eraseBackupDrafts();
  adoptShellRows(db);
  replaceFile(backupPath(), withWal(db.serialize(), true));
  utimesSync(backupPath(), new Date(time), new Date(time));
}

/** What a killed hook left half-written. Call it under the lock of the main database. */
export function eraseBackupDrafts(): void {
  const folder = dirname(backupPath());
  const isDraft = (name: string): boolean =>
    name.startsWith(`${basename(backupPath())}.`) && name.endsWith(".draft");
  for (const name of readdirSync(folder).filter(isDraft)) rmSync(join(folder, name));
}
