// The few rules worth studying now.
import type { Fix } from "../english/clauses.ts";
import { isTeachable, type Rules } from "../english/rules.ts";
import type { Database } from "../store/database.ts";
import { EVERYTHING, type Filter, passes } from "../store/filter.ts";
import { type CountedTurn, hitsByRule } from "../store/rates.ts";
import { DAY_MS, parseStored, timestamp } from "../text/time.ts";
import { latestExamples } from "./examples.ts";
import { byDay, compareRates, type Day, type Verdict } from "./verdict.ts";

export const STUDY_DAYS = 30;

export interface StudyItem {
  rule_id: string;
  hits: number;
  previous_hits: number;
  /** Its rate in these days against the days before, by the same test as the verdict. */
  trend: Verdict;
  rule: string | null;
  examples: Fix[];
}

const daysBefore = (ts: string): string => timestamp(parseStored(ts).getTime() - STUDY_DAYS * DAY_MS);

/** The last days that the filter allows. */
export function studyPeriod(filter: Filter): Filter & { since: string } {
  const now = timestamp(Date.now());
  const start = daysBefore(filter.until && filter.until < now ? filter.until : now);
  return { ...filter, since: filter.since && filter.since > start ? filter.since : start };
}

export const periodBefore = (period: Filter & { since: string }): Filter => ({
  ...period,
  since: daysBefore(period.since),
  until: period.since,
});

/** Up to three rule ids, each with its count. */
export function focusRules(db: Database, rules: Rules, filter: Filter = EVERYTHING): [id: string, hits: number][] {
  return [...hitsByRule(db, studyPeriod(filter))].filter(([id]) => isTeachable(id, rules)).slice(0, 3);
}

/** `turns` must reach back before the filter's start. */
export function rulesToStudy(db: Database, rules: Rules, filter: Filter, turns: CountedTurn[]): StudyItem[] {
  const current = studyPeriod(filter);
  const previous = periodBefore(current);
  const previousHits = hitsByRule(db, previous);
  const daysOf = (rule: string, period: Filter): Day[] =>
    byDay(turns.filter((turn) => passes(period, turn)).map((turn) => ({ ...turn, errors: hitsIn(turn, rule) })));
  return focusRules(db, rules, filter).map(([rule_id, hits]) => ({
    rule_id,
    hits,
    previous_hits: previousHits.get(rule_id) ?? 0,
    trend: compareRates(daysOf(rule_id, previous), daysOf(rule_id, current)),
    rule: rules.get(rule_id)?.text || null,
    examples: latestExamples(db, { ...current, rule: rule_id }, 2).map(({ wrong, correct }) => ({ wrong, correct })),
  }));
}

export const hitsIn = ({ rules }: CountedTurn, rule: string): number => rules.filter((id) => id === rule).length;
