// The few rules worth studying now.
import { isTeachable, type Rules } from "../english/rules.ts";
import type { Database } from "../store/database.ts";
import type { Filter } from "../store/filter.ts";
import type { Pair } from "../store/identity.ts";
import { type CountedTurn, hitsByRule, latestExamples } from "../store/rates.ts";
import { DAY_MS, parseStored, timestamp } from "../text/time.ts";
import { byDay, compareRates, type Day, type Verdict } from "./verdict.ts";

export const STUDY_DAYS = 30;

export interface StudyItem {
  rule_id: string;
  hits: number;
  previous_hits: number;
  /** Its rate in these days against the days before, by the same test as the verdict. */
  trend: Verdict;
  rule: string | null;
  examples: Pair[];
}

export function rulesToStudy(db: Database, filter: Filter, rules: Rules, turns: CountedTurn[]): StudyItem[] {
  const end = Math.min(Date.now(), filter.until ? parseStored(filter.until).getTime() : Infinity);
  const daysBack = (days: number): string => {
    const ts = timestamp(end - days * DAY_MS);
    return filter.since && filter.since > ts ? filter.since : ts;
  };
  const current = { ...filter, since: daysBack(STUDY_DAYS) };
  const previous = { ...filter, since: daysBack(2 * STUDY_DAYS), until: current.since };
  const previousHits = hitsByRule(db, previous);
  const worthStudying = [...hitsByRule(db, current)].filter(([id]) => isTeachable(id, rules));
  return worthStudying.slice(0, 3).map(([rule_id, hits]) => ({
    rule_id,
    hits,
    previous_hits: previousHits.get(rule_id) ?? 0,
    trend: compareRates(daysOf(rule_id, turns, previous), daysOf(rule_id, turns, current)).verdict,
    rule: rules.get(rule_id)?.text || null,
    examples: latestExamples(db, current, rule_id),
  }));
}

/** Each day's words, with only this rule's mistakes as its errors. */
function daysOf(rule: string, turns: CountedTurn[], { since, until }: Filter): Day[] {
  const inside = turns.filter(({ ts }) => (!since || ts >= since) && (!until || ts < until));
  return byDay(inside.map((turn) => ({ ...turn, errors: turn.rules.filter((id) => id === rule).length })));
}
