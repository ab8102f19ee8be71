// The rate of mistakes over time, and the comparison of its two ends.
import type { Database } from "../store/database.ts";
import type { CountedTurn } from "../store/rates.ts";
import { readState } from "../store/state.ts";
import { daysEarlier, localDay, localMonth, localWeek, parseStored } from "../text/time.ts";
import { byDay, compareRates, type Day, poolEnds, totalOf, type Verdict } from "./verdict.ts";

export interface Period extends Day {
  name: string;
  turns: CountedTurn[];
}

export interface Progress {
  verdict: Verdict;
  /** Oldest first. */
  periods: Period[];
  /** The two ends that were compared. */
  earlier: Period[];
  later: Period[];
}

/** `inAYear` limits how far back the verdict looks. */
const UNITS = { month: { inAYear: 12, nameOf: localMonth }, week: { inAYear: 52, nameOf: localWeek } };
export type Unit = keyof typeof UNITS;

export const turnsOf = (periods: Period[]): CountedTurn[] => periods.flatMap(({ turns }) => turns);

export function measureProgress(counted: CountedTurn[], unit: Unit): Progress {
  const grouped = Map.groupBy(counted, ({ ts }) => UNITS[unit].nameOf(parseStored(ts)));
  const periods = [...grouped].map(([name, turns]) => ({ name, turns, ...totalOf(turns) }));
  const [earlier, later] = poolEnds(periods.slice(-UNITS[unit].inAYear));
  return { periods, earlier, later, verdict: compareRates(byDay(turnsOf(earlier)), byDay(turnsOf(later))) };
}

/** Weeks start on Monday, as in `progress --weekly`. */
export function lastTwoWeeks(turns: CountedTurn[]): [last: CountedTurn[], current: CountedTurn[]] {
  const weeks = Map.groupBy(turns, ({ ts }) => localWeek(parseStored(ts)));
  const now = new Date();
  return [weeks.get(localWeek(daysEarlier(now, 7))) ?? [], weeks.get(localWeek(now)) ?? []];
}

/** The model that graded the most words. */
export function mainModel(periods: Period[]): string | null | undefined {
  const graded = turnsOf(periods).filter(({ model }) => model);
  const byModel = [...Map.groupBy(graded, ({ model }) => model)];
  return byModel.sort(([, a], [, b]) => totalOf(b).words - totalOf(a).words)[0]?.[0];
}

/** The day when the contract changed, if the compared turns lie on both sides of it. */
export function countingChange(db: Database, compared: CountedTurn[]): string | null {
  const changed = readState(db, "counting_changed");
  const isSpanned = changed && compared.some(({ ts }) => ts < changed) && compared.some(({ ts }) => ts >= changed);
  return isSpanned ? localDay(parseStored(changed)) : null;
}
