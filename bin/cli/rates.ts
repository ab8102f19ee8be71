// Words and errors per day, from the turns whose errors Claude was there to count.
import type { Database } from "bun:sqlite";
import { type Filter, select } from "./history.ts";
import { localDay, parseStored } from "./time.ts";
import { type Day, totalOf } from "./verdict.ts";

export interface CountedTurn extends Day {
  ts: string;
  model: string | null;
}

/** Typos, capitals and matters of taste say little about English. */
export const IS_ERROR = "rule_id is not 'spelling' and coalesce(category, '') not in ('capitalization', 'style')";

/** A turn with no evidence of its own had the contract if its conversation did; one known to lack it, only later on. */
const COUNTED = `words > 0 and (coached = 1 or coalesce(
  (select turns.coached is null or turns.ts >= began from contracts where session = turns.session_id), 0))`;
const WITH_CONTRACTS =
  "with contracts as (select session_id as session, min(ts) as began from turns where coached = 1 group by 1)";

/** Oldest first. `errors` counts the notes that meet a condition. */
export function countedTurns(db: Database, where: Filter, condition = IS_ERROR, ...values: string[]): CountedTurn[] {
  const errors = `select count(*) from notes indexed by notes_by_turn where turn_id = turns.id and ${condition}`;
  const sql = `${WITH_CONTRACTS} select ts, model, words, (${errors}) as errors from turns where ${COUNTED} and ${where.sql} order by ts`;
  return select(db, sql, ...values, ...where.values);
}

/** Errors that have no words to be divided by. */
export function uncountedErrors(db: Database, where: Filter): number {
  const sql = `${WITH_CONTRACTS} select count(*) as errors from notes where ${IS_ERROR} and ${where.sql}
    and not exists (select 1 from turns where turns.id = notes.turn_id and ${COUNTED})`;
  return select<{ errors: number }>(db, sql, ...where.values)[0]?.errors ?? 0;
}

export const byDay = (turns: CountedTurn[]): Day[] =>
  [...Map.groupBy(turns, ({ ts }) => localDay(parseStored(ts))).values()].map(totalOf);

export const per100Words = ({ words, errors }: Day): number => Math.round((errors / words) * 10_000) / 100;
