// Erases corrections, and leaves only the hashes that they go by. So no backfill or import brings
// them back. Call wipeTraces afterwards.
import { causeOf } from "#lib/files.ts";
import { editBackup } from "#lib/store/backup.ts";
import { type Filter, turnsInProject } from "#lib/store/filter.ts";
import { isForgotten, markForgotten, textKey, wasForgotten } from "#lib/store/forgotten.ts";
import {
  cardKey,
  KEYED_ROWS,
  type KeyedRow,
  sentenceKey,
  sessionKey,
  wholeTurnKey,
} from "#lib/store/identity.ts";
import { adoptShellRows } from "#lib/store/old-rows.ts";
import { eraseLeftovers } from "#lib/store/pending.ts";
import {
  compact,
  count,
  type Database,
  execute,
  exists,
  REBUILD_INDEX,
  select,
  selectColumn,
  selectEach,
  transact,
} from "#lib/store/sql.ts";
import type { Answer, Pair } from "#lib/turn.ts";
import { correctionsWithIds } from "./edits.ts";
import { withoutQuestion } from "./practice.ts";

type Row = Omit<KeyedRow, "id">;

/** Returns them. A project's turns go too: words with no mistakes would look like progress. */
export function forget(db: Database, ids: number[], project?: Filter): KeyedRow[] {
  return transact(db, () => {
    adoptShellRows(db);
    const rows = correctionsWithIds(db, ids);
    for (const row of rows) {
      // With no turn to name, only its conversation identifies it in a transcript.
      if (row.turn_id === null) markForgotten(db, sessionKey(row.session_id, row));
    }
    deleteForGood(db, rows);
    if (project) forgetTurns(db, project);
    return rows;
  });
}

/** Erases it from every turn, also from those that are still to come. */
export function forgetSentence(db: Database, wrong: string): void {
  transact(db, () => {
    adoptShellRows(db);
    markForgotten(db, sentenceKey({ wrong }));
    eraseForgottenRows(db);
  });
}

function forgetTurns(db: Database, project: Filter): void {
  const sql = `delete from turns where ${turnsInProject(project)} returning id`;
  for (const id of selectColumn<string>(db, sql, project)) markForgotten(db, wholeTurnKey(id));
  eraseCursors(db);
}

/** Cursors name folders. Without them, the hook only reads each transcript again. */
function eraseCursors(db: Database): void {
  db.run("delete from cursors");
}

/** The rows need not be stored: an import can bring the answers to a card that was forgotten. */
export function deleteForGood(db: Database, rows: Row[]): void {
  eraseAccepted(db, rows);
  const before = count(db, "notes");
  for (const row of rows) {
    for (const key of [row.key, textKey(row), row.bullet_key]) if (key) markForgotten(db, key);
    execute(db, "delete from notes where key = :key", row);
  }
  if (count(db, "notes") < before) db.run(REBUILD_INDEX);
}

function eraseAccepted(db: Database, rows: Row[]): void {
  const answers = select<Answer>(db, "select * from answers where accepted is not null");
  if (!answers.length || !rows.length) return;
  // Older releases joined overlapping quotes. Their answers are under the inner one's key, or under
  // the key of no question at all.
  const inner =
    "select wrong, correct from notes where ts = :ts and instr(lower(:wrong), lower(wrong))";
  const cards = new Set(rows.flatMap((row) => [row, ...select<Pair>(db, inner, row)]).map(cardKey));
  const erased = [
    ...answers.filter(({ card }) => cards.has(card)),
    ...withoutQuestion(db, answers),
  ];
  for (const answer of erased) {
    execute(db, "update answers set accepted = null where card = :card and ts = :ts", answer);
  }
}

/** Erases what the list of forgotten keys names. Returns how many corrections went. */
export function eraseForgotten(db: Database): number {
  for (const id of selectColumn<string>(db, "select id from turns")) {
    if (isForgotten(db, wholeTurnKey(id))) execute(db, "delete from turns where id = :id", { id });
  }
  return eraseForgottenRows(db);
}

function eraseForgottenRows(db: Database): number {
  const all = selectEach<Row>(db, KEYED_ROWS);
  const rows = all.filter((row) => wasForgotten(db, row)).toArray();
  if (!rows.length) return 0;
  deleteForGood(db, rows);
  // Erasing one row forgets its other keys too, and those can match more rows.
  return rows.length + eraseForgottenRows(db);
}

/** Takes forgotten text out of every other place where it could still be read. */
export function wipeTraces(db: Database): void {
  if (!exists(db, "forgotten")) return;
  try {
    eraseLeftovers();
    editBackup(db, (copy) => {
      const keys = selectColumn<string>(db, "select key from forgotten");
      for (const key of keys) markForgotten(copy, key);
      eraseForgotten(copy);
      eraseCursors(copy);
    });
    compact(db);
  } catch (error) {
    throw new Error(`forgotten text may still be in a file, so try again: ${causeOf(error)}`);
  }
}
