// The last weeks, as the home screen shows them. A week is named by its Monday.
import { EVERYTHING, type Filter } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { hitsByRule } from "#lib/store/today.ts";
import { localWeek, midnight, parseStored } from "#lib/time.ts";
import type { CountedTurn } from "../queries/rates.ts";
import { plural } from "../terminal.ts";
import { between, per100Words, type Total, totalOf } from "./counting.ts";

const MOST_WEEKS = 8;
/** With fewer words, one mistake more moves the rate too much. */
const FEWEST_WORDS = 200;
const BARS = "▁▂▃▄▅▆▇█";
const GAP = "·";

export type Week = Total & { week: string; focus: Record<string, number> };

/** The week of a date, or one that many weeks before it. */
export function weekOf(date: Date, weeksBefore = 0): Filter & { since: string; until: string } {
  const monday = new Date(`${localWeek(date)}T12:00`);
  const start = -7 * weeksBefore;
  return { ...EVERYTHING, since: midnight(monday, start), until: midnight(monday, start + 7) };
}

/** Oldest first. They have ended, and the last one has writing. */
export function finishedWeeks(db: Database, turns: CountedTurn[], rules: string[]): Week[] {
  const thisWeek = weekOf(new Date());
  const [first] = turns;
  const last = turns.findLast(({ ts }) => ts < thisWeek.since);
  if (!first || !last) return [];
  const periods = Array.from({ length: MOST_WEEKS }, (_, n) => weekOf(parseStored(last.ts), n));
  const lived = periods.filter(({ until }) => until > first.ts).reverse();
  return lived.map((period) => {
    const hits = hitsByRule(db, period);
    const focus = Object.fromEntries(rules.map((rule) => [rule, hits.get(rule) ?? 0]));
    return {
      week: localWeek(parseStored(period.since)),
      ...totalOf(between(turns, period)),
      focus,
    };
  });
}

const hasRate = ({ words }: Total): boolean => words >= FEWEST_WORDS;

/** One week is no series, and nor are gaps alone. */
const isSeries = (weeks: Week[]): boolean => weeks.length > 1 && weeks.some(hasRate);

const isLastWeek = ({ week }: Week): boolean =>
  week === localWeek(parseStored(weekOf(new Date(), 1).since));

function drawBars(weeks: Week[]): string {
  const highest = Math.max(...weeks.filter(hasRate).map(per100Words));
  const barOf = (week: Week): string =>
    BARS.charAt(Math.round((per100Words(week) / (highest || 1)) * (BARS.length - 1)));
  return weeks.map((week) => (hasRate(week) ? barOf(week) : GAP)).join("");
}

function describeTotal(total: Total): string {
  if (hasRate(total)) return `${per100Words(total).toFixed(2)} per 100 words`;
  return `${plural(total.errors, "mistake")} in ${plural(total.words, "word")}`;
}

function describeEarlier(last: Week, now: Total): string {
  if (!isLastWeek(last)) return `${describeTotal(last)} in the week of ${last.week}`;
  if (hasRate(now) && hasRate(last)) return `last week ${per100Words(last).toFixed(2)}`;
  return `${describeTotal(last)} last week`;
}

/** Empty if nothing is known. */
export function describeWeeks(weeks: Week[], now: Total): string {
  const parts = now.words ? [`${describeTotal(now)} this week`] : [];
  const last = weeks.at(-1);
  if (last) parts.push(describeEarlier(last, now));
  const bars = isSeries(weeks) ? `${drawBars(weeks)}  ` : "";
  return parts.length ? `${bars}${parts.join("; ")}.` : "";
}

export function describeRuleWeeks(weeks: Week[], rule: string): string | undefined {
  const last = weeks.at(-1);
  if (!last || !isSeries(weeks)) return undefined;
  const counts = weeks.map((week) => (hasRate(week) ? week.focus[rule] : GAP));
  return `Each week${isLastWeek(last) ? "" : `, up to that of ${last.week}`}: ${counts.join(" ")}`;
}
