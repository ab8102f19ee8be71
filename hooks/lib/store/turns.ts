// Stores each turn exactly once. Call these in a transaction.
import type { Answer, Turn, TurnRow } from "../turn.ts";
import { type Source, storeCorrections } from "./corrections.ts";
import { type Database, execute } from "./database.ts";
import { isForgotten, quizKey, wholeTurnKey } from "./identity.ts";
import { loadStrays } from "./strays.ts";

/** Returns how many corrections were new. */
export function storeTurns(db: Database, turns: Turn[], source: Source): number {
  const strays = loadStrays(db, turns);
  let added = 0;
  for (const turn of turns) {
    if (isForgotten(db, wholeTurnKey(turn.id))) continue;
    if (!turn.guessed) {
      mergeTurn(db, turn);
      storeJudgements(db, turn);
    }
    // A row that the payload alone made gives way to the transcript's.
    if (turn.alias) execute(db, "delete from turns where id = :alias and id <> :id and words is null", turn);
    added += storeCorrections(db, turn, strays, source);
  }
  return added;
}

const keep = (choose: "min" | "max", column: string): string =>
  `${column} = coalesce(${choose}(${column}, excluded.${column}), ${column}, excluded.${column})`;

const MERGE_TURN = `insert into turns (id, ts, session_id, project, model, words, coached, attended, quiz)
  values (:id, :ts, :session_id, :project, :model, :words, :coached, :attended, :quiz)
  on conflict (id) do update set ${keep("min", "ts")}, ${keep("min", "session_id")}, ${keep("min", "project")},
    ${keep("max", "model")}, ${keep("max", "words")}, ${keep("max", "coached")}, ${keep("max", "attended")},
    ${keep("max", "quiz")}`;

/** Sightings of a turn merge to the same row in any order, which import needs too. */
export function mergeTurn(db: Database, turn: TurnRow): void {
  // Exports, cursors and waiting turns of earlier formats lack the newer fields.
  execute(db, MERGE_TURN, { ...turn, attended: turn.attended ?? null, quiz: turn.quiz ?? null });
}

function storeJudgements(db: Database, { id, alias = id, ts, judgements = [] }: Turn): void {
  for (const { rule, result } of judgements) {
    if (!result) continue;
    // As with the turn's own row, what the payload alone stored gives way.
    if (alias !== id) execute(db, "delete from answers where card = :card", { card: quizKey(alias, rule) });
    mergeAnswer(db, { card: quizKey(id, rule), ts, result, accepted: null, kind: "quiz" });
  }
}

/** A card can be answered many times, but a quiz's turn only once. Its earliest time wins, as in the turn's row. */
export function mergeAnswer(db: Database, answer: Answer): void {
  const sql =
    "insert or ignore into answers (card, ts, result, accepted, kind) values (:card, :ts, :result, :accepted, :kind)";
  execute(db, sql, { ...answer, kind: answer.kind ?? null });
  if (answer.kind !== "quiz") return;
  execute(
    db,
    "delete from answers where card = :card and ts > (select min(ts) from answers where card = :card)",
    answer,
  );
}
