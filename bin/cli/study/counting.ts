// Which turns are in the rate of mistakes, and which habits are no longer seen.
import { isTeachable, type Rules } from "#lib/english/rules.ts";
import type { Filter } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { STUDY_DAYS } from "#lib/store/today.ts";
import { DAY_MS, daysAgo, localDay, localMonth, localWeek, parseStored } from "#lib/time.ts";
import { type CountedTurn, countedTurns, rulesLastSeenBefore } from "../queries/rates.ts";

/** With this many mistakes to expect, finding none means that the notes are off. */
const TOO_MANY_TO_MISS = 10;
/** The highest chance that luck alone put all the days of a rule so early. */
const GONE_BY_LUCK = 0.00001;

export interface Total {
  words: number;
  errors: number;
}

export const totalOf = (turns: Total[]): Total => ({
  words: turns.reduce((sum, { words }) => sum + words, 0),
  errors: turns.reduce((sum, { errors }) => sum + errors, 0),
});

export const per100Words = ({ words, errors }: Total): number =>
  Math.round((errors / words) * 10_000) / 100;

const UNITS = { month: localMonth, week: localWeek };
export type Unit = keyof typeof UNITS;

export function toPeriods<Dated extends { ts: string }>(
  rows: Dated[],
  unit: Unit,
): Map<string, Dated[]> {
  return Map.groupBy(rows, ({ ts }) => UNITS[unit](parseStored(ts)));
}

/** The turns of the filter's project, oldest first. The `silent` ones stay out of the rate. */
export function ratedTurns(
  db: Database,
  filter: Filter,
): Record<"turns" | "silent", CountedTurn[]> {
  const all = countedTurns(db, filter);
  const silent = silentTurns(all);
  const wanted = all.filter(({ inProject }) => inProject);
  return {
    turns: wanted.filter((turn) => !silent.has(turn)),
    silent: wanted.filter((turn) => silent.has(turn)),
  };
}

/**
 * The turns of a project, or of one month in it, that got no correction where the usual rate
 * predicts many.
 */
function silentTurns(turns: CountedTurn[]): Set<CountedTurn> {
  const hasCorrection = (group: CountedTurn[]): boolean =>
    group.some(({ corrections }) => corrections);
  const projects = [...Map.groupBy(turns, ({ project }) => project).values()];
  const months = projects.flatMap((group) => [...toPeriods(group, "month").values()]);
  const usual = totalOf(projects.filter(hasCorrection).flat());
  const predicted = (group: CountedTurn[]): number =>
    (totalOf(group).words * usual.errors) / Math.max(1, usual.words);
  const isSilent = (group: CountedTurn[]): boolean =>
    !hasCorrection(group) && predicted(group) >= TOO_MANY_TO_MISS;
  return new Set([...projects, ...months].filter(isSilent).flat());
}

export function between<Dated extends { ts: string }>(
  rows: Dated[],
  { since, until }: Pick<Filter, "since" | "until">,
): Dated[] {
  return rows.filter(({ ts }) => (!since || ts >= since) && (!until || ts < until));
}

/** Real habits, the longest absence first. After a break, the focus can be as old as they are. */
export function goneHabits(
  db: Database,
  rules: Rules,
  focus: string[],
): { rule: string; days: number; times: number }[] {
  const absent = rulesLastSeenBefore(db, daysAgo(STUDY_DAYS));
  const candidates = absent.filter(({ rule }) => isTeachable(rule, rules) && !focus.includes(rule));
  return candidates.flatMap(({ rule, last, times, share }) => {
    const daysBroken = new Set(times.map((ts) => localDay(parseStored(ts)))).size;
    if (share ** (daysBroken - 1) >= GONE_BY_LUCK) return [];
    return {
      rule,
      days: Math.floor((Date.now() - parseStored(last).getTime()) / DAY_MS),
      times: times.length,
    };
  });
}
