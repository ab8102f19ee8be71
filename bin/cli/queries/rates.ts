// The words and mistakes of the turns that Claude was there to correct.
import { SPELLING } from "../../../hooks/lib/english/rules.ts";
import { type Database, select, selectColumn } from "../../../hooks/lib/store/database.ts";
import { type Filter, matching } from "../../../hooks/lib/store/filter.ts";

export interface CountedTurn {
  ts: string;
  project: string | null;
  model: string | null;
  words: number;
  errors: number;
  /** The rule of each of its corrections. */
  rules: string[];
  /** When the contract that counted it came into force. Null for the first one. */
  contract: string | null;
}

/** Typos, capitals and matters of taste say little about English. */
const IS_ERROR = `rule_id is not '${SPELLING}' and coalesce(category, '') not in ('capitalization', 'style')`;

/** If its conversation had the contract, a turn had it too, unless it is known to be from before the contract came. */
const WITH_COUNTED = `with sessions as (select session_id, min(ts) as began from turns where coached = 1 group by 1),
  counted as (select turns.* from turns left join sessions using (session_id)
    where words > 0 and attended is not 0 and quiz is not 1
      and (coached = 1 or ts >= began or (coached is null and began is not null)))`;

/** Oldest first. */
export function countedTurns(db: Database): CountedTurn[] {
  const sql = `${WITH_COUNTED},
    marks as (select turn_id, sum(${IS_ERROR}) as errors, json_group_array(rule_id) as rules from notes group by 1)
    select ts, project, model, words, coalesce(errors, 0) as errors, coalesce(rules, '[]') as rules,
      (select max(change.ts) from contract_changes change where change.ts <= counted.ts) as contract
    from counted left join marks on turn_id = id order by ts`;
  const rows = select<Omit<CountedTurn, "rules"> & { rules: string }>(db, sql);
  return rows.map((row) => ({ ...row, rules: JSON.parse(row.rules) }));
}

/** Errors from scripts, and those that have no words to be divided by. */
export function uncountedErrors(db: Database, filter: Filter): number {
  const sql = `${WITH_COUNTED} select count(*) from notes
    where ${IS_ERROR} and ${matching(filter)} and (turn_id is null or turn_id not in (select id from counted))`;
  return selectColumn<number>(db, sql, filter)[0] ?? 0;
}

/** The latest mistake under each rule, oldest first. */
export const lastHits = (db: Database): { rule_id: string; ts: string }[] =>
  select(db, "select rule_id, max(ts) as ts from notes where rule_id is not null group by 1 order by 2, 1");

export function latestDifferentIds(db: Database, filter: Filter, limit: number): number[] {
  const sql = `select max(id) from notes where ${matching(filter)}
    group by wrong, correct order by max(ts) desc, max(id) desc limit :limit`;
  return selectColumn(db, sql, { ...filter, limit });
}
