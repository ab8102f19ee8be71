// Stores each turn, quiz answer and correction exactly once. Call these in a transaction.
// A stray is a correction that was stored before its turn was known: by the shell version, or from a payload alone.
import { isFromJson, twinFinder } from "../english/correction.ts";
import type { Answer, Correction, Pair, Turn, TurnRow } from "../turn.ts";
import { type Database, execute, exists, select, selectColumn } from "./database.ts";
import { guessKey, masked, mistakeOf, quizKey, sessionKey, turnKey, wholeTurnKey } from "./identity.ts";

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
  const laterOnes = "answers where card = :card and ts > (select min(ts) from answers where card = :card)";
  if (answer.kind === "quiz") execute(db, `delete from ${laterOnes}`, answer);
}

type Source = "live" | "backfill";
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
function storeCorrections(db: Database, turn: Turn, strays: Strays, source: Source): number {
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
    const bullet_key = correction.bullet ? turnKey(turn.id, correction.bullet) : null;
    if (row) improve(db, turn, row, key, correction);
    else if (stray) execute(db, ADOPT, { id: stray.id, turn_id: turn.id });
    else if (wasForgottenOtherwise(db, turn, correction)) markForgotten(db, key);
    else {
      const identity = turn.guessed ? { key: guessKey(turn.id, correction), turn_id: null } : { key, turn_id: turn.id };
      const [id] = selectColumn<number>(db, INSERT, { ...turn, ...correction, ...identity, bullet_key, source });
      if (id) added++;
      if (id && turn.guessed) addStray(strays, { ...turn, ...correction, id });
    }
  }
  return added;
}

/** It may have been stored in its bullet's words, or before its turn was known. */
function wasForgottenOtherwise(db: Database, { id, session_id }: Turn, correction: Correction): boolean {
  const { bullet = correction } = correction;
  const keys = [turnKey(id, bullet), sessionKey(session_id, bullet), sessionKey(session_id, correction)];
  return keys.some((key) => isForgotten(db, key));
}

/** The JSON knows the rule, and the bullet has the explanation. */
function improve(db: Database, turn: Turn, row: Stored, key: string, correction: Correction): void {
  const { id } = row;
  const isOurBullet = !isFromJson(row) && row.key === turnKey(row.turn_id, row);
  if (row.turn_id !== turn.id) execute(db, ADOPT, { id, turn_id: turn.id });
  if (isOurBullet && isFromJson(correction)) {
    execute(db, REPLACE_BULLET, { ...correction, key, id });
    row.raw = correction.raw;
  }
  if (correction.bullet) execute(db, KEEP_BULLET, { id, bullet_key: turnKey(turn.id, correction.bullet) });
  if (row.key) execute(db, EXPLAIN, { ...correction, id });
}

interface Stray extends Pair {
  id: number;
  ts: string;
  session_id: string | null;
}

type Strays = Map<string, Stray[]>;
const strayKey = (pair: Pair): string => mistakeOf(masked(pair));

/** Those that may belong to these turns, read once so that the work does not grow with turns times rows. */
function loadStrays(db: Database, turns: Turn[]): Strays {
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

export const isForgotten = (db: Database, key: string): boolean => exists(db, "forgotten where key = :key", { key });

export function markForgotten(db: Database, key: string): void {
  execute(db, "insert or ignore into forgotten (key) values (:key)", { key });
}
