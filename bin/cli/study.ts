// The few rules worth studying now.
import type { Database } from "bun:sqlite";
import { isTeachable } from "../../hooks/lib/rules.ts";
import type { Pair } from "../../hooks/lib/store.ts";
import { timestamp } from "../../hooks/lib/text.ts";
import { type Filter, select } from "./history.ts";
import { byDay, countedTurns } from "./rates.ts";
import { ruleText } from "./rule-ids.ts";
import { DAY_MS } from "./time.ts";
import { type Comparison, compareRates } from "./verdict.ts";

export const STUDY_DAYS = 30;

export interface StudyItem {
  rule_id: string;
  hits: number;
  previous_hits: number;
  /** Its rate in these days against the days before, by the same test as the verdict. */
  trend: Comparison["verdict"];
  rule: string | null;
  examples: Pair[];
}

/** From the days that lead up to `end`. */
export function rulesToStudy(db: Database, where: Filter, end: number): StudyItem[] {
  const [start, earlierStart] = [timestamp(end - STUDY_DAYS * DAY_MS), timestamp(end - 2 * STUDY_DAYS * DAY_MS)];
  const current = { sql: `${where.sql} and ts >= ?`, values: [...where.values, start] };
  const previous = { sql: `${where.sql} and ts >= ? and ts < ?`, values: [...where.values, earlierStart, start] };
  const hitsIn = ({ sql, values }: Filter): { rule_id: string; hits: number }[] =>
    select(
      db,
      `select rule_id, count(*) as hits from notes where rule_id is not null and ${sql}
      group by rule_id order by hits desc, max(ts) desc, rule_id`,
      ...values,
    );
  const earlierHits = hitsIn(previous);

  const worthStudying = hitsIn(current).filter(({ rule_id }) => isTeachable(rule_id));
  return worthStudying.slice(0, 3).map(({ rule_id, hits }) => {
    const [before = [], after = []] = [previous, current].map((days) =>
      byDay(countedTurns(db, days, "rule_id = ?", rule_id)),
    );
    const examples = `select wrong, correct from notes where rule_id = ? and ${current.sql}
      group by wrong, correct order by max(ts) desc, max(id) desc limit 2`;
    return {
      rule_id,
      hits,
      previous_hits: earlierHits.find((earlier) => earlier.rule_id === rule_id)?.hits ?? 0,
      trend: compareRates(before, after).verdict,
      rule: ruleText(rule_id),
      examples: select<Pair>(db, examples, rule_id, ...current.values),
    };
  });
}
