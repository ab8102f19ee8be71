// Every answer in a drill, to the user's own cards and to the lessons' sentences.
import { type Database, execute, exists, select, selectColumn } from "./database.ts";
import { cardKey, type KeyedNote, type Pair } from "./identity.ts";

export interface Answer {
  /** The card's key. */
  card: string;
  ts: string;
  result: "right" | "hinted" | "missed" | "skipped";
  /** What the user typed, kept only if they said that it is right too. */
  accepted: string | null;
}

const IN_CARDS = "card in (select value from json_each(:cards))";

export function saveAnswer(db: Database, answer: Answer): void {
  const sql = "insert or ignore into answers (card, ts, result, accepted) values (:card, :ts, :result, :accepted)";
  execute(db, sql, answer);
}

/** An answer to a joined card has the words of all its corrections, so those of the whole turn go. */
export function eraseAccepted(db: Database, note: Omit<KeyedNote, "id">): void {
  if (!exists(db, "answers where accepted is not null")) return;
  const sameTurn =
    "select wrong, correct from notes where turn_id = :turn_id or (ts = :ts and session_id is :session_id)";
  const cards = JSON.stringify([note, ...select<Pair>(db, sameTurn, note)].map(cardKey));
  execute(db, `update answers set accepted = null where ${IN_CARDS}`, { cards });
}

/** The latest answer to each card. */
export const lastAnswers = (db: Database): Map<string, Answer> =>
  new Map(select<Answer>(db, "select * from answers order by ts").map((answer) => [answer.card, answer]));

export function acceptedAnswers(db: Database, cards: string[]): string[] {
  const sql = `select distinct accepted from answers where ${IN_CARDS} and accepted <> ''`;
  return selectColumn(db, sql, { cards: JSON.stringify(cards) });
}

/** Before format 2, only the last answer to each card was kept. */
export const practiceTimes = (db: Database): string[] =>
  selectColumn(
    db,
    "select ts from answers where result <> 'skipped' union select drilled_at from notes where drilled_at <> ''",
  );
