// Stores each correction of a turn exactly once. Call it in a transaction.
import { isFromJson } from "../english/correction.ts";
import { twinFinder } from "../english/twins.ts";
import type { Correction, Turn } from "../turn.ts";
import { type Database, execute, select, selectColumn } from "./database.ts";
import { digest, isForgotten, markForgotten, type Pair, sessionKey, turnKey } from "./identity.ts";
import { addStray, type Strays, takeStray } from "./strays.ts";

export type Source = "live" | "backfill";
type Stored = Pair & { id: number; key: string | null; turn_id: string; raw: string | null };

const STORED = `select id, key, turn_id, wrong, correct, raw from notes where turn_id in (:id, :alias)
  order by turn_id = :id`;
const ADOPT = "update notes set turn_id = :turn_id where id = :id";
const KEEP_BULLET = "update notes set bullet_key = :bullet_key where id = :id and bullet_key is null";
const EXPLAIN =
  "update notes set explanation = :explanation where id = :id and explanation = '' and :explanation <> ''";
const REPLACE_BULLET = `update or ignore notes set key = :key, wrong = :wrong, correct = :correct, raw = :raw,
  pt_calque = :pt_calque, rule_id = iif(retagged_at is null, :rule_id, rule_id),
  category = iif(retagged_at is null, :category, category) where id = :id`;
const INSERT = `insert or ignore into notes
  (key, turn_id, ts, session_id, project, source, wrong, correct, rule_id, category, pt_calque, explanation, raw,
  bullet_key) values
  (:key, :turn_id, :ts, :session_id, :project, :source, :wrong, :correct, :rule_id, :category, :pt_calque, :explanation, :raw,
  :bullet_key) returning id`;

/** Returns how many were new. */
export function storeCorrections(db: Database, turn: Turn, strays: Strays, source: Source): number {
  const given = new Map(turn.corrections?.toReversed().map((correction) => [turnKey(turn.id, correction), correction]));
  if (!given.size) return 0;
  // Without a prompt id, a row under the turn's alias may be from another turn.
  const rows = select<Stored>(db, STORED, { id: turn.id, alias: (!turn.guessed && turn.alias) || null });
  const stored = new Map(rows.map((row) => [turnKey(turn.id, row), row]));
  // An earlier run may have seen only the bullets, or only the JSON, and the two may quote different words.
  const unmatched = rows.filter((row) => row.key === turnKey(row.turn_id, row) && !given.has(turnKey(turn.id, row)));

  let added = 0;
  for (const [key, correction] of [...given].reverse()) {
    if (isForgotten(db, key)) continue;
    const otherForm = unmatched.filter((row) => isFromJson(row) !== isFromJson(correction));
    const row = stored.get(key) ?? twinFinder(otherForm)(correction);
    const stray = !row && !turn.guessed && takeStray(strays, turn, correction);
    // It may have been stored, and forgotten, with its bullet's words or before its turn was known.
    const { bullet = correction } = correction;
    const bullet_key = correction.bullet || !isFromJson(correction) ? turnKey(turn.id, bullet) : null;
    const otherKeys = [
      turnKey(turn.id, bullet),
      ...[correction, bullet].map((pair) => sessionKey(turn.session_id, pair)),
    ];
    if (row) improve(db, turn, row, { ...correction, key, bullet_key });
    else if (stray) execute(db, ADOPT, { id: stray.id, turn_id: turn.id });
    else if (otherKeys.some((other) => isForgotten(db, other))) markForgotten(db, key);
    else {
      const identity = turn.guessed ? { key: digest("guess", key), turn_id: null } : { key, turn_id: turn.id };
      const [id] = selectColumn<number>(db, INSERT, { ...turn, ...correction, ...identity, bullet_key, source });
      if (id) added++;
      if (id && turn.guessed) addStray(strays, { ...turn, ...correction, id });
    }
  }
  return added;
}

/** The JSON knows the rule, and the bullet has the explanation. */
function improve(
  db: Database,
  turn: Turn,
  row: Stored,
  correction: Correction & { key: string; bullet_key: string | null },
): void {
  const { id } = row;
  const isOurBullet = !isFromJson(row) && row.key === turnKey(row.turn_id, row);
  if (row.turn_id !== turn.id) execute(db, ADOPT, { id, turn_id: turn.id });
  if (isOurBullet && isFromJson(correction)) {
    execute(db, REPLACE_BULLET, { ...correction, id });
    row.raw = correction.raw;
  }
  execute(db, KEEP_BULLET, { ...correction, id });
  if (row.key) execute(db, EXPLAIN, { ...correction, id });
}
