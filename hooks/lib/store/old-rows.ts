// Rows that did not come through today's gate: the shell version's, and those of older releases.
// They get their keys first, since a key is made from the unmasked text. All need a transaction.
import { maskCorrection, maskSecrets, type Texts, textsOf } from "../secrets.ts";
import type { Answer } from "../turn.ts";
import { isForgotten } from "./forgotten.ts";
import { cardKey, type KeyedRow, shellKey } from "./identity.ts";
import { type Database, execute, exists, REBUILD_INDEX, select } from "./sql.ts";

type Row = KeyedRow & Texts;

const ROWS = "select id, ts, session_id, wrong, correct, explanation, raw from notes";

/** Every migration ends with this, so a new format is all that a new pattern needs. */
export function maskHistory(db: Database): void {
  maskRows(db, select(db, `${ROWS} where key is not null`));
  adoptShellRows(db);
  maskAccepted(db, select(db, "select * from answers where accepted is not null"), []);
}

/** Gives keys to the shell version's rows. Two copies of one database get the same keys. */
export function adoptShellRows(db: Database): void {
  const isTaken = (key: string): boolean =>
    isForgotten(db, key) || exists(db, "notes where key = :key", { key });
  // Identical rows are numbered.
  const copies = new Map<string, number>();
  const rows = select<Row>(db, `${ROWS} where key is null order by id`);
  for (const row of rows) {
    const first = shellKey(row, 0);
    let copy = copies.get(first) ?? 0;
    while (isTaken(shellKey(row, copy))) copy++;
    copies.set(first, copy);
    const key = shellKey(row, copy);
    execute(db, "update notes set key = :key where id = :id", { id: row.id, key });
  }
  maskRows(db, rows);
}

function maskRows(db: Database, rows: Row[]): void {
  const sql = `update notes set wrong = :wrong, correct = :correct, explanation = :explanation,
    raw = :raw where id = :id`;
  const withSecrets = rows.filter((row) => !Bun.deepEquals(maskCorrection(row), row));
  for (const row of withSecrets) {
    const masked = maskCorrection(row);
    execute(db, sql, masked);
    moveAnswers(db, row, masked);
  }
  if (withSecrets.length) db.run(REBUILD_INDEX);
}

/** A card's key is made from its text, so its answers must follow when the text is masked. */
export function moveAnswers(db: Database, from: Texts, to: Texts): void {
  if (from.wrong === to.wrong && from.correct === to.correct) return;
  const cards = { from: cardKey(from), to: cardKey(to) };
  if (cards.from === cards.to) return;
  const answers = select<Answer>(db, "select * from answers where card = :from", cards);
  maskAccepted(db, answers, textsOf(from));
  execute(db, "update or ignore answers set card = :to where card = :from", cards);
  execute(db, "delete from answers where card = :from", cards);
}

function maskAccepted(db: Database, answers: Answer[], beside: string[]): void {
  const sql = "update answers set accepted = :accepted where card = :card and ts = :ts";
  for (const answer of answers) {
    const accepted = answer.accepted && maskSecrets(answer.accepted, beside);
    if (accepted !== answer.accepted) execute(db, sql, { ...answer, accepted });
  }
}
