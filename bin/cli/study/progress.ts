// The rate of mistakes over time: the verdict, each rule's trend, and the rules that are beaten.
// A new contract finds a different number of mistakes, so none of them rests on turns from two contracts.
import { isSameProject } from "../../../hooks/lib/claude/payload.ts";
import { isTeachable, type Rules } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { STUDY_DAYS } from "../../../hooks/lib/store/today.ts";
import { daysAgo, localDay, localMonth, localWeek, midnight, parseStored } from "../../../hooks/lib/time.ts";
import { type CountedTurn, countedTurns, lastHits } from "../queries/reports.ts";
import { byDay, compareRates, type Day, poolEnds, totalOf, type Verdict } from "./verdict.ts";

interface Period extends Day {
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

/** A filter's condition, for a turn that is already loaded. */
export const passes = ({ since, until, project }: Filter, row: { ts: string; project: string | null }): boolean =>
  (!since || row.ts >= since) && (!until || row.ts < until) && (!project || isSameProject(row.project, project));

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
    if (last >= daysAgo(STUDY_DAYS, end ?? undefined)) return false;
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

/** With this many mistakes to expect, finding none is not luck. */
const TOO_MANY_TO_MISS = 10;

interface Rated {
  /** Oldest first. */
  turns: CountedTurn[];
  /** The turns that were left out, because the notes seem to be turned off there. */
  silent: CountedTurn[];
}

export function ratedTurns(db: Database): Rated {
  const all = countedTurns(db);
  const silent = silentTurns(all);
  return { turns: all.filter((turn) => !silent.has(turn)), silent: [...silent] };
}

/** The turns of a project, or of one month in it, that got no correction where the usual rate predicts many. */
function silentTurns(turns: CountedTurn[]): Set<CountedTurn> {
  const hasCorrection = (group: CountedTurn[]): boolean => group.some(({ rules }) => rules.length);
  const projects = [...Map.groupBy(turns, ({ project }) => project).values()];
  const months = projects.flatMap((group) => [...Map.groupBy(group, ({ ts }) => localMonth(parseStored(ts))).values()]);
  const usual = totalOf(projects.filter(hasCorrection).flat());
  const predicted = (group: CountedTurn[]): number => (totalOf(group).words * usual.errors) / Math.max(1, usual.words);
  return new Set(
    [...projects, ...months].filter((group) => !hasCorrection(group) && predicted(group) >= TOO_MANY_TO_MISS).flat(),
  );
}
