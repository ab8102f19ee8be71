// The queries behind the rate of mistakes.
import { SPELLING } from "#lib/english/rules.ts";
import { type Filter, matching, turnsInProject } from "#lib/store/filter.ts";
import { type Database, select, selectColumn } from "#lib/store/sql.ts";

export interface CountedTurn {
  ts: string;
  project: string | null;
  model: string | null;
  /** Whether it is in the project that the filter names. */
  inProject: 0 | 1;
  words: number;
  errors: number;
  /** All its corrections, and those under the filter's rule. */
  corrections: number;
  hits: number;
}

/** A longer prompt is often a paste, and Claude Code marks only large pastes. */
export const MOST_WORDS = 80;

/** Typos, capitals and matters of taste say little about English. */
const IS_ERROR = `rule_id is not '${SPELLING}' and coalesce(category, '') not in ('capitalization', 'style')`;

/**
 * A turn counts if it had the contract, or came after one that had. If nothing says, its
 * conversation decides.
 */
const WITH_COUNTED = `with sessions as (select session_id, min(ts) as began from turns where coached = 1 group by 1),
  counted as (select turns.* from turns left join sessions using (session_id)
    where words between 1 and ${MOST_WORDS} and attended is not 0 and quiz is not 1
      and (coached = 1 or ts >= began or (coached is null and began is not null)))`;

/** Those of every project, oldest first. */
export function countedTurns(db: Database, filter: Filter): CountedTurn[] {
  const sql = `${WITH_COUNTED},
    marks as (select turn_id, sum(${IS_ERROR}) as errors, count(*) as corrections, sum(rule_id = :rule) as hits
      from notes group by 1)
    select ts, project, model, words, coalesce(errors, 0) as errors, coalesce(corrections, 0) as corrections,
      coalesce(hits, 0) as hits, coalesce(${turnsInProject(filter)}, 0) as inProject
    from counted left join marks on turn_id = id order by ts`;
  return select(db, sql, filter);
}

/** The errors of the turns that are not counted, and those with no turn. */
export function uncountedErrors(db: Database, filter: Filter): number {
  const sql = `${WITH_COUNTED} select count(*) from notes
    where ${IS_ERROR} and ${matching(filter)} and (turn_id is null or turn_id not in (select id from counted))`;
  return selectColumn<number>(db, sql, filter)[0] ?? 0;
}

/** The latest change of contract that has some of these turns on each side. */
export function contractChange(db: Database, turns: CountedTurn[]): string | undefined {
  const sql = "select ts from contract_changes where ts > :first and ts <= :last order by ts desc";
  return selectColumn<string>(db, sql, {
    first: turns[0]?.ts ?? "",
    last: turns.at(-1)?.ts ?? "",
  })[0];
}

/** `share` is the part of all corrections that came up to its last one. */
type AbsentRule = { rule: string; last: string; times: string[]; share: number };

/** The longest absence first. Another program may have stored a time that is none. */
export function rulesLastSeenBefore(db: Database, ts: string): AbsentRule[] {
  const sql = `with absent as (select rule_id as rule, max(ts) as last from notes group by 1 having last < :ts)
    select rule, last, (select json_group_array(datetime(ts)) from notes where rule_id = rule and date(ts)) as times,
      1.0 * (select count(*) from notes where ts <= last) / (select count(*) from notes) as share
    from absent where rule is not null and date(last) order by last, rule`;
  const rows = select<Omit<AbsentRule, "times"> & { times: string }>(db, sql, { ts });
  return rows.map((row) => ({ ...row, times: JSON.parse(row.times) }));
}
