// Stores each turn exactly once. Call these in a transaction.
import type { Turn, TurnRow } from "../turn.ts";
import { type Source, storeCorrections } from "./corrections.ts";
import { type Database, execute } from "./database.ts";
import { isForgotten, wholeTurnKey } from "./identity.ts";
import { loadStrays } from "./strays.ts";

/** Returns how many corrections were new. */
export function storeTurns(db: Database, turns: Turn[], source: Source): number {
  const strays = loadStrays(db, turns);
  let added = 0;
  for (const turn of turns) {
    if (isForgotten(db, wholeTurnKey(turn.id))) continue;
    if (!turn.guessed) mergeTurn(db, turn);
    // A row that the payload alone made gives way to the transcript's.
    if (turn.alias) execute(db, "delete from turns where id = :alias and id <> :id and words is null", turn);
    added += storeCorrections(db, turn, strays, source);
  }
  return added;
}

const keep = (choose: "min" | "max", column: string): string =>
  `${column} = coalesce(${choose}(${column}, excluded.${column}), ${column}, excluded.${column})`;

const MERGE_TURN = `insert into turns (id, ts, session_id, project, model, words, coached, attended)
  values (:id, :ts, :session_id, :project, :model, :words, :coached, :attended)
  on conflict (id) do update set ${keep("min", "ts")}, ${keep("min", "session_id")}, ${keep("min", "project")},
    ${keep("max", "model")}, ${keep("max", "words")}, ${keep("max", "coached")}, ${keep("max", "attended")}`;

/** Sightings of a turn merge to the same row in any order, which import needs too. */
export function mergeTurn(db: Database, turn: TurnRow): void {
  // Exports, cursors and waiting turns from before format 2 lack `attended`.
  execute(db, MERGE_TURN, { ...turn, attended: turn.attended ?? null });
}
