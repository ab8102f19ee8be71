// Stores each turn and each correction exactly once. Call these in a transaction.
import { isFromJson } from "../english/correction.ts";
import type { Correction, Turn, TurnRow } from "../turn.ts";
import { type Database, execute, select } from "./database.ts";
import { digest, isForgotten, markForgotten, type Pair, sessionKey, turnKey } from "./identity.ts";

type Source = "live" | "backfill";
type Match = Pair & { id: number; turn_id: string | null; from_bullet: number };

/** Returns how many corrections were new. */
export function storeTurns(db: Database, turns: Turn[], source: Source): number {
  let added = 0;
  for (const turn of turns) {
    if (!turn.guessed) mergeTurn(db, turn);
    // A row that the payload alone made gives way to the transcript's.
    if (turn.alias) execute(db, "delete from turns where id = :alias and id <> :id and words is null", turn);
    if (turn.corrections?.length) added += storeCorrections(db, turn, turn.corrections, source);
  }
  return added;
}

const keep = (choose: "min" | "max", column: string): string =>
  `${column} = coalesce(${choose}(${column}, excluded.${column}), ${column}, excluded.${column})`;

const MERGE_TURN = `insert into turns (id, ts, session_id, project, model, words, coached)
  values (:id, :ts, :session_id, :project, :model, :words, :coached)
  on conflict (id) do update set ${keep("min", "ts")}, ${keep("min", "session_id")}, ${keep("min", "project")},
    ${keep("max", "model")}, ${keep("max", "words")}, ${keep("max", "coached")}`;

/** Sightings of a turn merge to the same row in any order, which import needs too. */
export function mergeTurn(db: Database, turn: TurnRow): void {
  execute(db, MERGE_TURN, turn);
}

const MATCHES =
  "select id, turn_id, wrong, correct, raw not like '{%' and retagged_at is null as from_bullet from notes";

/**
 * By key, the turn's own rows and any strays: rows stored before their turn was known, by the shell
 * version or from a payload alone. Strays are in this session, or in any if a fork copied the turn.
 */
function matchesOf(db: Database, turn: Turn): Map<string, Match> {
  const rows = [
    ...select<Match>(db, `${MATCHES} where turn_id in (:id, :alias)`, { id: turn.id, alias: turn.alias ?? null }),
    ...select<Match>(db, `${MATCHES} where turn_id is null and session_id = :session_id`, turn),
    ...(turn.copied ? select<Match>(db, `${MATCHES} where turn_id is null and ts >= :ts`, turn) : []),
  ];
  const matches = new Map<string, Match>();
  for (const row of rows) {
    const key = turnKey(turn.id, row);
    if (row.turn_id === turn.id || (!turn.guessed && !matches.has(key))) matches.set(key, row);
  }
  return matches;
}

const ADOPT = "update notes set turn_id = :turn_id where id = :id";
const COMPLETE = `update notes set rule_id = :rule_id, category = :category, pt_calque = :pt_calque, raw = :raw
  where key = :key`;
const INSERT = `insert or ignore into notes
  (key, turn_id, ts, session_id, project, source, wrong, correct, rule_id, category, pt_calque, explanation, raw) values
  (:key, :turn_id, :ts, :session_id, :project, :source, :wrong, :correct, :rule_id, :category, :pt_calque, :explanation, :raw)`;

function storeCorrections(db: Database, turn: Turn, corrections: Correction[], source: Source): number {
  const matches = matchesOf(db, turn);
  let added = 0;
  for (const correction of corrections) {
    const key = turnKey(turn.id, correction);
    const match = matches.get(key);
    if (isForgotten(db, key)) continue;
    if (match) {
      if (match.turn_id !== turn.id) execute(db, ADOPT, { id: match.id, turn_id: turn.id });
      // A correction first read from a bullet gets its rule when the JSON comes in a later block.
      else if (match.from_bullet && isFromJson(correction)) execute(db, COMPLETE, { ...correction, key });
    } else if (isForgotten(db, sessionKey(turn.session_id, correction))) markForgotten(db, key);
    else {
      const identity = turn.guessed ? { key: digest("guess", key), turn_id: null } : { key, turn_id: turn.id };
      if (execute(db, INSERT, { ...turn, ...correction, ...identity, source })) added++;
    }
  }
  return added;
}
