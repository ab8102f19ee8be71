// What has gone well: rules that stopped coming back, and days of practice in a row.
import { isTeachable, type Rules } from "../english/rules.ts";
import { practiceTimes } from "../store/answers.ts";
import type { Database } from "../store/database.ts";
import { type CountedTurn, lastHits } from "../store/rates.ts";
import { daysEarlier, localDay, parseStored } from "../text/time.ts";
import { hitsIn } from "./focus.ts";
import { totalOf } from "./verdict.ts";

/** With this many mistakes to expect, finding none is not luck. */
const EXPECTED_TO_BE_BEATEN = 5;
/** One or two slips give no rate to predict from. */
const FEWEST_HITS = 3;

/** The rules whose earlier rate predicts many mistakes in the words typed since the last one. Latest first. */
export function beatenRules(db: Database, rules: Rules, turns: CountedTurn[]): string[] {
  const isBeaten = (rule: string, last: string): boolean => {
    const earlier = turns.filter(({ ts }) => ts <= last);
    const hits = earlier.reduce((sum, turn) => sum + hitsIn(turn, rule), 0);
    const wordsSince = totalOf(turns.slice(earlier.length)).words;
    return hits >= FEWEST_HITS && (hits * wordsSince) / totalOf(earlier).words >= EXPECTED_TO_BE_BEATEN;
  };
  return lastHits(db).flatMap(({ rule_id, ts }) =>
    isTeachable(rule_id, rules) && isBeaten(rule_id, ts) ? rule_id : [],
  );
}

/** A streak that ended yesterday still counts, since today is not over. */
export function practiceStreak(db: Database): number {
  const days = new Set(practiceTimes(db).map((ts) => localDay(parseStored(ts))));
  const now = new Date();
  const practised = (daysAgo: number): boolean => days.has(localDay(daysEarlier(now, daysAgo)));
  const start = practised(0) ? 0 : 1;
  let streak = 0;
  while (practised(start + streak)) streak++;
  return streak;
}
