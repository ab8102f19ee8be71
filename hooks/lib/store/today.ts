// What matters today: the rules in focus, and whether the practice is still waiting.
import { isTeachable, type Rules } from "../english/rules.ts";
import { daysAgo, localDay, midnight, parseStored, preciseNow, timestamp } from "../time.ts";
import type { Answer } from "../turn.ts";
import { EVERYTHING, type Filter, matching } from "./filter.ts";
import { count, type Database, readState, select, selectColumn, writeState } from "./sql.ts";

export const STUDY_DAYS = 30;
export const DAILY_QUESTIONS = 10;
const FEWEST_TO_REMIND = 5;

type Period = Filter & { since: string };

function notBefore(start: string, filter: Filter): Period {
  return { ...filter, since: filter.since && filter.since > start ? filter.since : start };
}

/** The last days that the filter allows. */
export function studyPeriod(filter: Filter): Period {
  const now = timestamp(Date.now());
  const start = daysAgo(STUDY_DAYS, filter.until && filter.until < now ? filter.until : now);
  return notBefore(start, filter);
}

/** The most frequent rule first. */
export function hitsByRule(db: Database, filter: Filter): Map<string, number> {
  const sql = `select rule_id, count(*) as hits from notes where rule_id is not null and ${matching(filter)}
    group by rule_id order by hits desc, max(ts) desc, rule_id`;
  return new Map(
    select<{ rule_id: string; hits: number }>(db, sql, filter).map((row) => [
      row.rule_id,
      row.hits,
    ]),
  );
}

/** The three that were broken most, of those that a person could study. */
export function worstRules(db: Database, rules: Rules, filter: Filter): string[] {
  return [...hitsByRule(db, filter).keys()].filter((id) => isTeachable(id, rules)).slice(0, 3);
}

/** The worst rules of the last days that have a mistake, so that a break changes nothing. */
export function focusRules(db: Database, rules: Rules, filter: Filter = EVERYTHING): string[] {
  // Another program may have stored a time that is none.
  const sql = `select datetime(ts) from notes where ts < :since and date(ts) and ${matching({ ...filter, since: null })}
    order by ts desc limit 1`;
  let since = midnight(new Date(), 1);
  for (let days = 0; days < STUDY_DAYS; days++) {
    const [last] = selectColumn<string>(db, sql, { ...filter, since });
    if (!last) break;
    since = midnight(parseStored(last));
  }
  return worstRules(db, rules, notBefore(since, filter));
}

export const wantsReminders = (): boolean => process.env.ENGLISH_NOTES_REMINDER !== "off";

/**
 * Oldest first. A question that was only skipped is not among them. Another machine's clock may be
 * ahead, so the future is left out.
 */
export function answersToday(db: Database): Answer[] {
  const sql =
    "select * from answers where ts between :midnight and :now and (result <> 'skipped' or kind = 'again') order by ts";
  return select(db, sql, { midnight: midnight(new Date()), now: preciseNow() });
}

export const firstTriesToday = (db: Database): Answer[] =>
  answersToday(db).filter(({ kind }) => kind !== "again");

/** How many of the day's questions have had no first try. */
export function firstTriesLeft(db: Database): number {
  return Math.max(0, DAILY_QUESTIONS - firstTriesToday(db).length);
}

/** True once a day, until the practice is done. */
export function claimReminder(db: Database): boolean {
  const today = localDay(new Date());
  if (readState(db, "reminded") === today || !firstTriesLeft(db)) return false;
  const hasHistory =
    count(db, `(select 1 from notes limit ${FEWEST_TO_REMIND})`) === FEWEST_TO_REMIND;
  // Of two conversations that start together, only one changes the date.
  return hasHistory && writeState(db, "reminded", today);
}
