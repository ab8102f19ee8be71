// Stores each correction exactly once, and never one that was forgotten.
// A stray is a correction that was stored before its turn was known: by the shell version, or from a payload alone.
import { isFromJson, twinFinder } from "../english/correction.ts";
import { masked } from "../secrets.ts";
import type { Correction, Pair, Turn } from "../turn.ts";
import { type Database, execute, exists, select, selectColumn } from "./database.ts";
import { guessKey, mistakeOf, possibleKeys, turnKey } from "./identity.ts";

export type Source = "live" | "backfill";
type Stored = Pair & { id: number; key: string | null; turn_id: string; raw: string | null };
type Stray = Pair & { id: number; ts: string; session_id: string | null };
type Strays = Map<string, Stray[]>;

/** What the database already knows of a correction. */
type Match =
  | { kind: "same" | "twin"; row: Stored; doubles?: Stored[] }
  | { kind: "stray"; id: number }
  | { kind: "forgotten" | "none" };

const STORED = `select id, key, turn_id, wrong, correct, raw from notes where turn_id in (:id, :alias)
  order by turn_id <> :id`;
const MOVE = "update notes set turn_id = :turn_id where id = :id";
const KEEP_BULLET =
  "update notes set bullet_key = :bullet_key where id = :id and bullet_key is null";
const EXPLAIN =
  "update notes set explanation = :explanation where id = :id and explanation = '' and :explanation <> ''";
const REPLACE_BULLET = `update or ignore notes set key = :key, wrong = :wrong, correct = :correct, raw = :raw,
  pt_calque = :pt_calque, rule_id = iif(retagged_at is null, :rule_id, rule_id),
  category = iif(retagged_at is null, :category, category) where id = :id`;
const INSERT = `insert or ignore into notes
  (key, turn_id, ts, session_id, project, source, wrong, correct, rule_id, category, pt_calque, explanation, raw,
  bullet_key) values
  (:key, :turn_id, :ts, :session_id, :project, :source, :wrong, :correct, :rule_id, :category, :pt_calque, :explanation,
  :raw, :bullet_key) returning id`;

/** Returns how many were new. */
export function storeCorrections(db: Database, turn: Turn, strays: Strays, source: Source): number {
  const given = Map.groupBy(turn.corrections ?? [], (correction) => turnKey(turn.id, correction));
  if (!given.size) return 0;
  const findMatch = matchFinder(db, turn, strays, new Set(given.keys()));
  let added = 0;
  for (const [key, [correction]] of given as Map<string, [Correction]>) {
    const match = findMatch(key, correction);
    switch (match.kind) {
      case "same":
      case "twin":
        improve(db, turn, match.row, key, correction);
        for (const double of match.doubles ?? []) deleteDouble(db, double);
        break;
      case "stray":
        execute(db, MOVE, { id: match.id, turn_id: turn.id });
        break;
      case "forgotten":
        markForgotten(db, key);
        break;
      case "none": {
        const identity = turn.guessed
          ? { key: guessKey(turn.id, correction), turn_id: null }
          : { key, turn_id: turn.id };
        const bullet_key = correction.bullet ? turnKey(turn.id, correction.bullet) : null;
        const [id] = selectColumn<number>(db, INSERT, {
          ...turn,
          ...correction,
          ...identity,
          bullet_key,
          source,
        });
        if (id) added++;
        if (id && turn.guessed) addStray(strays, { ...turn, ...correction, id });
      }
    }
  }
  return added;
}

/** `givenKeys` are the keys of all the corrections that came with the turn. */
function matchFinder(db: Database, turn: Turn, strays: Strays, givenKeys: Set<string>) {
  // Without a prompt id, a row under the turn's alias may be from another turn.
  const alias = turn.guessed ? undefined : turn.alias;
  const rows = select<Stored>(db, STORED, { id: turn.id, alias: alias ?? null });
  const rowsByKey = Map.groupBy(rows, (row) => turnKey(turn.id, row));
  const unmatched = rows.filter((row) => hasHookKey(row) && !givenKeys.has(turnKey(turn.id, row)));

  return (key: string, correction: Correction): Match => {
    if (isForgotten(db, key)) return { kind: "forgotten" };
    const [same, ...others] = rowsByKey.get(key) ?? [];
    if (same)
      return {
        kind: "same",
        row: same,
        doubles: others.filter((row) => row.turn_id !== same.turn_id),
      };

    // An earlier run may have seen only the bullet, or only the JSON, and the two may quote different words.
    const twin = twinFinder(unmatched.filter((row) => isFromJson(row) !== isFromJson(correction)))(
      correction,
    );
    if (twin) return { kind: "twin", row: twin };

    const stray = !turn.guessed && takeStray(strays, turn, correction);
    if (stray) return { kind: "stray", id: stray.id };

    const { bullet, formerKeys = [] } = correction;
    const keys = possibleKeys({ ...turn, alias }, bullet ? [correction, bullet] : [correction]);
    return {
      kind: [...keys, ...formerKeys].some((other) => isForgotten(db, other)) ? "forgotten" : "none",
    };
  };
}

/** False for a row of the shell version, whose text we never change. */
const hasHookKey = (row: Stored): boolean => row.key === turnKey(row.turn_id, row);

/** Adds to a stored row what it lacks: its turn, the JSON's rule, or the bullet's explanation. */
function improve(db: Database, turn: Turn, row: Stored, key: string, correction: Correction): void {
  const { id } = row;
  if (row.turn_id !== turn.id) execute(db, MOVE, { id, turn_id: turn.id });
  if (isFromJson(correction) && !isFromJson(row) && hasHookKey(row)) {
    execute(db, REPLACE_BULLET, { ...correction, key, id });
    row.raw = correction.raw;
  }
  if (correction.bullet)
    execute(db, KEEP_BULLET, { id, bullet_key: turnKey(turn.id, correction.bullet) });
  if (row.key) execute(db, EXPLAIN, { ...correction, id });
}

/** The correction was stored again under the turn's alias. Its key is forgotten, so no import brings it back. */
function deleteDouble(db: Database, row: Stored): void {
  if (row.key) markForgotten(db, row.key);
  execute(db, "delete from notes where id = :id", row);
}

const strayKey = (pair: Pair): string => mistakeOf(masked(pair));

/** The strays that may belong to these turns. They are read once, so the work does not grow with turns times rows. */
export function loadStrays(db: Database, turns: Turn[]): Strays {
  const noted = turns.filter(({ corrections }) => corrections?.length);
  const sessions = JSON.stringify([...new Set(noted.map(({ session_id }) => session_id))]);
  const [since = null] = noted.flatMap(({ copied, ts }) => (copied ? ts : [])).sort();
  const strays = "select id, ts, session_id, wrong, correct from notes where turn_id is null";
  const sql = `${strays} and session_id in (select value from json_each(:sessions))
    union ${strays} and :since is not null and ts >= :since order by id`;
  return Map.groupBy(select<Stray>(db, sql, { sessions, since }), strayKey);
}

function addStray(strays: Strays, stray: Stray): void {
  strays.set(strayKey(stray), [...(strays.get(strayKey(stray)) ?? []), stray]);
}

/** Takes the turn's stray out of the pool. It is in the same session, or in any if a fork copied the turn. */
function takeStray(strays: Strays, turn: Turn, pair: Pair): Stray | undefined {
  const alike = strays.get(strayKey(pair)) ?? [];
  const stray =
    alike.find(({ session_id }) => session_id !== null && session_id === turn.session_id) ??
    alike.find(({ ts }) => turn.copied && ts >= turn.ts);
  if (stray) alike.splice(alike.indexOf(stray), 1);
  return stray;
}

export const isForgotten = (db: Database, key: string): boolean =>
  exists(db, "forgotten where key = :key", { key });

export function markForgotten(db: Database, key: string): void {
  execute(db, "insert or ignore into forgotten (key) values (:key)", { key });
}
