// Stores each correction exactly once, and never one that was forgotten.
// A stray is a row that was stored before its turn was known, as the shell version's were.
import { isFromJson, twinFinder } from "../english/correction.ts";
import { maskCorrection } from "../secrets.ts";
import type { Correction, Pair, Turn } from "../turn.ts";
import { isForgotten, markForgotten } from "./forgotten.ts";
import { type KeyedRow, turnKey } from "./identity.ts";
import { adoptShellRows } from "./old-rows.ts";
import { type Database, execute, select } from "./sql.ts";

export type Source = "live" | "backfill";
type Stored = KeyedRow & { raw: string | null };
type Strays = Map<string, KeyedRow[]>;

/** One turn on its way into the database. */
interface Storing {
  db: Database;
  turn: Turn;
  source: Source;
  strays: Strays;
  /** The rows that the turn already has, by their text. Those under its alias come last. */
  rows: Map<string, Stored[]>;
  /** Those of them that none of its corrections repeats. */
  unmatched: Stored[];
}

const STORED = "select * from notes where turn_id in (:id, :alias) order by turn_id <> :id";
const MOVE = "update notes set turn_id = :turn_id where id = :id";
const KEEP_BULLET = `update notes set bullet_key = :bullet_key
  where id = :id and bullet_key is null and :bullet_key is not null`;
const EXPLAIN = `update notes set explanation = :explanation
  where id = :id and explanation = '' and :explanation <> ''`;
const REPLACE_BULLET = `update or ignore notes
  set key = :key, wrong = :wrong, correct = :correct, raw = :raw, pt_calque = :pt_calque,
    rule_id = iif(retagged_at is null, :rule_id, rule_id),
    category = iif(retagged_at is null, :category, category)
  where id = :id`;
const INSERT = `insert or ignore into notes
  (key, turn_id, ts, session_id, project, source, wrong, correct, rule_id, category, pt_calque,
    explanation, raw, bullet_key) values
  (:key, :id, :ts, :session_id, :project, :source, :wrong, :correct, :rule_id, :category, :pt_calque,
    :explanation, :raw, :bullet_key)`;

/** Returns how many were new. */
export function storeCorrections(db: Database, turn: Turn, strays: Strays, source: Source): number {
  if (!turn.corrections.length) return 0;
  const byText = (pair: Pair): string => turnKey(turn.id, pair);
  const given = Map.groupBy(turn.corrections, byText);
  const stored = select<Stored>(db, STORED, { id: turn.id, alias: turn.alias ?? null });
  const rows = Map.groupBy(stored, byText);
  const unmatched = stored.filter((row) => !given.has(byText(row)));
  const storing = { db, turn, source, strays, rows, unmatched };

  let added = 0;
  for (const [text, [correction]] of given) {
    if (correction && storeCorrection(storing, text, correction)) added++;
  }
  return added;
}

/** Returns whether it was new. */
function storeCorrection(storing: Storing, text: string, correction: Correction): boolean {
  const { db, turn, source, strays } = storing;
  if (isForgotten(db, correction.key)) return false;

  const [row, ...others] = storing.rows.get(text) ?? findReworded(storing.unmatched, correction);
  if (row) {
    improve(db, turn, row, correction);
    for (const other of others) if (other.turn_id !== row.turn_id) deleteDouble(db, other);
    return false;
  }

  const stray = takeStray(strays, turn, correction);
  if (stray) {
    if (!stray.key) adoptShellRows(db);
    execute(db, MOVE, { id: stray.id, turn_id: turn.id });
    return false;
  }

  if (correction.otherKeys.some((key) => isForgotten(db, key))) {
    markForgotten(db, correction.key);
    return false;
  }
  return execute(db, INSERT, { ...turn, ...correction, source });
}

/** Its row may have another mask. Or an earlier run saw only the bullet, or only the JSON. */
function findReworded(rows: Stored[], correction: Correction): Stored[] {
  const otherForm = rows.filter((row) => isFromJson(row) !== isFromJson(correction));
  const row = rows.find(({ key }) => key === correction.key) ?? twinFinder(otherForm)(correction);
  return row ? [row] : [];
}

/** Adds to a stored row what it lacks: its turn, the JSON's rule, or the bullet's explanation. */
function improve(db: Database, turn: Turn, row: Stored, correction: Correction): void {
  const values = { ...correction, id: row.id, turn_id: turn.id };
  if (row.turn_id !== turn.id) execute(db, MOVE, values);
  const isOnlyBullet = row.key !== null && row.key === row.bullet_key && !isFromJson(row);
  if (isOnlyBullet && isFromJson(correction)) {
    execute(db, REPLACE_BULLET, values);
    row.raw = correction.raw;
  }
  execute(db, KEEP_BULLET, values);
  execute(db, EXPLAIN, values);
}

/**
 * It was stored again under the turn's alias. Its key is forgotten, so no import brings it back.
 */
function deleteDouble(db: Database, row: Stored): void {
  if (row.key) markForgotten(db, row.key);
  execute(db, "delete from notes where id = :id", row);
}

const strayKey = (pair: Pair): string => turnKey("", maskCorrection(pair));

/** The strays that may belong to these turns. They are read once for all the turns. */
export function loadStrays(db: Database, turns: Turn[]): Strays {
  const noted = turns.filter(({ corrections }) => corrections.length);
  if (!noted.length) return new Map();
  const sessions = JSON.stringify([...new Set(noted.map(({ session_id }) => session_id))]);
  const [since = null] = noted.flatMap(({ copied, ts }) => (copied ? ts : [])).sort();
  const strays = "select id, key, ts, session_id, wrong, correct from notes where turn_id is null";
  const sql = `${strays} and session_id in (select value from json_each(:sessions))
    union ${strays} and :since is not null and ts >= :since order by id`;
  return Map.groupBy(select<KeyedRow>(db, sql, { sessions, since }), strayKey);
}

/** Takes the turn's stray out of the pool. It is in the same session, or in any after a fork. */
function takeStray(strays: Strays, turn: Turn, pair: Pair): KeyedRow | undefined {
  const alike = (strays.size && strays.get(strayKey(pair))) || [];
  const stray =
    alike.find(({ session_id }) => session_id !== null && session_id === turn.session_id) ??
    alike.find(({ ts }) => turn.copied && ts >= turn.ts);
  if (stray) alike.splice(alike.indexOf(stray), 1);
  return stray;
}
