// Corrections that were stored before their turn was known: by the shell version, or from a payload alone.
import type { Turn } from "../turn.ts";
import { type Database, select } from "./database.ts";
import { type Pair, sentencesOf } from "./identity.ts";

export interface Stray extends Pair {
  id: number;
  ts: string;
  session_id: string | null;
}

/** By their two sentences. */
export type Strays = Map<string, Stray[]>;

/** Those that may belong to these turns, read once so that the work does not grow with turns times rows. */
export function loadStrays(db: Database, turns: Turn[]): Strays {
  const noted = turns.filter(({ corrections }) => corrections?.length);
  const sessions = JSON.stringify([...new Set(noted.map(({ session_id }) => session_id))]);
  const [since = null] = noted.flatMap(({ copied, ts }) => (copied ? ts : [])).sort();
  const strays = "select id, ts, session_id, wrong, correct from notes where turn_id is null";
  const sql = `${strays} and session_id in (select value from json_each(:sessions))
    union ${strays} and :since is not null and ts >= :since order by id`;
  return Map.groupBy(select<Stray>(db, sql, { sessions, since }), sentencesOf);
}

export function addStray(strays: Strays, stray: Stray): void {
  strays.set(sentencesOf(stray), [...(strays.get(sentencesOf(stray)) ?? []), stray]);
}

/** Takes the turn's stray out of the pool. It is in the same session, or in any if a fork copied the turn. */
export function takeStray(strays: Strays, turn: Turn, pair: Pair): Stray | undefined {
  const alike = strays.get(sentencesOf(pair)) ?? [];
  const stray =
    alike.find(({ session_id }) => session_id !== null && session_id === turn.session_id) ??
    alike.find(({ ts }) => turn.copied && ts >= turn.ts);
  if (stray) alike.splice(alike.indexOf(stray), 1);
  return stray;
}
