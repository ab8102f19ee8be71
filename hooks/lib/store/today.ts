// What matters today: the rules in focus, and whether the practice is still waiting.
import { isTeachable, type Rules } from "../english/rules.ts";
import { daysAgo, localDay, midnight, preciseNow, timestamp } from "../time.ts";
import { EVERYTHING, type Filter, matching } from "./filter.ts";
import { count, type Database, readState, select, writeState } from "./sql.ts";

export const STUDY_DAYS = 30;
export const DAILY_QUESTIONS = 10;
const FEWEST_TO_REMIND = 5;

/** The last days that the filter allows. */
export function studyPeriod(filter: Filter): Filter & { since: string } {
  const now = timestamp(Date.now());
  const start = daysAgo(STUDY_DAYS, filter.until && filter.until < now ? filter.until : now);
  return { ...filter, since: filter.since && filter.since > start ? filter.since : start };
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

/** Up to three rule ids, each with its count. */
export function focusRules(
  db: Database,
  rules: Rules,
  filter: Filter = EVERYTHING,
): [id: string, hits: number][] {
  return [...hitsByRule(db, studyPeriod(filter))]
    .filter(([id]) => isTeachable(id, rules))
    .slice(0, 3);
}

/** Another machine's clock may be ahead, so answers from the future do not count. */
export function answeredToday(db: Database): number {
  const today =
    "answers where ts between :midnight and :now and result <> 'skipped' and kind is not 'again'";
  return count(db, today, { midnight: midnight(new Date()), now: preciseNow() });
}

/** True once a day, until the practice is done. */
export function claimReminder(db: Database): boolean {
  const today = localDay(new Date());
  if (readState(db, "reminded") === today || answeredToday(db) >= DAILY_QUESTIONS) return false;
  const hasHistory =
    count(db, `(select 1 from notes limit ${FEWEST_TO_REMIND})`) === FEWEST_TO_REMIND;
  // Of two conversations that start together, only one changes the date.
  return hasHistory && writeState(db, "reminded", today);
}
