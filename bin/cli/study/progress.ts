// The rate of mistakes over time: the verdict, each rule's trend, and the rules that are beaten.
// A new contract finds a different number of mistakes, so none of them rests on turns from two contracts.
import { isTeachable, type Rules } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { type Filter, passes } from "../../../hooks/lib/store/filter.ts";
import { STUDY_DAYS } from "../../../hooks/lib/store/today.ts";
import {
  daysBefore,
  localDay,
  localMonth,
  localWeek,
  midnight,
  parseStored,
  preciseNow,
} from "../../../hooks/lib/text/time.ts";
import { type CountedTurn, lastHits } from "../queries/rates.ts";
import { byDay, compareRates, type Day, poolEnds, totalOf, type Verdict } from "./verdict.ts";

export interface Period extends Day {
  name: string;
  turns: CountedTurn[];
}

/** Two sets of turns from one contract, and how their rates compare. */
export interface Comparison {
  verdict: Verdict;
  earlier: CountedTurn[];
  later: CountedTurn[];
}

/** `inAYear` limits how far back the verdict looks. */
const UNITS = { month: { inAYear: 12, nameOf: localMonth }, week: { inAYear: 52, nameOf: localWeek } };
export type Unit = keyof typeof UNITS;

/** How sure a win must be: the chance that luck alone put all of a rule's mistakes so early. */
const BEATEN_BY_LUCK = 0.001;

/** Oldest first. */
export function toPeriods(turns: CountedTurn[], unit: Unit): Period[] {
  const grouped = Map.groupBy(turns, ({ ts }) => UNITS[unit].nameOf(parseStored(ts)));
  return [...grouped].map(([name, turns]) => ({ name, turns, ...totalOf(turns) }));
}

/** The same turns, with only this rule's mistakes as their errors. */
export const underRule = (turns: CountedTurn[], rule: string): CountedTurn[] =>
  turns.map((turn) => ({ ...turn, errors: turn.rules.filter((id) => id === rule).length }));

/** Oldest first. */
const byContract = (turns: CountedTurn[]): CountedTurn[][] => [
  ...Map.groupBy(turns, ({ contract }) => contract).values(),
];

/** Compares within the newest contract that gives an answer. */
function compare(turns: CountedTurn[], split: (turns: CountedTurn[]) => CountedTurn[][]): Comparison {
  const compareWithin = (stretch: CountedTurn[] = []): Comparison => {
    const [earlier = [], later = []] = split(stretch);
    return { verdict: compareRates(byDay(earlier), byDay(later)), earlier, later };
  };
  const stretches = byContract(turns);
  return (
    stretches.map(compareWithin).findLast(({ verdict }) => verdict !== "not enough data") ??
    compareWithin(stretches.at(-1))
  );
}

/** The first months or weeks against the last ones. */
export function compareEnds(turns: CountedTurn[], unit: Unit): Comparison {
  const inLastYear = toPeriods(turns, unit).slice(-UNITS[unit].inAYear);
  return compare(turnsOf(inLastYear), (stretch) => poolEnds(toPeriods(stretch, unit)).map(turnsOf));
}

const turnsOf = (periods: Period[]): CountedTurn[] => periods.flatMap(({ turns }) => turns);

/** One rule's rate in a period, against the period before. */
export const compareTrend = (turns: CountedTurn[], rule: string, periods: [before: Filter, now: Filter]): Comparison =>
  compare(underRule(turns, rule), (stretch) => periods.map((period) => stretch.filter((turn) => passes(period, turn))));

/** The day of the latest change of contract, if there are turns on both sides of one. */
export function countingChange(turns: CountedTurn[]): string | null {
  const newest = turns.at(-1)?.contract;
  return newest && newest !== turns[0]?.contract ? localDay(parseStored(newest)) : null;
}

/** Weeks start on Monday, as in `progress --weekly`. */
export function weekTotal(turns: CountedTurn[], weeksAgo: number): Day {
  const monday = new Date(`${localWeek(new Date())}T12:00`);
  const [since, until] = [midnight(monday, -7 * weeksAgo), midnight(monday, 7 - 7 * weeksAgo)];
  return totalOf(turns.filter(({ ts }) => ts >= since && ts < until));
}

/** The model that graded the most words. */
export function mainModel(turns: CountedTurn[]): string | null | undefined {
  const byModel = [
    ...Map.groupBy(
      turns.filter(({ model }) => model),
      ({ model }) => model,
    ),
  ];
  return byModel.sort(([, a], [, b]) => totalOf(b).words - totalOf(a).words)[0]?.[0];
}

/** The longest win first. */
export function beatenRules(db: Database, rules: Rules, turns: CountedTurn[]): string[] {
  const stretches = byContract(turns);
  const isBeaten = (rule: string, last: string): boolean => {
    const at = stretches.findLastIndex(([first]) => first && first.ts <= last);
    const [stretch = [], end] = [stretches[at], stretches[at + 1]?.[0]?.contract];
    // These are also the days of the focus, so no rule is in both lists.
    if (last >= daysBefore(end ?? preciseNow(), STUDY_DAYS)) return false;
    const { words, errors } = totalOf(
      underRule(
        stretch.filter(({ ts }) => ts <= last),
        rule,
      ),
    );
    return errors > 1 && (words / totalOf(stretch).words) ** (errors - 1) < BEATEN_BY_LUCK;
  };
  return lastHits(db).flatMap(({ rule_id, ts }) =>
    isTeachable(rule_id, rules) && isBeaten(rule_id, ts) ? rule_id : [],
  );
}
