// Every answer in a drill, to the user's own cards and to the lessons' sentences.
import { type Database, execute } from "./database.ts";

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
