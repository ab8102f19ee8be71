// The one private copy of the history. It is only ever replaced whole, under the database's lock.
import {
  copyFileSync,
  existsSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { backupPath, isDamage, log, setMode } from "../files.ts";
import type { Fields } from "../text.ts";
import { localDay } from "../time.ts";
import { textKey, wasForgotten } from "./forgotten.ts";
import type { KeyedRow } from "./identity.ts";
import { adoptShellRows } from "./old-rows.ts";
import { migrate } from "./schema.ts";
import {
  assertSound,
  connect,
  count,
  createPrivate,
  type Database,
  execute,
  exists,
  select,
  selectColumn,
  selectEach,
  transact,
  writeState,
} from "./sql.ts";

const HISTORY = ["turns", "notes", "answers", "forgotten"];

const isEmpty = (db: Database): boolean => !HISTORY.some((table) => exists(db, table));

export const backupDate = (): Date | undefined =>
  statSync(backupPath(), { throwIfNoEntry: false })?.mtime;

/** Whether there is a backup, and it is from any day but today. */
export const isBackupStale = (): boolean =>
  localDay(backupDate() ?? new Date()) !== localDay(new Date());

const newDraft = (): string => `${backupPath()}.${crypto.randomUUID()}.draft`;

/** A scratch copy in today's format. Nothing if the backup is missing, empty or damaged. */
export function openBackup(): Database | undefined {
  if (!existsSync(backupPath())) return undefined;
  using cleanup = new DisposableStack();
  const draft = cleanup.adopt(newDraft(), (path) => rmSync(path, { force: true }));
  copyFileSync(backupPath(), draft);
  setMode(draft, 0o600);
  try {
    const copy = connect(draft);
    cleanup.defer(() => copy.close());
    assertSound(copy);
    migrate(copy);
    if (isEmpty(copy)) return undefined;
    const later = cleanup.move();
    copy[Symbol.dispose] = (): void => later.dispose();
    return copy;
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** With a backup beside it, an empty database is a loss and not a new user. */
export function restoreIfEmpty(db: Database): void {
  const date = backupDate();
  if (!date || !isEmpty(db)) return;
  transact(db, () => {
    // Asked again under the lock: another process may have got there first.
    using copy = isEmpty(db) ? openBackup() : undefined;
    if (!copy) return;
    for (const table of [...HISTORY, "contract_changes"]) copyTable(copy, db, table);
    writeState(db, "restored", localDay(date));
  });
}

function copyTable(from: Database, to: Database, table: string): void {
  const columnsOf = (db: Database): string[] =>
    selectColumn(db, "select name from pragma_table_info(:table)", { table });
  const columns = columnsOf(from);
  // Some files of the shell version have one more column.
  for (const extra of new Set(columns).difference(new Set(columnsOf(to)))) {
    to.run(`alter table ${table} add column ${extra}`);
  }
  const sql = `insert or ignore into ${table} (${columns}) values (:${columns.join(", :")})`;
  for (const row of selectEach<Fields>(from, `select * from ${table}`)) execute(to, sql, row);
}

/** Throws if the database is damaged. */
export function renewBackup(db: Database): void {
  if (isEmpty(db)) return;
  transact(db, () => adoptShellRows(db));
  changeBackup(db, (copy) => {
    // A killed forget may not have reached the backup.
    const isCurrent =
      copy && !isBackupStale() && count(copy, "forgotten") === count(db, "forgotten");
    if (isCurrent) return;
    assertSound(db);
    const lost = copy ? countOnlyIn(copy, db) : 0;
    if (lost) return log("note", `the backup was kept: the database lacks ${lost} of its records`);
    // A connection that is in a transaction cannot copy its file.
    using reader = connect(db.filename);
    saveBackup(reader, new Date());
  });
}

/** The backup keeps its date, and whatever it has that the database lost. */
export function editBackup(db: Database, edit: (copy: Database) => void): void {
  changeBackup(db, (copy) => {
    // A damaged backup cannot be edited, but its text can still be read.
    if (!copy) return rmSync(backupPath(), { force: true });
    transact(copy, () => edit(copy));
    saveBackup(copy, backupDate() ?? new Date());
  });
}

/** Nobody can write meanwhile, so a forget and a renewal cannot cross. */
function changeBackup(db: Database, change: (copy: Database | undefined) => void): void {
  const work = (): void => {
    eraseDrafts();
    using copy = openBackup();
    change(copy);
  };
  transact(db, work, "immediate");
}

function saveBackup(from: Database, date: Date): void {
  const draft = newDraft();
  try {
    createPrivate(draft);
    execute(from, "vacuum into :draft", { draft });
    utimesSync(draft, date, date);
    renameSync(draft, backupPath());
  } finally {
    rmSync(draft, { force: true });
  }
}

/** What a killed process left, with its journals. */
function eraseDrafts(): void {
  const folder = dirname(backupPath());
  const isDraft = (name: string): boolean =>
    name.startsWith(`${basename(backupPath())}.`) && name.includes(".draft");
  for (const name of readdirSync(folder).filter(isDraft)) {
    rmSync(join(folder, name), { force: true });
  }
}

/** How many corrections, answers and forgotten keys of the copy the database lacks. */
export function countOnlyIn(copy: Database, db: Database): number {
  const absent = (sql: string): unknown[] => [
    ...new Set(selectColumn(copy, sql)).difference(new Set(selectColumn(db, sql))),
  ];
  const corrections = absent("select key from notes where key is not null")
    .flatMap((key) => select<KeyedRow>(copy, "select * from notes where key = :key", { key }))
    .filter((row) => !wasForgotten(db, row) && !hasOtherKey(db, row));
  // A new mask can change an answer's card, and a transcript can change a quiz answer's time too.
  const answers = absent("select ts from answers where kind is not 'quiz'");
  const quiz = "answers where kind = 'quiz'";
  const quizAnswers = Math.max(0, count(copy, quiz) - count(db, quiz));
  const forgotten = absent("select key from forgotten");
  return corrections.length + answers.length + quizAnswers + forgotten.length;
}

/** A backfill, an import or a late comment can store the same correction under another key. */
function hasOtherKey(db: Database, row: KeyedRow): boolean {
  const ofTurn = select<KeyedRow>(db, "select * from notes where turn_id = :turn_id", row);
  return ofTurn.some((other) => other.bullet_key === row.key || textKey(other) === textKey(row));
}
