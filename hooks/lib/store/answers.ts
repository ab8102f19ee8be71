// Every answer in a drill, to the user's own cards and to the lessons' sentences.
import { type Database, execute, select, selectColumn } from "./database.ts";

export interface Answer {
  /** The card's key. */
  card: string;
  ts: string;
  result: "right" | "hinted" | "missed" | "skipped";
  /** What the user typed, kept only if they said that it is right too. */
  accepted: string | null;
}

export function saveAnswer(db: Database, answer: Answer): void {
  const sql = "insert or ignore into answers (card, ts, result, accepted) values (:card, :ts, :result, :accepted)";
  execute(db, sql, answer);
}

export function eraseAccepted(db: Database, card: string): void {
  execute(db, "update answers set accepted = null where card = :card", { card });
}

/** The latest answer to each card. */
export const lastAnswers = (db: Database): Map<string, Answer> =>
  new Map(select<Answer>(db, "select * from answers order by ts").map((answer) => [answer.card, answer]));

export function acceptedAnswers(db: Database, cards: string[]): string[] {
  const sql =
    "select distinct accepted from answers where card in (select value from json_each(:cards)) and accepted <> ''";
  return selectColumn(db, sql, { cards: JSON.stringify(cards) });
}

/** Before format 2, only the last answer to each card was kept. */
export const practiceTimes = (db: Database): string[] =>
  selectColumn(
    db,
    "select ts from answers where result <> 'skipped' union select drilled_at from notes where drilled_at <> ''",
  );
